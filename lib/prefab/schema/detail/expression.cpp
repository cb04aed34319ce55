#include <prefab/schema/detail/expression.hpp>

#include <fmt/format.h>

#include <charconv>
#include <system_error>

#include <prefab/schema/detail/cpp_types.hpp>

namespace prefab::detail {
namespace {

template <class T>
bool parse_digits(std::string_view text, T& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

std::string integer_expression(bool is_signed, std::size_t size) {
  return fmt::format("{}{}", is_signed ? 'i' : 'u', size * 8);
}

std::string key_expression(TypeKey key) { return fmt::format("#{}", key); }

std::string container_expression(std::string_view container, std::string_view item,
                                 std::size_t count) {
  if (count == 0) return fmt::format("{}<{}>", container, item);
  return fmt::format("{}<{},{}>", container, item, count);
}

std::optional<Container> parse_container(std::string_view expression) {
  const std::size_t open = expression.find('<');
  if (open == std::string_view::npos || !expression.ends_with('>')) return std::nullopt;
  const std::string_view container = expression.substr(0, open);
  std::string_view item = expression.substr(open + 1, expression.size() - open - 2);

  std::uint32_t count = 0;
  if (const std::size_t comma = item.rfind(',');
      comma != std::string_view::npos && !item.ends_with('>')) {
    if (!parse_digits(item.substr(comma + 1), count) || count == 0) return std::nullopt;
    item = item.substr(0, comma);
  }
  if (container == "list")
    return Container{count == 0 ? Kind::list : Kind::inline_list, item, count};
  if (container == "array" && count != 0) return Container{Kind::array, item, count};
  if (container == "map" && count == 0) return Container{Kind::map, item, 0};
  return std::nullopt;
}

std::optional<CppReference> parse_cpp_reference(std::string_view expression) {
  if (!expression.starts_with('#')) return std::nullopt;
  CppReference reference{};
  if (const std::size_t bar = expression.find('|'); bar != std::string_view::npos) {
    reference.fallback = expression.substr(bar + 1);
    expression = expression.substr(0, bar);
  }
  if (!parse_digits(expression.substr(1), reference.key)) return std::nullopt;
  return reference;
}

}  // namespace prefab::detail
