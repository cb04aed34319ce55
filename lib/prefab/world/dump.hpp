// Entities as text for a person to read, in a log or a debugger. Its form may change.
//
//   7v1 Turret
//     Health: {current: 40, max: 100}
//     8v1 Turret/barrel (disabled)
//       Target: {entity: 7v1}
//
// The prefabs and paths are there if the world keeps origins. Long lists are cut short.
#pragma once

#include <string>

#include <prefab/core/entity.hpp>

namespace prefab {

class World;

/// An entity, and all below it.
std::string dump(const World& world, Entity entity);
/// Each tree of the world, in the order of the roots' indices.
std::string dump(const World& world);

}  // namespace prefab
