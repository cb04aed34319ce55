#pragma once

#include <prefab/compiler/detail/read/context.hpp>

namespace prefab::compiler::detail {

/// Gives each of the project's prefabs its bases and its root, and checks it.
void resolve_prefabs(Context& context);

}  // namespace prefab::compiler::detail
