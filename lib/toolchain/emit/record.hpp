#pragma once

#include <string>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

struct BakeSettings {
  BakeOptions bake;
  /// If there are any, only these prefabs are baked, and those that their `prefab` fields reach.
  std::vector<std::string> roots;
  Progress progress;
  bool keep_sources = false;
};

struct Baked {
  Report report;
  std::vector<std::byte> bundle;  ///< Empty unless the report is ok.
  std::size_t prefab_count = 0;
  std::uint64_t entity_count = 0;
};

/// Ends the project once its prefabs are recorded, so that baking can use that memory.
Baked bake_project(Project project, const BakeSettings& settings);

}  // namespace prefab::toolchain
