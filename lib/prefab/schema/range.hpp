#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <variant>

namespace prefab {

/// Any of the language's numbers, held and compared exactly.
struct Number {
  constexpr Number(std::signed_integral auto number) : value(std::int64_t{number}) {}
  constexpr Number(std::unsigned_integral auto number) : value(std::uint64_t{number}) {}
  constexpr Number(double number) : value(number) {}

  std::variant<std::int64_t, std::uint64_t, double> value;
};

std::partial_ordering operator<=>(const Number& left, const Number& right);
inline bool operator==(const Number& left, const Number& right) { return (left <=> right) == 0; }

/// Inclusive bounds on every number in a field or a parameter, at any depth. For an `f32`, a bound
/// counts as the nearest `f32`.
struct Range {
  std::optional<Number> min{};
  std::optional<Number> max{};

  /// True if there is any bound.
  explicit operator bool() const { return min || max; }
  friend bool operator==(const Range&, const Range&) = default;
};

}  // namespace prefab
