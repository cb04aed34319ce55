#include <prefab/command/detail/arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

namespace prefab::detail {
namespace {

constexpr double no_result = std::numeric_limits<double>::quiet_NaN();

/// The sum of two doubles, of which the second holds what the first had to round off. That gives
/// `sin`, `cos` and `pow` enough spare digits for an exact result, such as 10^15, to come out
/// exact.
struct Wide {
  double high;
  double low = 0;
};

Wide exact_sum(double left, double right) {
  const double sum = left + right;
  const double from_right = sum - left;
  return {sum, (left - (sum - from_right)) + (right - from_right)};
}

/// Dekker's product: each factor is cut into halves, whose products are exact.
Wide exact_product(double left, double right) {
  const auto halves = [](double number) {
    const double scaled = number * (0x1p27 + 1);
    const double high = scaled - (scaled - number);
    return Wide{high, number - high};
  };
  const Wide a = halves(left);
  const Wide b = halves(right);
  const double product = left * right;
  return {product,
          (((a.high * b.high - product) + a.high * b.low) + a.low * b.high) + a.low * b.low};
}

Wide operator+(Wide left, Wide right) {
  const Wide sum = exact_sum(left.high, right.high);
  return exact_sum(sum.high, sum.low + (left.low + right.low));
}

Wide operator*(Wide left, Wide right) {
  const Wide product = exact_product(left.high, right.high);
  return exact_sum(product.high, product.low + (left.high * right.low + left.low * right.high));
}

Wide operator/(Wide left, Wide right) {
  const double quotient = left.high / right.high;
  return exact_sum(quotient, (left + right * Wide{-quotient}).high / right.high);
}

/// The coefficients run from the highest power down.
double polynomial(double x, std::initializer_list<double> coefficients) {
  double sum = 0;
  for (const double coefficient : coefficients) sum = sum * x + coefficient;
  return sum;
}

constexpr double inverse_factorial(int number) {
  double factorial = 1;
  for (; number > 1; --number) factorial *= number;
  return 1 / factorial;
}
template <int Number>
constexpr double over = inverse_factorial(Number);

constexpr Wide log_of_two{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide quarter_turn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// With x = m * 2^e and m near 1, log m = 2 (s + s^3 / 3 + ...), where s = (m - 1) / (m + 1).
Wide wide_log(double x) {
  int exponent = 0;
  double m = std::frexp(x, &exponent);
  if (m < 0.7071) {
    m *= 2;
    --exponent;
  }
  const Wide s = Wide{m - 1} / exact_sum(m, 1);
  const Wide square = s * s;
  const double rest =
      square.high * polynomial(square.high, {1. / 27, 1. / 25, 1. / 23, 1. / 21, 1. / 19, 1. / 17,
                                             1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5});
  constexpr Wide third{1. / 3, 0x1.5555555555555p-56};
  const Wide half = s + s * square * (third + Wide{rest});
  return Wide{2 * half.high, 2 * half.low} + log_of_two * Wide{static_cast<double>(exponent)};
}

/// With x = r + k log 2 and r near 0, e^x = 2^k (1 + r + r^2 / 2 + ...).
double wide_exp(Wide x) {
  const double k = std::round(x.high / log_of_two.high);
  const Wide r = x + log_of_two * Wide{-k};
  const double rest = r.high * polynomial(r.high, {over<16>, over<15>, over<14>, over<13>, over<12>,
                                                   over<11>, over<10>, over<9>, over<8>, over<7>,
                                                   over<6>, over<5>, over<4>, over<3>});
  return std::ldexp((Wide{1} + (r + r * r * exact_sum(0.5, rest))).high, static_cast<int>(k));
}

double portable_pow(double base, double exponent) {
  if (exponent == 0) return 1;
  if (exponent == 2) return base * base;
  if (exponent == 0.5) return std::sqrt(base);
  if (base == 0) return exponent > 0 ? 0 : no_result;
  if (base < 0 && exponent != std::floor(exponent)) return no_result;
  const double sign = base < 0 && std::fmod(exponent, 2) != 0 ? -1 : 1;
  if (std::abs(base) == 1) return sign;
  const Wide logarithm = wide_log(std::abs(base));
  const double roughly = logarithm.high * exponent;
  if (std::abs(roughly) > 800) return roughly < 0 ? 0 : no_result;
  return sign * wide_exp(logarithm * Wide{exponent});
}

/// The sine of `x` plus some quarter turns.
double portable_sin(double x, int quarters) {
  // Neighbouring numbers of this size lie a quarter of a radian apart, so no more care would help.
  if (std::abs(x) > 0x1p50) x = std::fmod(x, 4 * quarter_turn.high);
  const double k = std::round(x / quarter_turn.high);
  const Wide r = Wide{x} + quarter_turn * Wide{-k};
  const double square = r.high * r.high;
  const auto quadrant = static_cast<std::uint64_t>(static_cast<std::int64_t>(k) + quarters) % 4;
  double result = 0;
  if (quadrant % 2 == 0) {
    const double rest = polynomial(-square, {over<19>, over<17>, over<15>, over<13>, over<11>,
                                             over<9>, over<7>, over<5>, over<3>});
    result = r.high + (r.low * (1 - square / 2) - r.high * square * rest);
  } else {
    const double rest = polynomial(
        -square, {over<18>, over<16>, over<14>, over<12>, over<10>, over<8>, over<6>, over<4>});
    result = (Wide{1} + r * Wide{-r.high / 2, -r.low / 2} + Wide{square * square * rest}).high;
  }
  return quadrant < 2 ? result : -result;
}

/// No f64 is pi, so without this the sine of 180 degrees would not be 0.
double without_residue(double result) { return std::abs(result) < 1e-12 ? 0 : result; }

/// It has the sign of the divisor.
double floored_remainder(double dividend, double divisor) {
  const double rest = std::fmod(dividend, divisor);
  if (rest == 0) return 0;
  return (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

double apply_to_numbers(FormulaOperation operation, double a, double b, double c) {
  using enum FormulaOperation;
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (operation) {
    case negate: return -a;
    case logical_not: return truth(a == 0);
    case abs: return std::abs(a);
    case floor: return std::floor(a);
    case ceil: return std::ceil(a);
    case round: return std::round(a);
    case sqrt: return std::sqrt(a);
    case sin: return without_residue(sine(a));
    case cos: return without_residue(cosine(a));
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case divide: return b == 0 ? no_result : a / b;
    case remainder: return floored_remainder(a, b);
    case pow: return portable_pow(a, b);
    case min: return std::min(a, b);
    case max: return std::max(a, b);
    case equal: return truth(a == b);
    case not_equal: return truth(a != b);
    case less: return truth(a < b);
    case less_or_equal: return truth(a <= b);
    case greater: return truth(a > b);
    case greater_or_equal: return truth(a >= b);
    case logical_and:
    case logical_or: return truth(b != 0);
    case clamp: return b > c ? no_result : std::clamp(a, b, c);
    default: return no_result;
  }
}

}  // namespace

double sine(double radians) { return portable_sin(radians, 0); }
double cosine(double radians) { return portable_sin(radians, 1); }

double apply(FormulaOperation operation, double first, double second, double third) {
  if (!std::isfinite(first)) return no_result;
  if (operation == FormulaOperation::logical_and && first == 0) return 0;
  if (operation == FormulaOperation::logical_or && first != 0) return 1;
  if (!std::isfinite(second) || !std::isfinite(third)) return no_result;
  const double result = apply_to_numbers(operation, first, second, third);
  // Adding zero turns -0 into 0, which nobody who writes a formula would tell apart.
  return std::isfinite(result) ? result + 0.0 : no_result;
}

const char* explain_failure(FormulaOperation operation, double first, double second) {
  using enum FormulaOperation;
  if (((operation == divide || operation == remainder) && second == 0) ||
      (operation == pow && first == 0)) {
    return "it divides by zero";
  }
  if (operation == sqrt || (operation == pow && first < 0 && second != std::floor(second))) {
    return "it takes a root of a negative number";
  }
  if (operation == clamp) return "the least value of its clamp is above the most";
  return "its result is not finite";
}

}  // namespace prefab::detail
