// Checks that bytes are values of their type. It takes many values at once, field by field, so that
// a level's worth of one component is a few tight loops.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

/// The end of a sentence whose subject is the value, such as `.current is -1, below its min of 0`.
using Problem = std::optional<std::string>;

/// The shared lists that have been held to a field's range. Any number of values may share one, so
/// whoever checks many keeps this, and each list is gone through once.
using CheckedLists = std::set<std::tuple<const Range*, const Type*, const std::byte*>>;

/// Checks bools, enums, flags, union tags, list sizes and fields' ranges. Handles must be good.
Problem check_values(const Type& type, const Items& values, CheckedLists* checked = nullptr);

/// Checks every number in the values, those in shared lists and maps too.
Problem check_range(const Type& type, const Items& values, const Range& range,
                    CheckedLists* checked = nullptr);

/// Holds a value that is to be the `part` at `offset` in a `type` to the ranges of the fields that
/// it will lie in, down to the first union: which case that will have is not known.
Problem check_ranges_around(const Type& type, std::uint32_t offset, const Type& part,
                            const std::byte* value);

}  // namespace prefab::detail
