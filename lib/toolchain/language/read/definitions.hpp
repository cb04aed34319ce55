#pragma once

#include <string_view>

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads the sections of every document: the types in full, and of the prefabs all that can be
/// known without resolving them.
void read_definitions(Context& context);

/// Judged by a file's outermost lines alone, so that it also works on one with mistakes.
bool holds_no_types(std::string_view text);

}  // namespace prefab::toolchain
