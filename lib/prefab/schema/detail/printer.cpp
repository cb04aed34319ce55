#include <prefab/schema/detail/printer.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>

#include <prefab/schema/detail/equality.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// Below `exact`, every whole number has a value of its own.
template <class Float>
std::string shortest_text(Float number, double exact) {
  const double size = std::abs(number);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < exact);
  std::array<char, 64> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number,
                        is_plain ? std::chars_format::fixed : std::chars_format::scientific)
              .ptr};
}

}  // namespace

std::string shortest(float number) { return shortest_text(number, 1e7); }
std::string shortest(double number) { return shortest_text(number, 1e15); }

std::string number_text(const Number& number, Kind kind, Notation notation) {
  const bool is_json = notation == Notation::json;
  const double* real = std::get_if<double>(&number.value);
  if (real == nullptr) {
    constexpr std::int64_t exact = std::int64_t{1} << 53U;
    const std::string digits = number_to_string(number);
    return is_json && (number > exact || number < -exact) ? '"' + digits + '"' : digits;
  }
  if (std::isnan(*real)) return is_json ? R"("nan")" : "nan";
  if (std::isinf(*real) && is_json) return *real < 0 ? R"("-inf")" : R"("inf")";
  if (std::isinf(*real)) return *real < 0 ? "-.inf" : ".inf";
  // Many readers take "-0" for the integer, and lose the sign.
  if (*real == 0 && std::signbit(*real)) return "-0.0";
  return kind == Kind::f32 ? shortest(static_cast<float>(*real)) : shortest(*real);
}

std::string Spelling::name(std::string_view name) const {
  const bool is_plain = notation == Notation::yaml && is_identifier(name) && name != "null" &&
                        name != "Null" && name != "NULL";
  return is_plain ? std::string(name) : quoted(name);
}

std::string Spelling::text(std::string_view text) const {
  const bool is_misread = notation == Notation::yaml && text.starts_with('$');
  return is_misread ? quoted('$' + std::string(text)) : quoted(text);
}

std::string Spelling::hex_color(const std::vector<double>& lanes) const {
  std::string digits = "#";
  bool has_fraction = false;
  for (const double lane : lanes) {
    const double level = std::round(lane * 255);
    if (std::signbit(level) || !(level <= 255) || static_cast<float>(level / 255) != lane)
      return {};
    has_fraction = has_fraction || (level != 0 && level != 255);
    digits += fmt::format("{:02x}", static_cast<unsigned>(level));
  }
  return has_fraction ? quoted(digits.substr(0, digits.ends_with("ff") ? 7 : 9)) : "";
}

std::string BytesView::stand_in() const {
  if (kind() == Kind::opaque) return fmt::format("({} bytes)", type_->size);
  if (kind() == Kind::entity && !options_->path_of) return entity_to_string(load<Entity>(bytes_));
  if (kind() != Kind::enumeration) return {};
  const std::uint64_t stored = read_integer(*type_, bytes_);
  return find_enumerator(*type_, stored) == nullptr ? std::to_string(stored) : "";
}

Number BytesView::number() const {
  return kind() == Kind::boolean ? load<std::uint8_t>(bytes_) : read_number(*type_, bytes_);
}

std::string_view BytesView::text() const {
  if (kind() == Kind::prefab) return load<PrefabRef>(bytes_).name();
  if (kind() != Kind::entity) return load<Text>(bytes_).view();
  return load<Entity>(bytes_) ? options_->path_of(load<Entity>(bytes_)) : std::string_view();
}

std::vector<std::string_view> BytesView::names() const {
  std::vector<std::string_view> names;
  if (kind() == Kind::variant) {
    if (const Field* active = active_case(*type_, bytes_)) names.emplace_back(active->name);
    return names;
  }
  const std::uint64_t stored = read_integer(*type_, bytes_);
  if (kind() == Kind::enumeration) return {find_enumerator(*type_, stored)->name};
  for (const Enumerator& flag : type_->enumerators) {
    if ((flag.value & stored) != 0) names.emplace_back(flag.name);
  }
  return names;
}

std::optional<BytesView> BytesView::find(std::string_view name) const {
  std::optional<BytesView> found;
  if (kind() != Kind::map) {
    for_each_part([&](std::string_view own, const BytesView& part) {
      if (own == name) found = part;
    });
    return found;
  }
  const Items entries = items_of(*type_, bytes_);
  std::size_t first = 0;
  for (std::size_t end = entries.count; first < end;) {
    const std::size_t middle = first + (end - first) / 2;
    const int order = load<Text>(entries[middle]).view().compare(name);
    if (order == 0) return part(*type_->item, entries[middle] + map_value_offset);
    order < 0 ? first = middle + 1 : end = middle;
  }
  return found;
}

std::optional<BytesView> BytesView::type_default() const {
  if (!options_->is_edit || type_->detail.default_value.empty()) return std::nullopt;
  return part(*type_, type_->detail.default_value.data());
}

bool BytesView::can_omit(const std::optional<BytesView>& base) const {
  return options_->is_edit && base && same_value(*type_, bytes_, base->bytes_);
}

}  // namespace prefab::detail
