// What a bundle holds and records if it builds on others, or if others may build on it.
#pragma once

#include <vector>

#include <prefab/bundle/detail/kept_sources.hpp>
#include <prefab/bundle/detail/layers.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

struct LayerPlan {
  /// The prefabs that are new, or that bake differently than in the bases alone.
  std::vector<const ResolvedPrefab*> held;
  prefab::detail::LayerRecord record;
};

/// Without kept sources, it gives only the fingerprints of its bases that it changes.
LayerPlan plan_layer(const Project& project, bool keeps_sources);

/// The project's own files, named from the deepest folder that holds them all.
std::vector<prefab::detail::KeptSource> sources_to_keep(const Project& project);

}  // namespace prefab::toolchain
