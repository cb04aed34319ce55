#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/flat.hpp>

namespace prefab::detail {

/// A flat buffer, arranged by entity rather than by column. Entities are known by their numbers.
class FlatEntities {
 public:
  struct Part {
    /// Null if the entity lacks it.
    const FlatColumn* find(const Type& component) const;

    std::string_view name;  ///< Empty for a root.
    std::span<const std::string_view> old_names;
    std::uint32_t parent = no_entity;
    std::uint32_t previous_sibling = no_entity;
    std::uint32_t next_sibling = no_entity;
    std::uint32_t row = 0;  ///< In each of its `components`.
    std::span<const std::uint32_t> children;
    std::span<const FlatColumn> components;
  };

  explicit FlatEntities(Buffer flat_buffer);
  FlatEntities(const FlatEntities&) = delete;
  FlatEntities& operator=(const FlatEntities&) = delete;

  const Buffer& buffer() const { return buffer_; }
  const Flat& flat() const;
  const Part& operator[](std::uint32_t entity) const { return parts_[entity]; }
  /// Every entity, with each parent ahead of its children, and siblings in their order.
  std::span<const std::uint32_t> top_down() const { return top_down_; }

 private:
  void add_families();
  void add_old_names();

  Buffer buffer_;
  std::vector<Part> parts_;
  std::vector<std::uint32_t> top_down_;
  // What the parts' spans lie in.
  std::vector<std::uint32_t> children_;
  std::vector<std::string_view> old_names_;
};

}  // namespace prefab::detail
