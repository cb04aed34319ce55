#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/input.hpp>

namespace prefab::review {

/// The bytes of an argument that is written as YAML. As in `with`, it merges over the default. If
/// it has mistakes, `report` gets them and the result means nothing.
std::vector<std::byte> read_argument(const ParameterInfo& parameter, std::string yaml,
                                     const Library& library, compiler::Report& report);

}  // namespace prefab::review
