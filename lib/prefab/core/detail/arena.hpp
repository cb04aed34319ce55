#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/core/detail/bytes.hpp>

namespace prefab::detail {

/// Hands out 8-byte-aligned memory that stays where it is until `clear`, or until the arena ends.
/// It is safe to read `slack` bytes past the end of any of it.
class Arena {
 public:
  static constexpr std::size_t slack = 16;

  Arena() = default;
  Arena(Arena&& other) noexcept { swap(other); }
  Arena& operator=(Arena&& other) noexcept {
    swap(other);
    return *this;
  }

  /// Uninitialized. May be null if `size` is zero.
  std::byte* allocate(std::size_t size) {
    size = align_up(size, 8);
    if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      open_chunk(size);
    }
    return std::exchange(next_, next_ + size);
  }

  /// Says that this much is about to be allocated and written.
  void reserve(std::size_t size);

  /// How much can be allocated that follows on from the last allocation.
  std::size_t room_in_chunk() const { return static_cast<std::size_t>(end_ - next_); }

  /// Such memory can be written first, and then taken, in a multiple of 8 bytes.
  std::byte* next() const { return next_; }
  void take(std::size_t size) { next_ += size; }

  std::byte* copy(const std::byte* from, std::size_t size) {
    std::byte* to = allocate(size);
    copy_bytes(to, from, size);
    return to;
  }

  template <class T>
  std::span<const T> copy(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 8);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    return {objects_at<T>(copy(bytes.data(), bytes.size())), items.size()};
  }

  /// Takes everything back, and keeps the memory for reuse.
  void clear() {
    next_ = end_ = nullptr;
    opened_ = 0;
  }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size;
  };

  void open_chunk(std::size_t size);
  void swap(Arena& other) noexcept;

  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::vector<Chunk> chunks_;
  std::size_t opened_ = 0;
};

}  // namespace prefab::detail
