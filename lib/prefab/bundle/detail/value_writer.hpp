#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <prefab/bundle/detail/metadata.hpp>
#include <prefab/bundle/detail/stream.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {

/// Turns values into the file's form, and gathers the types, texts and lists that they use. Equal
/// texts and lists are one, wherever they lie in memory.
class ValueWriter {
 public:
  explicit ValueWriter(Metadata& metadata) : metadata_(metadata) {}

  /// Refuses a type with no schema.
  std::uint32_t reference(const Type& type);
  /// The text's handle. Its letters must outlive this writer.
  std::uint32_t text(std::string_view text);

  /// Checks `count` values that lie side by side, and adds them as one piece.
  void add_values(StreamWriter& stream, const Type& type, const std::byte* values,
                  std::size_t count);

  std::span<const Type* const> referenced() const { return referenced_; }
  std::span<const std::byte> list_stream() const { return list_stream_.bytes(); }

 private:
  struct WrittenList {
    std::uint64_t handle = 0;
    std::uint32_t depth = 0;
  };

  // `above` is how deep the value lies. These give how deep the lists in it go.
  std::uint32_t encode(const Type& type, const Items& values, std::byte* to, std::uint32_t above);
  WrittenList list(const Type& type, const std::byte* handle, std::uint32_t above);
  WrittenList add_list(const Type& type, const Items& items, std::uint32_t above);

  Metadata& metadata_;
  StreamWriter list_stream_;
  CheckedLists checked_;
  std::vector<const Type*> referenced_;
  std::unordered_map<const Type*, std::uint32_t> references_;
  std::unordered_map<std::string_view, std::uint32_t> texts_;
  std::map<std::pair<const Type*, const std::byte*>, WrittenList> lists_by_address_;
  std::map<std::pair<const Type*, std::string>, std::uint64_t> lists_by_content_;
};

}  // namespace prefab::detail
