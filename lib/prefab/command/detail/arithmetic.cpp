// The build turns off fused multiplication for this file.
#include <prefab/command/detail/arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace prefab::detail {
namespace {

constexpr double failed = std::numeric_limits<double>::quiet_NaN();

/// A number of about 106 bits, as the sum of two doubles. `high` is that sum, rounded.
struct TwoDoubles {
  double high;
  double low = 0;
};

TwoDoubles exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Cuts each factor into halves of 26 bits, whose products a double holds exactly.
TwoDoubles exact_product(double a, double b) {
  const auto upper_half = [](double number) {
    const double shifted = number * 134217729.0;
    return shifted - (shifted - number);
  };
  const double a1 = upper_half(a);
  const double b1 = upper_half(b);
  const double a2 = a - a1;
  const double b2 = b - b1;
  const double product = a * b;
  return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

TwoDoubles operator+(TwoDoubles a, TwoDoubles b) {
  const TwoDoubles sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

TwoDoubles operator*(TwoDoubles a, TwoDoubles b) {
  const TwoDoubles product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

TwoDoubles operator/(TwoDoubles a, TwoDoubles b) {
  const double first = a.high / b.high;
  return exact_sum(first, (a + b * TwoDoubles{-first}).high / b.high);
}

/// 1 - x²/(n(n+1)) * (1 - x²/((n+2)(n+3)) * ...): what follows the first terms of sine and cosine.
double alternating_tail(double square, int first) {
  double tail = 1;
  for (int n = first + 14; n >= first; n -= 2) tail = 1 - square / (n * (n + 1)) * tail;
  return tail;
}

/// The sine of `angle` plus so many quarter turns. It takes whole quarter turns off the angle,
/// which leaves at most an eighth, where Taylor's series are short.
double turned_sine(double angle, double quarters) {
  constexpr TwoDoubles quarter{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
  // Doubles this large lie an eighth of a radian apart, so the angle has lost its meaning.
  if (std::abs(angle) > 1e15) angle = std::fmod(angle, 4 * quarter.high);
  const double turns = std::round(angle / quarter.high);
  const auto [x, low] =
      TwoDoubles{angle} + exact_product(-turns, quarter.high) + exact_product(-turns, quarter.low);
  const TwoDoubles square = exact_product(x, x);
  const auto quadrant = static_cast<std::uint64_t>(static_cast<std::int64_t>(turns + quarters));
  double result = 0;
  if (quadrant % 2 == 0) {
    result =
        x + (low * (1 - square.high / 2) - x * square.high / 6 * alternating_tail(square.high, 4));
  } else {
    const TwoDoubles head = exact_sum(1, -square.high / 2);
    const double tail = square.high * square.high / 24 * alternating_tail(square.high, 5);
    result = head.high + (head.low - square.low / 2 - low * x + tail);
  }
  return std::abs(result) < 1e-12 ? 0 : quadrant % 4 < 2 ? result : -result;
}

constexpr TwoDoubles log_of_two{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/// With the number as m * 2^e and m near 1, log m is 2(s + s³/3 + s⁵/5 + ...) for s = (m-1)/(m+1).
TwoDoubles logarithm(double number) {
  int exponent = 0;
  double mantissa = std::frexp(number, &exponent);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    --exponent;
  }
  const TwoDoubles ratio = TwoDoubles{mantissa - 1} / exact_sum(mantissa, 1);
  const TwoDoubles square = ratio * ratio;
  double tail = 0;
  for (int n = 29; n >= 7; n -= 2) tail = tail * square.high + 1.0 / n;
  TwoDoubles series{tail};
  for (const double n : {5.0, 3.0, 1.0}) series = series * square + TwoDoubles{1} / TwoDoubles{n};
  return log_of_two * TwoDoubles{static_cast<double>(exponent)} + TwoDoubles{2} * ratio * series;
}

double exponential(TwoDoubles power) {
  const double doublings = std::round(power.high / log_of_two.high);
  const TwoDoubles rest = power + log_of_two * TwoDoubles{-doublings};
  double tail = 1;
  for (int n = 18; n > 5; --n) tail = 1 + rest.high / n * tail;
  TwoDoubles series{tail};
  for (const double n : {5.0, 4.0, 3.0, 2.0, 1.0})
    series = TwoDoubles{1} + rest * series / TwoDoubles{n};
  return std::ldexp(series.high, static_cast<int>(doublings));
}

/// It is worked out to some 65 bits, so a power that a double can hold comes out exact.
double portable_power(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (exponent == 2) return base * base;
  if (base == 0) return exponent > 0 ? 0 : failed;
  if (base < 0) {
    if (exponent != std::floor(exponent)) return failed;
    const double size = portable_power(-base, exponent);
    return std::fmod(exponent, 2) == 0 ? size : -size;
  }
  const TwoDoubles log = logarithm(base);
  if (const double rough = log.high * exponent; std::abs(rough) > 750)
    return rough < 0 ? 0 : failed;
  return exponential(log * TwoDoubles{exponent});
}

double floored_remainder(double dividend, double divisor) {
  if (divisor == 0) return failed;
  const double rest = std::fmod(dividend, divisor);
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

double apply_to_finite(Operation operation, double a, double b, double c) {
  switch (operation) {
    case Operation::negate: return -a;
    case Operation::logical_not: return a == 0 ? 1 : 0;
    case Operation::abs: return std::abs(a);
    case Operation::floor: return std::floor(a);
    case Operation::ceil: return std::ceil(a);
    case Operation::round: return std::round(a);
    case Operation::sqrt: return a < 0 ? failed : std::sqrt(a);
    case Operation::sin: return turned_sine(a, 0);
    case Operation::cos: return turned_sine(a, 1);
    case Operation::narrow:
      return std::abs(a) > std::numeric_limits<float>::max() ? failed : static_cast<float>(a);
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return b == 0 ? failed : a / b;
    case Operation::remainder: return floored_remainder(a, b);
    case Operation::pow: return portable_power(a, b);
    case Operation::min: return std::min(a, b);
    case Operation::max: return std::max(a, b);
    case Operation::equal: return a == b ? 1 : 0;
    case Operation::not_equal: return a != b ? 1 : 0;
    case Operation::less: return a < b ? 1 : 0;
    case Operation::less_equal: return a <= b ? 1 : 0;
    case Operation::greater: return a > b ? 1 : 0;
    case Operation::greater_equal: return a >= b ? 1 : 0;
    case Operation::logical_and:
    case Operation::logical_or: return b != 0 ? 1 : 0;
    case Operation::clamp: return b > c ? failed : std::clamp(a, b, c);
  }
  return failed;
}

}  // namespace

double apply(Operation operation, double first, double second, double third) {
  if (!std::isfinite(first)) return failed;
  if (operation == Operation::logical_and && first == 0) return 0;
  if (operation == Operation::logical_or && first != 0) return 1;
  if (!std::isfinite(second) || !std::isfinite(third)) return failed;
  const double result = apply_to_finite(operation, first, second, third);
  // Adding zero turns -0 into 0, which is what `0 * -5` would be written as.
  return std::isfinite(result) ? result + 0.0 : failed;
}

}  // namespace prefab::detail
