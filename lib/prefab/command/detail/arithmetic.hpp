// The operations of formulas, for baking and for spawning alike. Each gives the same bits on every
// platform: it is built from those that IEEE 754 rounds exactly, and none of them is fused.
#pragma once

#include <cstdint>

namespace prefab::detail {

/// These numbers are written into bundles: add only at the end.
enum class FormulaOperation : std::uint8_t {
  // clang-format off
  // With no operand; see `FormulaStep`.
  number, source, chance,
  // With one.
  negate, logical_not, abs, floor, ceil, round, sqrt, sin, cos,
  // With two.
  add, subtract, multiply, divide, remainder, pow, min, max,
  equal, not_equal, less, less_or_equal, greater, greater_or_equal, logical_and, logical_or,
  // With three: the value, the least and the most.
  clamp,
  // clang-format on
};

constexpr int operand_count(FormulaOperation operation) {
  return operation <= FormulaOperation::chance ? 0
         : operation <= FormulaOperation::cos  ? 1
         : operation < FormulaOperation::clamp ? 2
                                               : 3;
}

/// Beyond this, an f64 cannot tell one integer from the next.
inline constexpr double largest_whole_number = 0x1p53;

/// True is 1 and false is 0. An operation that has no finite result gives NaN, and so does one that
/// is given NaN, unless the first operand of `and` or `or` settles it.
double apply(FormulaOperation operation, double first, double second = 0, double third = 0);

/// Of a finite angle. Unlike a formula's, a result that is nearly 0 stays as it is.
double sine(double radians);
double cosine(double radians);

/// Why `apply` gave NaN for these numbers, such as "it divides by zero".
const char* explain_failure(FormulaOperation operation, double first, double second = 0);

}  // namespace prefab::detail
