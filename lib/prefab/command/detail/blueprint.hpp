#pragma once

#include <cstdint>
#include <vector>

#include <prefab/command/detail/flat_row.hpp>

namespace prefab::detail {

/// A flat buffer, arranged for a `SpawnTarget`. Entities are known by number, or are `no_entity`.
struct Blueprint {
  struct Family {
    std::uint32_t parent = no_entity;
    std::uint32_t first_child = no_entity;
    std::uint32_t last_child = no_entity;
    std::uint32_t previous = no_entity;
    std::uint32_t next = no_entity;
    std::uint32_t child_count = 0;
  };
  struct Value {
    std::uint32_t entity;
    FlatRow row;
  };

  explicit Blueprint(Buffer flat_buffer);

  Buffer buffer;
  bool has_children = false;
  std::vector<Family> families;
  std::vector<std::uint32_t> top_down;
  std::vector<Value> components;
  std::vector<Value> events;
  std::vector<const Type*> types;  ///< Sorted by name.
};

}  // namespace prefab::detail
