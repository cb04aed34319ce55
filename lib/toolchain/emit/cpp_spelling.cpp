#include <toolchain/emit/cpp_spelling.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <prefab/schema/detail/printer.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <toolchain/emit/cpp_names.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

CppSpelling::Names names_within(const TypeModel& type, std::string own) {
  std::vector<std::string_view> members;
  members.reserve(type.fields.size() + type.enumerators.size());
  for (const FieldModel& field : type.fields) members.push_back(field.name);
  for (const EnumeratorModel& one : type.enumerators) members.push_back(one.text);
  if (type.kind != Kind::variant) return {std::move(own), cpp_names(members)};

  std::vector<std::string> makers;
  makers.reserve(members.size());
  for (const std::string_view name : members) makers.push_back(fmt::format("make_{}", name));
  members.insert(members.end(), makers.begin(), makers.end());
  const std::vector<std::string> all =
      cpp_names(members, {own, "Case", "which", "null", "its_fields"});
  const auto middle = all.begin() + std::ssize(makers);
  return {std::move(own), {all.begin(), middle}, {middle, all.end()}};
}

/// Whether `{}` gives this value in C++.
bool is_initial(const Value& value) {
  const Kind kind = value.type->kind;
  if (kind == Kind::structure) return &value == value.type->default_value;
  if (kind == Kind::quat || kind == Kind::color) return false;
  if (kind == Kind::array || prefab::detail::is_vector(kind)) {
    return std::all_of(value.items().begin(), value.items().end(),
                       [](const Value* item) { return is_initial(*item); });
  }
  if (kind == Kind::inline_list) return value.items().empty();
  if (kind == Kind::variant) return value.tag() == 0;
  if (kind == Kind::list || kind == Kind::map) return true;  // C++ has no way to spell their items.
  return kind >= Kind::string && kind <= Kind::entity ? value.text().empty() : value.bits == 0;
}

std::string string_view_of(std::string_view text) {
  return fmt::format("::std::string_view({}, {})", cpp_string(text), text.size());
}

}  // namespace

CppSpelling::CppSpelling(const SchemaModel& schema, std::string_view cpp_namespace)
    : prefix_(fmt::format("::{}::", cpp_namespace)) {
  std::vector<std::string_view> written;
  written.reserve(schema.definitions.size());
  for (const TypeModel* type : schema.definitions) written.push_back(type->name);
  std::vector<std::string> own =
      cpp_names(written, {"schema", "has", "std", "Case", "which", "null", "its_own"});
  for (std::size_t index = 0; index < own.size(); ++index) {
    names_.emplace(schema.definitions[index],
                   names_within(*schema.definitions[index], std::move(own[index])));
  }
}

std::string CppSpelling::type(const TypeModel& type) const {
  switch (type.kind) {
    case Kind::boolean: return "bool";
    case Kind::f32: return "float";
    case Kind::f64: return "double";
    case Kind::vec2:
    case Kind::vec3:
    case Kind::vec4: return fmt::format("::prefab::Vec{}", type.fields.size());
    case Kind::quat: return "::prefab::Quat";
    case Kind::color: return "::prefab::Color";
    case Kind::string: return "::prefab::Text";
    case Kind::asset: return "::prefab::Asset";
    case Kind::prefab: return "::prefab::PrefabRef";
    case Kind::entity: return "::prefab::Entity";
    case Kind::array:
      return fmt::format("::std::array<{}, {}>", this->type(*type.item), type.count);
    case Kind::inline_list:
      return fmt::format("::prefab::InlineList<{}, {}>", this->type(*type.item), type.count);
    case Kind::list: return fmt::format("::prefab::List<{}>", this->type(*type.item));
    case Kind::map: return fmt::format("::prefab::Map<{}>", this->type(*type.item));
    default: break;
  }
  if (!prefab::detail::is_integer(type.kind)) return prefix_ + names(type).own;
  return fmt::format("::std::{}int{}_t", prefab::detail::is_signed(type.kind) ? "" : "u",
                     type.name.substr(1));
}

bool CppSpelling::needs_registry(const Value& value) {
  bool needs = value.type->kind == Kind::prefab && !value.text().empty();
  for_each_part(value, [&](const Value& part, const FieldModel*) {
    needs = needs || value.type->is_shared() || needs_registry(part);
  });
  return needs;
}

std::string CppSpelling::number(const Number& number, Kind kind) {
  if (const auto* whole = std::get_if<std::uint64_t>(&number.value))
    return fmt::format("{}U", *whole);
  if (const auto* whole = std::get_if<std::int64_t>(&number.value)) {
    // The least i64 has no literal: its digits alone are too large.
    return *whole == std::numeric_limits<std::int64_t>::min() ? fmt::format("({} - 1)", *whole + 1)
                                                              : std::to_string(*whole);
  }
  const double real = std::get<double>(number.value);
  const bool is_narrow = kind == Kind::f32;
  if (std::isinf(real)) {
    return fmt::format("{}::std::numeric_limits<{}>::infinity()", real < 0 ? "-" : "",
                       is_narrow ? "float" : "double");
  }
  std::string text = is_narrow ? prefab::detail::shortest(static_cast<float>(real))
                               : prefab::detail::shortest(real);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return is_narrow ? text + "F" : text;
}

std::string CppSpelling::enumerators(const Value& value) const {
  const TypeModel& owner = *value.type;
  std::string text;
  for (std::size_t index = 0; index < owner.enumerators.size(); ++index) {
    const std::uint64_t bits = owner.enumerators[index].value;
    if (owner.kind == Kind::flags ? (value.bits & bits) == 0 : value.bits != bits) continue;
    text += fmt::format("{}{}::{}", text.empty() ? "" : " | ", type(owner),
                        names(owner).members[index]);
  }
  return text.empty() ? type(owner) + "{}" : text;
}

std::string CppSpelling::parts(const Value& whole, bool registry) const {
  std::string text;
  for_each_part(whole, [&](const Value& part, const FieldModel*) {
    append_item(text, value(part, registry));
  });
  return text;
}

std::string CppSpelling::value(const Value& value, bool registry) const {
  const TypeModel& own = *value.type;
  if (own.kind == Kind::boolean) return value.bits == 0 ? "false" : "true";
  if (prefab::detail::is_number(own.kind)) return number(value.number(), own.kind);
  if (own.kind == Kind::enumeration || own.kind == Kind::flags) return enumerators(value);
  const bool is_handle = own.kind == Kind::prefab || own.is_shared();
  if (!(registry && needs_registry(value)) && (is_handle || is_initial(value)))
    return type(own) + "{}";
  switch (own.kind) {
    case Kind::string: return fmt::format("::prefab::text_literal<{}>", cpp_string(value.text()));
    case Kind::asset:
      return fmt::format("::prefab::Asset(::prefab::text_literal<{}>)", cpp_string(value.text()));
    case Kind::prefab: return fmt::format("its_registry.prefab({})", string_view_of(value.text()));
    case Kind::list:
      return fmt::format("its_registry.list<{}>({{{}}})", type(*own.item), parts(value, registry));
    case Kind::variant:
      return fmt::format("{}::{}({})", type(own), names(own).makers[value.tag() - 1],
                         parts(value, registry));
    case Kind::array: return fmt::format("{}{{{{{}}}}}", type(own), parts(value, registry));
    case Kind::map: break;
    default: return fmt::format("{}{{{}}}", type(own), parts(value, registry));
  }
  std::string entries;
  for (const auto& [key, item] : value.entries()) {
    append_item(entries,
                fmt::format("{{{}, {}}}", string_view_of(key), this->value(*item, registry)));
  }
  return fmt::format("its_registry.map<{}>({{{}}})", type(*own.item), entries);
}

}  // namespace prefab::toolchain
