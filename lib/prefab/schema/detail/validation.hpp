// Checks that bytes are values of their type. It takes many values at once, field by field, so that
// a level's worth of one component is a few tight loops.
#pragma once

#include <optional>
#include <string>

#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

/// The end of a sentence whose subject is the value, such as `.current is -1, below its min of 0`.
using Problem = std::optional<std::string>;

/// Checks bools, enums, flags, union tags, list sizes and fields' ranges. Handles must be good.
Problem check_values(const Type& type, const Items& values);

/// Checks every number in the values, those in shared lists and maps too.
Problem check_range(const Type& type, const Items& values, const Range& range);

}  // namespace prefab::detail
