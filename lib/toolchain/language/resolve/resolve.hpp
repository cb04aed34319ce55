#pragma once

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Gives each of the project's prefabs its bases and its root, and checks it.
void resolve_prefabs(Context& context);

}  // namespace prefab::toolchain
