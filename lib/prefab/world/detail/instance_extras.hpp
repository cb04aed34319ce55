#pragma once

#include <prefab/world/detail/instantiate.hpp>

namespace prefab::detail {

/// Writes what lies outside the archetypes: the instances' gapped components, and their events,
/// lifecycle ones too. None of it can be seen before the entities are alive, so if this throws it
/// simply takes all back.
void write_extras(Structure& structure, const SpawnPlan& plan, const Instances& instances);

}  // namespace prefab::detail
