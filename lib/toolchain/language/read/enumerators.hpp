#pragma once

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads the definition of an enum or of flags: the type that stores it, and its names and numbers.
void read_enumerators(TypeModel& type, const Node& body, Context& context);

}  // namespace prefab::toolchain
