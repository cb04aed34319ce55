#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/flat.hpp>

namespace prefab::detail {

/// One version of a prefab, arranged by entity rather than by column.
class Version {
 public:
  struct Part {
    std::string_view name;
    std::vector<std::string_view> old_names;
    std::uint32_t parent = no_entity;
    std::vector<std::uint32_t> children;
    std::span<const FlatColumn> components;
    std::uint32_t row = 0;

    const FlatColumn* find(const Type& component) const;
  };

  explicit Version(Buffer flat_buffer);

  const Buffer& buffer() const { return buffer_; }
  const Flat& flat() const;
  const Part& operator[](std::uint32_t entity) const { return parts_[entity]; }
  /// Every entity, with each parent ahead of its children.
  std::span<const std::uint32_t> top_down() const { return top_down_; }
  const std::string& path(std::uint32_t entity) const { return paths_[entity]; }

 private:
  Buffer buffer_;
  std::vector<Part> parts_;
  std::vector<std::uint32_t> top_down_;
  std::vector<std::string> paths_;
};

/// Pairs the entities of two versions by path. Siblings that share a name, or have none, are paired
/// in order, and so are roots. Failing that, an old name on either side will do, so a rename can
/// be undone too. An entity that only one version has is paired with `no_entity`.
struct Matching {
  Matching(const Version& old_version, const Version& new_version);

  std::vector<std::uint32_t> old_of_new;
  std::vector<std::uint32_t> new_of_old;
};

}  // namespace prefab::detail
