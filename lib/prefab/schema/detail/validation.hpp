// Checks that bytes are values of their type. It takes many values at once, field by field, so that
// a level's worth of one component is a few tight loops.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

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
/// it will lie in. Without the `whole` that it goes into, that stops at the first union.
Problem check_ranges_around(const Type& type, const std::byte* whole, std::uint32_t offset,
                            const Type& part, const std::byte* value);

/// The part of a range that is a range of `T`s. It may be narrower, but is never wider.
template <class T>
std::optional<std::pair<T, T>> range_within(const Range& range) {
  using Limits = std::numeric_limits<T>;
  const auto nearest = [](const Number& bound, bool rounds_up) {
    return std::visit(
        [&](auto number) {
          if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(number);
          } else {
            const auto real = static_cast<double>(number);
            return static_cast<T>(std::clamp(rounds_up ? std::ceil(real) : std::floor(real),
                                             std::max(-0x1p53, static_cast<double>(Limits::min())),
                                             std::min(0x1p53, static_cast<double>(Limits::max()))));
          }
        },
        bound.value);
  };
  const T low = range.min ? nearest(*range.min, true) : Limits::lowest();
  const T high = range.max ? nearest(*range.max, false) : Limits::max();
  // For an f32, a bound counts as the nearest f32.
  const bool is_within = std::is_same_v<T, float> || ((!range.min || Number(low) >= *range.min) &&
                                                      (!range.max || Number(high) <= *range.max));
  return is_within && low <= high ? std::optional(std::pair(low, high)) : std::nullopt;
}

}  // namespace prefab::detail
