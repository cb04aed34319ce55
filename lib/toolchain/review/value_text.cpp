#include <toolchain/review/value_text.hpp>

#include <cmath>
#include <utility>

#include <prefab/schema/detail/layout.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

using prefab::detail::load;
using toolchain::append_item;
using toolchain::json_string;

template <class Float>
std::string float_text(Float number, Notation notation) {
  if (std::isnan(number)) return name_text("nan", notation);
  if (std::isinf(number) && notation == Notation::json)
    return number < 0 ? R"("-inf")" : R"("inf")";
  return toolchain::yaml_float(number);
}

std::string integer_text(const Number& number, Notation notation) {
  constexpr std::int64_t exact = std::int64_t{1} << 53U;
  const std::string digits = prefab::detail::number_to_string(number);
  return number > exact || number < -exact ? name_text(digits, notation) : digits;
}

std::string enumerators_text(const Type& type, std::uint64_t stored, Notation notation) {
  std::string names;
  for (const Enumerator& one : type.enumerators) {
    if (type.kind == Kind::enumeration ? one.value != stored : (one.value & stored) == 0) continue;
    append_item(names, name_text(one.name, notation));
  }
  return type.kind == Kind::flags ? "[" + names + "]" : names;
}

std::string scalar_text(const Type& type, const std::byte* value, const ValueWriter& writer) {
  switch (type.kind) {
    case Kind::boolean: return *value == std::byte{0} ? "false" : "true";
    case Kind::string: return json_string(load<Text>(value).view());
    case Kind::asset: return text_or_null(load<Asset>(value).view());
    case Kind::prefab: return text_or_null(load<PrefabRef>(value).name());
    case Kind::entity:
      return load<Entity>(value) ? json_string(writer.path_of(load<Entity>(value))) : "null";
    case Kind::enumeration:
    case Kind::flags:
      return enumerators_text(type, prefab::detail::read_integer(type, value), writer.notation);
    default:
      return number_text(prefab::detail::read_number(type, value), type.kind, writer.notation);
  }
}

void write_fields(const Type& type, const std::byte* value, const ValueWriter& writer,
                  std::string& out) {
  const bool is_named = type.kind == Kind::structure;
  out += is_named ? '{' : '[';
  for (const Field& field : type.fields) {
    if (&field != &type.fields.front()) out += ", ";
    if (is_named) out += name_text(field.name, writer.notation) + ": ";
    writer.write(*field.type, value + field.offset, out);
  }
  out += is_named ? '}' : ']';
}

void write_case(const Type& type, const std::byte* value, const ValueWriter& writer,
                std::string& out) {
  const Field* active = prefab::detail::active_case(type, value);
  if (active == nullptr) {
    out += "null";
    return;
  }
  out += "{" + name_text(active->name, writer.notation) + ": ";
  if (active->type != nullptr) writer.write(*active->type, value + active->offset, out);
  out += active->type == nullptr ? "{}}" : "}";
}

void write_items(const Type& type, const std::byte* value, const ValueWriter& writer,
                 std::string& out) {
  const bool is_map = type.kind == Kind::map;
  const prefab::detail::Items items = prefab::detail::items_of(type, value);
  out += is_map ? '{' : '[';
  for (std::size_t index = 0; index < items.count; ++index) {
    if (index != 0) out += ", ";
    if (is_map) out += json_string(load<Text>(items[index]).view()) + ": ";
    writer.write(*type.item, items[index] + (is_map ? prefab::detail::map_value_offset : 0), out);
  }
  out += is_map ? '}' : ']';
}

}  // namespace

std::string name_text(std::string_view name, Notation notation) {
  return notation == Notation::json ? json_string(name) : std::string(name);
}

std::string number_text(const Number& number, Kind kind, Notation notation) {
  if (prefab::detail::is_integer(kind)) return integer_text(number, notation);
  const double real = std::get<double>(number.value);
  return kind == Kind::f32 ? float_text(static_cast<float>(real), notation)
                           : float_text(real, notation);
}

std::string range_text(const Range& range, Notation notation) {
  std::string text;
  for (const auto& [key, bound] : {std::pair("min", range.min), std::pair("max", range.max)}) {
    if (!bound) continue;
    const Kind kind = std::holds_alternative<double>(bound->value) ? Kind::f64 : Kind::i64;
    append_item(text, name_text(key, notation) + ": " + number_text(*bound, kind, notation));
  }
  return "{" + text + "}";
}

std::string text_or_null(std::string_view text) {
  return text.empty() ? "null" : json_string(text);
}

void ValueWriter::write(const Type& type, const std::byte* value, std::string& out) const {
  if (type.kind == Kind::structure || prefab::detail::is_vector(type.kind)) {
    write_fields(type, value, *this, out);
  } else if (type.kind == Kind::variant) {
    write_case(type, value, *this, out);
  } else if (type.kind >= Kind::array && type.kind <= Kind::map) {
    write_items(type, value, *this, out);
  } else {
    out += scalar_text(type, value, *this);
  }
}

}  // namespace prefab::review
