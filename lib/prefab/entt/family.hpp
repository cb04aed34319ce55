#pragma once

#include <cstdint>
#include <entt/entity/entity.hpp>

namespace prefab {

/// An entity's place in the hierarchy. A relative that it lacks is `entt::null`. A root has the
/// spawn's parent, and no siblings.
template <class Handle>
struct BasicEnttFamily {
  Handle entity;
  Handle parent;
  Handle first_child;
  Handle last_child;
  Handle previous_sibling;
  Handle next_sibling;
  std::uint32_t child_count;
};
using EnttFamily = BasicEnttFamily<entt::entity>;

}  // namespace prefab
