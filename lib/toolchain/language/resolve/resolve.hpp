#pragma once

#include <vector>

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Gives each of the project's prefabs its bases and its root, and checks it.
void resolve_prefabs(Context& context);

/// Its first step: ranks the prefabs so that each follows all that it extends or nests, and reports
/// cycles. In a cycle, one prefab names another of a rank that is not lower than its own.
std::vector<ResolvedPrefab*> order_prefabs(Context& context);

}  // namespace prefab::toolchain
