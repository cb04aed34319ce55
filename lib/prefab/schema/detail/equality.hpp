#pragma once

#include <cstddef>

#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// Equal in meaning: padding and unused room do not count, and handles compare by their data.
bool same_value(const Type& type, const std::byte* left, const std::byte* right);

}  // namespace prefab::detail
