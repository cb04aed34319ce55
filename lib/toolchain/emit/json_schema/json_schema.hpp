#pragma once

#include <string>

#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// A JSON Schema (draft 7) for any one file of a project that has no errors. It is meant to accept
/// all that the compiler does, whichever way a YAML loader has typed the scalars. If the project
/// has no prefabs, any prefab name passes.
std::string json_schema(const Project& project);

}  // namespace prefab::toolchain
