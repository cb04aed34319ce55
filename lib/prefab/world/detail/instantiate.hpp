// Makes instances of a flat buffer: copies its columns, and relocates the handles in them.
#pragma once

#include <cstddef>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/world/detail/spawn_plan.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

/// Fewer instances than this are written one by one.
inline constexpr std::size_t least_batch = 8;

struct Instances {
  /// The handles of each instance's entities in turn. They have no rows and no links yet.
  const Entity* table;
  std::size_t count;
  /// By parameter, or null if there are no arguments at all.
  const BoundArgument* arguments;
  /// The index of the parent of each instance's roots, or 0.
  std::uint32_t parent;
  /// Receives the first entity of each instance, unless it is null or they have none.
  Entity* roots = nullptr;
};

/// Takes all the memory that it needs before it writes, so it changes nothing if it throws.
void instantiate(Structure& structure, const SpawnPlan& plan, const Instances& instances);

}  // namespace prefab::detail
