#pragma once

#include <cstddef>

#include <prefab/schema/registry.hpp>

namespace prefab::detail {

/// Points each text in a value, at any depth, at the registry's copy. A `text_literal` lies in the
/// code that names it, which may be a shared library that is later unloaded.
void intern_literals(const Registry& registry, const Type& type, std::byte* value);

}  // namespace prefab::detail
