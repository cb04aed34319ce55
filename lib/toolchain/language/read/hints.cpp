#include <toolchain/language/read/hints.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include <toolchain/language/read/scalars.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> foreign_type_names{{
    {"int", "i32"},
    {"integer", "i32"},
    {"uint", "u32"},
    {"unsigned", "u32"},
    {"short", "i16"},
    {"long", "i64"},
    {"size_t", "u64"},
    {"byte", "u8"},
    {"float", "f32"},
    {"double", "f64"},
    {"boolean", "bool"},
    {"str", "string"},
    {"string", "string"},
}};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// The built-in type that another language calls `name`, or nothing.
std::string own_type_name(std::string_view name) {
  if (name.starts_with("std::")) name.remove_prefix(5);
  for (const auto& [foreign, own] : foreign_type_names) {
    if (name == foreign) return std::string(own);
  }
  if (name.ends_with("_t")) name.remove_suffix(2);
  const std::string_view bits = name.substr(std::min(name.find_first_of("1368"), name.size()));
  name.remove_suffix(bits.size());
  if (!is_among(name, {"int", "uint"}) || !is_among(bits, {"8", "16", "32", "64"})) return {};
  return fmt::format("{}{}", name.front(), bits);
}

}  // namespace

std::string punctuation_hint(std::string_view key, std::string_view before) {
  const std::size_t colon = key.find(':');
  if (colon != key.npos && is_identifier(key.substr(0, colon)))
    return "put a space after the colon";
  if (!key.empty() && is_digit(key.front()) && before.ends_with(',')) {
    return "a comma ends a value here: write decimals with a point, and a vector as [1, 2]";
  }
  return {};
}

std::string key_hint(std::string_view key, std::initializer_list<std::string_view> keys,
                     const SchemaModel& schema) {
  if (is_among("extends", keys) &&
      is_among(key, {"base", "bases", "inherit", "inherits", "parent", "prefab"})) {
    return "to start from another prefab, write 'extends'";
  }
  if (const TypeModel* type = schema.find(key);
      type != nullptr && type->role != Role::value && is_among("children", keys)) {
    return type->role == Role::event ? "list it under 'events'" : "put it under 'components'";
  }
  if (!Suggestion(key).offer_all(keys).closest().empty()) return {};
  if (is_among("prefabs", keys)) {
    return "a prefab goes under 'prefabs', and a type under 'components', 'events', 'structs', "
           "'unions', 'enums' or 'flags'";
  }
  for (const std::string_view members : {"fields", "cases", "values"}) {
    if (is_among(members, keys) && key != "was")
      return fmt::format("its {0} go under '{0}'", members);
  }
  return {};
}

std::string type_hint(std::string_view text) {
  if (const std::string own = own_type_name(text); !own.empty())
    return "did you mean " + quote(own) + "?";
  if (text.find('=') != text.npos || parse_scalar(text, Kind::f64, {}).error.empty() ||
      parse_scalar(text, Kind::boolean, {}).error.empty()) {
    return "a default goes beside its type, as in {type: f32, default: 3}";
  }
  if (text.find_first_of("<>[]") != text.npos ||
      is_among(take_until(text, ' '), {"list", "array", "map"})) {
    return "containers are list<T>, array<T> and map<T>; 'capacity' and 'size' are separate keys";
  }
  return {};
}

std::string parameter_hint(std::string_view text, const ResolvedEntity* root) {
  if (root == nullptr) return {};
  if (root->parameters.find(text) != nullptr) return fmt::format("did you mean '${}'?", text);
  if (text.find('$') == text.npos) return {};
  return "a parameter is written alone, as $name; it is copied, never computed with";
}

}  // namespace prefab::toolchain
