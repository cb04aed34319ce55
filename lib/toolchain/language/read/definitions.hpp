#pragma once

#include <span>

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads the sections of every document: the types in full, and of the prefabs all that can be
/// known without resolving them.
void read_definitions(std::span<const Node> roots, Context& context);

}  // namespace prefab::toolchain
