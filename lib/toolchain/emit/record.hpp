#pragma once

#include <vector>

#include <prefab/bundle/bake.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// A buffer for each prefab that is not abstract. The project has no errors, and the registry is
/// made from its `to_schema`.
Result<std::vector<NamedBuffer>> record_prefabs(const Project& project, const Registry& registry,
                                                const Progress& progress = {});

}  // namespace prefab::toolchain
