#pragma once

#include <prefab/compiler/detail/read/context.hpp>

namespace prefab::compiler::detail {

/// Reads the definition of an enum or of flags: the type that stores it, and its names and numbers.
void read_enumerators(TypeModel& type, const Node& body, Context& context);

}  // namespace prefab::compiler::detail
