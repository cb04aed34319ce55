#include <toolchain/emit/json_schema/values.hpp>

#include <fmt/format.h>

#include <limits>

#include <prefab/schema/detail/layout.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view parameter_pattern = R"(\$[A-Za-z_]\w*)";
constexpr std::string_view number_pattern =
    R"([-+]?(0[xX][0-9a-fA-F_]+|([0-9][0-9_]*(\.[0-9_]*)?|\.[0-9][0-9_]*))"
    R"(([eE][-+]?[0-9_]+)?[fF]?))";

std::string any_case(std::string_view word) {
  std::string pattern;
  for (const char letter : lower_case(word)) {
    const bool has_case = letter >= 'a' && letter <= 'z';
    pattern += has_case ? fmt::format("[{}{}]", letter, static_cast<char>(letter - 'a' + 'A'))
                        : std::string(1, letter);
  }
  return pattern;
}

/// `schema`, in which text must be a `$name` or else match `pattern`. An editor would show the
/// pattern itself as its complaint, so it is given words.
Json with_text(Json schema, std::string_view expected, std::string_view pattern = {}) {
  schema["pattern"] = pattern.empty()
                          ? fmt::format("^{}$", parameter_pattern)
                          : fmt::format(R"(^({}|\s*({})\s*)$)", parameter_pattern, pattern);
  schema["patternErrorMessage"] = fmt::format("Expected {}.", expected);
  return schema;
}

Json parameter_schema() { return with_text({{"type", "string"}}, "a $name"); }

Json number_json(const Number& number) {
  return std::visit([](auto value) { return Json(value); }, number.value);
}

Json number_schema(Kind kind) {
  if (!prefab::detail::is_integer(kind)) {
    return with_text({{"type", {"number", "string"}}}, "a number",
                     fmt::format(R"({}\s*({}|{})?|[-+]?\.{})", number_pattern, any_case("deg"),
                                 any_case("rad"), any_case("inf")));
  }
  Json schema = with_text({{"type", {"integer", "string"}}}, "a whole number", number_pattern);
  prefab::detail::with_number_type(kind, [&](auto zero) {
    schema["minimum"] = std::numeric_limits<decltype(zero)>::lowest();
    schema["maximum"] = std::numeric_limits<decltype(zero)>::max();
  });
  return schema;
}

Json edit_schema(const Json& items, Json schema) {
  schema["properties"] = {{"remove", items}, {"append", items}};
  schema["additionalProperties"] = false;
  return schema;
}

Json enumerators_schema(const TypeModel& type) {
  const auto names = texts_of(type.enumerators, &Name::text);
  const std::string what = fmt::format("a value of {}", type.name);
  std::string pattern;
  for (const std::string_view name : names)
    pattern += (pattern.empty() ? "" : "|") + any_case(name);
  const Json one = any_of({names_schema(names, what),
                           {{"type", "string"},
                            {"pattern", "^(" + pattern + ")$"},
                            {"patternErrorMessage", "Expected " + what + "."}}});
  if (type.kind == Kind::enumeration) return any_of({one, parameter_schema()});
  const Json several = any_of({one, {{"type", "array"}, {"items", one}}});
  return any_of({several, edit_schema(several, {{"type", "object"}}), parameter_schema()});
}

Json value_schema(const TypeModel& type);

Json field_schema(const FieldModel& field) {
  Json schema = value_schema(*field.type);
  if (field.range) {
    Json bounds = Json::object();
    for (const auto& [key, bound] :
         {std::pair("minimum", field.range.min), std::pair("maximum", field.range.max)}) {
      if (bound && number_json(*bound).dump() != "null") bounds[key] = number_json(*bound);
    }
    schema = {{"allOf", {schema, bounds, {{"items", bounds}}}}};
  }
  schema["description"] = field_description(field);
  return schema;
}

Json fields_schema(const TypeModel& type, Json schema) {
  KeyedSchema fields;
  for (const FieldModel& field : type.fields) fields.add(field, field_schema(field));
  return fields.finish(std::move(schema));
}

Json vector_schema(const TypeModel& type) {
  const std::size_t lanes = type.fields.size();
  const std::size_t least = type.kind == Kind::color ? 3 : lanes;
  std::string text = fmt::format("[^,]+(,[^,]+){{{},{}}}", least - 1, lanes - 1);
  if (type.kind == Kind::color) text += "|#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})";
  Json schema = fields_schema(
      type, with_text({{"type", {"array", "object", "string"}},
                       {"items", reference("f32")},
                       {"minItems", least},
                       {"maxItems", lanes}},
                      type.kind == Kind::color ? "a colour such as '#ff8000', or its numbers"
                                               : fmt::format("{} numbers", lanes),
                      text));
  if (type.kind == Kind::quat)
    schema["properties"].update({{"axis", reference("vec3")}, {"degrees", reference("f64")}});
  return schema;
}

Json union_schema(const TypeModel& type) {
  KeyedSchema cases;
  for (const FieldModel& one : type.fields) {
    const Json nothing{{"type", {"null", "object"}}, {"maxProperties", 0}};
    cases.add(
        one, one.type == nullptr ? nothing : any_of({value_schema(*one.type), {{"type", "null"}}}));
  }
  return any_of(
      {names_schema(texts_of(type.fields, &FieldModel::name),
                    fmt::format("a case of {}", type.name)),
       cases.finish({{"type", {"object", "null"}}, {"minProperties", 1}, {"maxProperties", 1}})});
}

Json value_schema(const TypeModel& type) {
  if (type.kind == Kind::map) {
    return {{"type", "object"},
            {"additionalProperties", any_of({value_schema(*type.item), {{"type", "null"}}})}};
  }
  if (!prefab::detail::is_sequence(type.kind)) return reference(type.name);
  const Json items{{"type", "array"}, {"items", value_schema(*type.item)}};
  Json schema = items;
  if (type.kind != Kind::list) schema["maxItems"] = type.count;
  if (type.kind == Kind::array) {
    schema.update({{"type", {"array", "string"}}, {"minItems", type.count}});
    return with_text(schema, fmt::format("a list of {} items", type.count));
  }
  schema["type"] = {"array", "object"};
  return edit_schema(items, schema);
}

}  // namespace

Json type_schema(const TypeModel& type) {
  switch (type.kind) {
    case Kind::boolean:
      return with_text(
          {{"type", {"boolean", "string"}}}, "true or false",
          fmt::format("{}|{}|{}|{}|{}|{}", any_case("true"), any_case("false"), any_case("yes"),
                      any_case("no"), any_case("on"), any_case("off")));
    case Kind::string: return reference("any-text");
    case Kind::asset:
    case Kind::entity: return reference("any-name");
    case Kind::prefab:
      return any_of({reference("name-prefab"), {{"type", "null"}}, parameter_schema()});
    case Kind::enumeration:
    case Kind::flags: return enumerators_schema(type);
    case Kind::variant: return union_schema(type);
    case Kind::structure:
      return fields_schema(type, type.role == Role::value
                                     ? with_text({{"type", {"object", "string"}}},
                                                 fmt::format("the fields of {}", type.name))
                                     : Json{{"type", {"object", "null"}}});
    default:
      return prefab::detail::is_vector(type.kind) ? vector_schema(type) : number_schema(type.kind);
  }
}

std::string field_description(const FieldModel& field) {
  std::string text =
      fmt::format("{}{}{}", field.doc, field.doc.empty() ? "" : "\n\n", field.type->name);
  if (field.default_value != nullptr && field.default_value->weight <= 16) {
    text += ", default " + value_text(*field.default_value, {});
  }
  return text;
}

}  // namespace prefab::toolchain
