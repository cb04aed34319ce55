// The operations of formulas, for baking and for spawning alike.
//
// Each gives the same bits on every platform: they use only what IEEE 754 rounds exactly, never
// fused, and so `sin`, `cos` and `pow` are not the platform's. A bool is 0 or 1. A failure, such as
// a division by zero or a result that is not finite, is NaN, and so is all that depends on one.
#pragma once

#include <cstdint>

namespace prefab::detail {

/// These numbers are written into bundles: add only at the end.
enum class Operation : std::uint8_t {
  // clang-format off
  negate, logical_not, abs, floor, ceil, round, sqrt, sin, cos,
  narrow,  ///< To the nearest `float`.
  add, subtract, multiply, divide,
  remainder,  ///< It has the sign of the divisor.
  pow, min, max, equal, not_equal, less, less_equal, greater, greater_equal,
  logical_and, logical_or,  ///< If the first operand decides, the second may have failed.
  clamp,
  // clang-format on
};

/// How many operands it takes.
constexpr unsigned arity(Operation operation) {
  return operation <= Operation::narrow ? 1 : operation == Operation::clamp ? 3 : 2;
}

/// Up to here a double holds every whole number.
inline constexpr double largest_exact_integer = 9007199254740992.0;

/// Operands beyond its arity must be finite.
double apply(Operation operation, double first, double second = 0, double third = 0);

}  // namespace prefab::detail
