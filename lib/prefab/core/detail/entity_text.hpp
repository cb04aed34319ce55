#pragma once

#include <string>

#include <prefab/core/entity.hpp>

namespace prefab::detail {

/// As `operator<<` prints it.
std::string entity_to_string(Entity entity);

}  // namespace prefab::detail
