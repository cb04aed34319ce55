#include <prefab/schema/range.hpp>

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

namespace prefab {
namespace {

// Converting either side to the other's type could round, so whole and fraction go separately.
template <class Integer>
std::partial_ordering compare_with_real(Integer integer, double real) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(real)) return std::partial_ordering::unordered;
  if (real >= std::ldexp(1.0, Limits::digits)) return std::partial_ordering::less;
  if (real < static_cast<double>(Limits::min())) return std::partial_ordering::greater;
  const double whole = std::trunc(real);
  const auto order = integer <=> static_cast<Integer>(whole);
  return order != 0 ? order : whole <=> real;
}

}  // namespace

std::partial_ordering operator<=>(const Number& left, const Number& right) {
  return std::visit(
      []<class Left, class Right>(Left first, Right second) -> std::partial_ordering {
        if constexpr (std::is_same_v<Left, Right>) {
          return first <=> second;
        } else if constexpr (std::is_same_v<Right, double>) {
          return compare_with_real(first, second);
        } else if constexpr (std::is_same_v<Left, double>) {
          return 0 <=> compare_with_real(second, first);
        } else {
          return int{std::cmp_greater(first, second)} <=> int{std::cmp_less(first, second)};
        }
      },
      left.value, right.value);
}

}  // namespace prefab
