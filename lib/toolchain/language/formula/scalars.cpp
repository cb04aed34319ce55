#include <toolchain/language/formula/scalars.hpp>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// A number taken apart exactly: `digits` times ten to the `exponent`. The digits have no zeros at
/// either end, and zero has none at all.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

/// Returns whether it was a minus.
bool take_sign(std::string_view& text) { return !take_prefix(text, "+") && take_prefix(text, "-"); }

/// Takes digits, with underscores between them, from lower-case text.
std::string take_digits(std::string_view& text, bool hexadecimal = false) {
  const auto fits = [&](std::size_t at) {
    return at < text.size() &&
           (is_digit(text[at]) || (hexadecimal && text[at] >= 'a' && text[at] <= 'f'));
  };
  std::string digits;
  for (; fits(0); text.remove_prefix(text.size() > 2 && text[1] == '_' && fits(2) ? 2 : 1)) {
    digits += text.front();
  }
  return digits;
}

bool read_hexadecimal(std::string_view text, Decimal& number) {
  const std::string digits = take_digits(text, true);
  if (digits.empty() || !text.empty()) return false;
  std::uint64_t value = 0;
  const bool fits =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ec == std::errc();
  number.digits = fits ? std::to_string(value) : "1";
  number.exponent = fits ? 0 : std::numeric_limits<int>::max();
  return true;
}

bool read_decimal(std::string_view text, Decimal& number) {
  number.digits = take_digits(text);
  if (take_prefix(text, ".")) {
    const std::string fraction = take_digits(text);
    number.digits += fraction;
    number.exponent = -static_cast<std::int64_t>(fraction.size());
  }
  if (take_prefix(text, "e")) {
    const bool negative = take_sign(text);
    const std::string digits = take_digits(text);
    if (digits.empty()) return false;
    int power = std::numeric_limits<int>::max();  // It stays so if the digits overflow.
    std::from_chars(digits.data(), digits.data() + digits.size(), power);
    number.exponent += negative ? -power : power;
  }
  return !number.digits.empty() && (text.empty() || text == "f");
}

std::optional<Decimal> take_apart(std::string_view text) {
  Decimal number{.negative = take_sign(text)};
  if (!(take_prefix(text, "0x") ? read_hexadecimal(text, number) : read_decimal(text, number))) {
    return std::nullopt;
  }
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  for (; number.digits.ends_with('0'); number.digits.pop_back()) ++number.exponent;
  if (number.digits.empty()) number.exponent = 0;
  return number;
}

Scalar not_a_number(std::string_view text, std::string_view lower) {
  if (text.find(',') != std::string_view::npos) {
    return {0, fmt::format("{} is not a number: it has a comma", quote(text)),
            "write decimals with a point, as in 1.5, and thousands as in 1_000"};
  }
  take_sign(lower);
  if (lower == ".nan" || lower == "nan") {
    return {0, fmt::format("{} is not allowed: NaN is never a value", quote(text))};
  }
  return {0, fmt::format("{} is not a number", quote(text)),
          lower.starts_with("inf")            ? "infinity is written .inf, for an f32 or an f64"
          : lower.starts_with("\xE2\x88\x92") ? "write the minus sign as a plain '-'"
                                              : ""};
}

Scalar to_integer(const Decimal& number, std::string_view text, Kind kind,
                  std::string_view type_name) {
  if (number.exponent < 0) {
    return {0, fmt::format("{} is not a whole number, as {} needs", quote(text), type_name)};
  }
  const bool is_signed = prefab::detail::is_signed(kind);
  const int width =
      8 << (static_cast<int>(kind) - static_cast<int>(is_signed ? Kind::i8 : Kind::u8));
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - width + (is_signed ? 1 : 0));
  const std::uint64_t least = is_signed ? most + 1 : 0;
  const std::string digits =
      "0" + number.digits +
      std::string(static_cast<std::size_t>(std::min<std::int64_t>(number.exponent, 20)), '0');
  std::uint64_t size = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc() ||
      size > (number.negative ? least : most)) {
    return {0, fmt::format("{} is out of range: {} holds {}{} to {}", quote(text), type_name,
                           is_signed ? "-" : "", least, most)};
  }
  return {number.negative ? 0 - size : size};
}

/// The nearest `Float`, rounded once. Infinite if it is too large.
template <class Float>
double nearest(const Decimal& number) {
  const std::string text = "0" + number.digits + "e" + std::to_string(number.exponent);
  Float value = 0;  // Out of range, fast_float still gives infinity or zero.
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return number.negative ? -value : value;
}

Scalar parse_float(std::string_view text, std::string_view lower, Kind kind,
                   std::string_view type_name) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (lower == ".inf" || lower == "+.inf" || lower == "-.inf") {
    return {std::bit_cast<std::uint64_t>(lower.front() == '-' ? -infinity : infinity)};
  }
  const bool degrees = take_suffix(lower, "deg");
  const bool is_angle = degrees || take_suffix(lower, "rad");
  const std::optional<Decimal> number = take_apart(lower);
  if (!number) return not_a_number(text, lower);
  const bool is_narrow = kind == Kind::f32;
  // Angles, in either unit, are worked out as doubles.
  double value = is_narrow && !is_angle ? nearest<float>(*number) : nearest<double>(*number);
  if (degrees) value *= std::numbers::pi / 180;
  const double most =
      is_narrow ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (std::abs(value) > most) {
    return {0, fmt::format("{} is out of range: {} holds at most {:.1e}", quote(text), type_name,
                           most)};
  }
  return {std::bit_cast<std::uint64_t>(is_narrow ? static_cast<float>(value) : value)};
}

}  // namespace

bool has_unit(std::string_view number) {
  const std::string end = lower_case(last_characters(trim(number), 3));
  return end == "deg" || end == "rad";
}

Scalar parse_scalar(std::string_view text, Kind kind, std::string_view type_name) {
  const std::string lower = lower_case(trim(text));
  if (kind == Kind::boolean) {
    if (lower == "true" || lower == "yes" || lower == "on") return {1};
    if (lower == "false" || lower == "no" || lower == "off") return {0};
    return {0, fmt::format("{} is not a bool", quote(text)),
            "write true or false; yes, no, on and off work too"};
  }
  if (!prefab::detail::is_integer(kind)) return parse_float(text, lower, kind, type_name);
  const std::optional<Decimal> number = take_apart(lower);
  return number ? to_integer(*number, text, kind, type_name) : not_a_number(text, lower);
}

}  // namespace prefab::toolchain
