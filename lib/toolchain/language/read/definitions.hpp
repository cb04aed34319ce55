#pragma once

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads the sections of every document: the types in full, and of the prefabs all that can be
/// known without resolving them.
void read_definitions(Context& context);

}  // namespace prefab::toolchain
