#pragma once

#include <string>

#include <prefab/core/detail/entity_text.hpp>
#include <prefab/play2d/detail/geometry.hpp>
#include <prefab/world/world.hpp>

namespace prefab::play2d::detail {

/// Where an entity is in the world. `tree` is a `World`, or a system's `Hierarchy`.
template <class Tree, class FindPosition>
Vector place_by(const Tree& tree, const FindPosition& position_of, Entity entity) {
  Vector place;
  for (; entity; entity = tree.parent(entity)) {
    if (const Position* position = position_of(entity)) place = place + widen(position->at);
  }
  return place;
}

template <class MaybeConst>
Vector place_of(const World& world, const Lookup<MaybeConst>& positions, Entity entity) {
  return place_by(world, [&](Entity each) { return positions.try_get(each); }, entity);
}

/// For messages.
inline std::string name_of(Entity entity) {
  return "the entity " + prefab::detail::entity_to_string(entity);
}

}  // namespace prefab::play2d::detail
