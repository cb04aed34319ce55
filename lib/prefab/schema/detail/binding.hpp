// Holds C++ types to the schema types that they stand for.
#pragma once

#include <cstddef>
#include <string_view>

#include <prefab/schema/registry.hpp>

namespace prefab::detail {

/// Whether the C++ type of `size` bytes that `expression` describes can be read as `type`.
bool can_stand_for(const Registry& registry, std::string_view expression, std::size_t size,
                   const Type& type);

Result<> check_binding(const Registry& registry, const Binding& binding);

}  // namespace prefab::detail
