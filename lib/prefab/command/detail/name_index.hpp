#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/flat.hpp>
#include <prefab/core/result.hpp>

namespace prefab::detail {

/// Each entity's name, empty if it has none.
std::vector<std::string_view> split_names(const Flat& flat);

/// By entity. One with no name goes by its number, as `@3`.
std::vector<std::string> entity_paths(const Flat& flat);

/// Paths grow with the square of a hierarchy's depth. This fails if they would pass 1 GiB.
Result<> check_paths_fit(const Flat& flat);

/// As `Buffer::find`, from the entity with the number `start`.
Result<std::uint32_t> find_from(const Buffer& buffer, std::uint32_t start, std::string_view path);

/// Finds a flat buffer's entities by path, in which old names serve too.
class NameIndex {
 public:
  explicit NameIndex(const BufferData& flat_buffer);
  Result<std::uint32_t> find(std::uint32_t start, std::string_view path) const;

 private:
  struct Child {
    std::uint32_t parent;
    std::string_view name;
    bool is_old;
    std::uint32_t entity;
    auto operator<=>(const Child&) const = default;
  };

  std::vector<Child> children_;  ///< Sorted.
  bool has_entities_;
};

}  // namespace prefab::detail
