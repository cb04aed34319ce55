#pragma once

#include <span>
#include <string>
#include <vector>

#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

enum class Need : std::uint8_t {
  none,
  nested,  ///< It is only a part of others.
  baked,
};

/// By rank, what a bundle needs if the game spawns these prefabs: them, and all that their `prefab`
/// fields name in turn. With no roots it needs every prefab that is not abstract.
Result<std::vector<Need>> find_needs(const Project& project, std::span<const std::string> roots);
/// The same for a layer that holds these. What their fields name is in it already, or in its bases.
std::vector<Need> find_needs(const Project& project, std::span<const ResolvedPrefab* const> held);

}  // namespace prefab::toolchain
