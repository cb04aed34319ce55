#include <prefab/schema/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include <prefab/core/entity.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t most_letters_shown = 400;

void print_value(const Type& type, const std::byte* value, std::string& out);

void print_items(const Type& type, const std::byte* value, std::string& out) {
  const bool is_map = type.kind == Kind::map;
  const Items items = items_of(type, value);
  out += is_map ? '{' : '[';
  for (std::size_t index = 0; index < items.count; ++index) {
    if (index != 0) out += ", ";
    if (out.size() > most_letters_shown) {
      out += "...";
      break;
    }
    if (is_map) out += quote(load<Text>(items[index]).view()) + ": ";
    print_value(*type.item, items[index] + (is_map ? map_value_offset : 0), out);
  }
  out += is_map ? '}' : ']';
}

void print_fields(const Type& type, const std::byte* value, std::string& out) {
  const bool named = !is_vector(type.kind);
  const char* separator = "";
  out += named ? '{' : '[';
  for_each_part(type, value, [&](const Type& part, std::uint32_t offset, const Field* field) {
    out += std::exchange(separator, ", ");
    if (named) out += field->name + ": ";
    print_value(part, value + offset, out);
  });
  out += named ? '}' : ']';
}

std::string enumerators_to_string(const Type& type, std::uint64_t stored) {
  std::string names;
  for (const Enumerator& one : type.enumerators) {
    if (type.kind == Kind::enumeration && one.value == stored) return one.name;
    if ((one.value & stored) != 0) names += (names.empty() ? "" : ", ") + one.name;
  }
  return type.kind == Kind::flags ? "[" + names + "]" : std::to_string(stored);
}

std::string scalar_to_string(const Type& type, const std::byte* value) {
  switch (type.kind) {
    case Kind::boolean: return *value == std::byte{0} ? "false" : "true";
    case Kind::f32: return fmt::format("{}", load<float>(value));
    case Kind::string: return quote(load<Text>(value).view());
    case Kind::asset: return load<Asset>(value) ? quote(load<Asset>(value).view()) : "null";
    case Kind::prefab:
      return load<PrefabRef>(value) ? quote(load<PrefabRef>(value).name()) : "null";
    case Kind::entity: return entity_to_string(load<Entity>(value));
    case Kind::enumeration:
    case Kind::flags: return enumerators_to_string(type, read_integer(type, value));
    case Kind::opaque: return fmt::format("({} bytes)", type.size);
    default: return number_to_string(read_number(type, value));
  }
}

void print_value(const Type& type, const std::byte* value, std::string& out) {
  if (type.kind >= Kind::array && type.kind <= Kind::map) {
    print_items(type, value, out);
  } else if (const bool is_variant = type.kind == Kind::variant;
             is_variant && active_case(type, value) == nullptr) {
    out += "null";
  } else if (is_variant && active_case(type, value)->type == nullptr) {
    out += active_case(type, value)->name;
  } else if (is_variant || type.kind == Kind::structure || is_vector(type.kind)) {
    print_fields(type, value, out);
  } else {
    out += scalar_to_string(type, value);
  }
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string_view sequence = text.substr(0, character.size);
    if (!character.valid || is_control(character.code)) {
      for (const char byte : sequence)
        quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      quoted += sequence;
    }
    text.remove_prefix(sequence.size());
  }
  return quoted + "'";
}

bool is_identifier(std::string_view text) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto is_allowed = [&](char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
  };
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_allowed);
}

std::string number_to_string(const Number& number) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, number.value);
}

std::string value_to_string(const Type& type, const std::byte* value) {
  std::string out;
  print_value(type, value, out);
  return out;
}

std::string trail_to_string(std::span<const Step> trail) {
  std::string path;
  for (const Step& step : trail) {
    path += step.field != nullptr ? "." + step.field->name : fmt::format("[{}]", step.index);
  }
  return path;
}

}  // namespace prefab::detail
