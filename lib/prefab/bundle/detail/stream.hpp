// The streams that follow the metadata: a sequence of pieces, each padded with zeros to 8 bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {

/// How deep a value may nest. A shared list or a map counts one level, and its items' own depth.
inline constexpr std::uint32_t max_value_depth = 1024;

struct FlatHead {
  std::uint32_t entities;
  std::uint32_t blocks;
  std::uint32_t links;
  std::uint32_t events;
  std::uint64_t names_size;
};

struct BlockHead {
  std::uint32_t rows;
  std::uint32_t columns;
};

struct ColumnHead {
  std::uint32_t type;
  std::uint32_t values;
  std::uint32_t patches;
};

struct PatchRecord {
  std::uint32_t offset;
  std::uint32_t parameter;
  std::uint32_t from;
  std::uint32_t part;
};

/// docs/file-format.md says what each operation keeps in which member.
struct CommandRecord {
  std::uint16_t operation = 0;
  std::uint16_t offset = 0;
  std::uint32_t number = 0;
  std::uint32_t type = 0;
  std::uint32_t extra = 0;
};

class StreamWriter {
 public:
  /// A piece of zeros, valid until the next.
  std::byte* add_piece(std::size_t size) {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + align_up(size, 8));
    return bytes_.data() + start;
  }

  template <class T>
  void add_all(std::span<const T> items) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would reach the file");
    copy_bytes(add_piece(items.size_bytes()), std::as_bytes(items).data(), items.size_bytes());
  }

  template <class T>
  void add(const T& item) {
    add_all(std::span(&item, 1));
  }

  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

/// Hands out views of the bytes that it was given, which are aligned and a multiple of 8 long.
class StreamReader {
 public:
  explicit StreamReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::size_t left() const { return rest_.size(); }

  template <class T>
  std::span<const T> take_all(std::uint64_t count) {
    require_sound(count <= rest_.size() / sizeof(T), "a count reaches past the end of its streams");
    const std::span<const T> items(objects_at<T>(rest_.data()), to_size(count));
    prefetch(rest_.data(), 1024);
    rest_ = rest_.subspan(align_up(items.size_bytes(), 8));
    return items;
  }

  template <class T>
  T take() {
    return take_all<T>(1)[0];
  }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace prefab::detail
