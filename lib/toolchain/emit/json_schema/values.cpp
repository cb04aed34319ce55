#include <toolchain/emit/json_schema/values.hpp>

#include <fmt/format.h>

#include <limits>

#include <prefab/schema/detail/layout.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Only the compiler can tell whether it is a good one.
constexpr std::string_view formula_pattern =
    R"([\s\S]*([$(*/<>=]|%\s*\w|\w\s*\+|\s-\s|\b(base|pi|not|and|or)\b)[\s\S]*)";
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
                          ? fmt::format("^({})$", template_pattern)
                          : fmt::format(R"(^({}|\s*({})\s*)$)", template_pattern, pattern);
  schema["patternErrorMessage"] = fmt::format("Expected {}.", expected);
  return schema;
}

Json parameter_schema() { return with_text({{"type", "string"}}, "a $name"); }

/// Lets a map be a draw of the named type. `schema` has just the keys that it lists.
Json with_draws(Json schema, const TypeModel& type) {
  const Json outcomes{{"type", {"array", "object", "string"}},
                      {"items", reference(type.name)},
                      {"additionalProperties", reference("f64")}};
  Json& pick = schema["properties"]["$pick"] = with_text(outcomes, "a list of values");
  pick["description"] =
      "One of a list of values, or of a map from values to weights, for each spawn.";
  if (prefab::detail::is_number(type.kind) || prefab::detail::is_vector(type.kind)) {
    schema["properties"]["$random"] = with_text(
        {{"description", "From the first value to the second, for each spawn."},
         {"type", {"array", "string"}},
         {"items",
          any_of({reference(type.name), reference(type.fields.empty() ? type.name : "f32")})},
         {"minItems", 2},
         {"maxItems", 2}},
        "the lowest and the highest value");
  }
  return schema;
}

Json or_draw(Json schema, const TypeModel& type) {
  schema["type"].push_back("object");
  schema.update({{"minProperties", 1}, {"maxProperties", 1}, {"additionalProperties", false}});
  return with_draws(std::move(schema), type);
}

Json draw_schema(const TypeModel& type) { return or_draw({{"type", Json::array()}}, type); }

Json number_json(const Number& number) {
  return std::visit([](auto value) { return Json(value); }, number.value);
}

Json number_schema(Kind kind) {
  if (!prefab::detail::is_integer(kind)) {
    return with_text({{"type", {"number", "string"}}}, "a number",
                     fmt::format(R"({}\s*({}|{})?|[-+]?\.{}|{})", number_pattern, any_case("deg"),
                                 any_case("rad"), any_case("inf"), formula_pattern));
  }
  Json schema = with_text({{"type", {"integer", "string"}}}, "a whole number",
                          fmt::format("{}|{}", number_pattern, formula_pattern));
  prefab::detail::with_number_type(kind, [&](auto zero) {
    schema["minimum"] = std::numeric_limits<decltype(zero)>::lowest();
    schema["maximum"] = std::numeric_limits<decltype(zero)>::max();
  });
  return schema;
}

Json edit_schema(const Json& items, Json schema) {
  schema["properties"].update({{"remove", items}, {"append", items}});
  schema["additionalProperties"] = false;
  return schema;
}

Json item_edits_schema(const Json& item) {
  return {{"description", "Merges into the inherited items at these positions, counted from 0."},
          {"type", "object"},
          {"additionalProperties", item}};
}

Json enumerators_schema(const TypeModel& type) {
  const auto names = texts_of(type.enumerators, &Name::text);
  const std::string what = fmt::format("a value of {}", type.name);
  std::string pattern;
  for (const EnumeratorModel& one : type.enumerators) {
    pattern += (pattern.empty() ? "" : "|") + any_case(one.text);
    for (const Name& old : one.was) pattern += '|' + any_case(old.text);
  }
  const Json one = any_of({names_schema(names, what),
                           {{"type", "string"},
                            {"pattern", "^(" + pattern + ")$"},
                            {"patternErrorMessage", "Expected " + what + "."}}});
  if (type.kind == Kind::enumeration) return any_of({one, draw_schema(type)});
  const Json several = any_of({one, {{"type", "array"}, {"items", one}}});
  return any_of({several,
                 edit_schema(several, {{"type", "object"}, {"properties", Json::object()}}),
                 draw_schema(type)});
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
  if (type.kind <= Kind::vec4) text += fmt::format("|{}", formula_pattern);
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
  return with_draws(std::move(schema), type);
}

Json union_schema(const TypeModel& type) {
  KeyedSchema cases;
  std::vector<const Definition*> definitions;
  for (const FieldModel& one : type.fields) {
    definitions.push_back(&one);
    const Json nothing{{"type", {"null", "object"}}, {"maxProperties", 0}};
    cases.add(
        one, one.type == nullptr ? nothing : any_of({value_schema(*one.type), {{"type", "null"}}}));
  }
  return any_of(
      {definitions_schema(definitions, fmt::format("a case of {}", type.name)),
       cases.finish({{"type", {"object", "null"}}, {"minProperties", 1}, {"maxProperties", 1}})});
}

Json value_schema(const TypeModel& type) {
  if (type.kind == Kind::map) {
    return with_text(
        {{"type", {"object", "null", "string"}},
         {"additionalProperties", any_of({value_schema(*type.item), {{"type", "null"}}})}},
        "a map");
  }
  if (!prefab::detail::is_sequence(type.kind)) return reference(type.name);
  const Json item = value_schema(*type.item);
  const Json items = with_text({{"type", {"array", "string"}}, {"items", item}}, "a list");
  Json schema = items;
  schema.update({{"type", {"array", "object", "string"}},
                 {"properties", {{"edit", item_edits_schema(item)}}},
                 {"additionalProperties", false}});
  if (type.kind != Kind::list) schema["maxItems"] = type.count;
  if (type.kind != Kind::array) return edit_schema(items, schema);
  schema["minItems"] = type.count;
  return with_text(schema, fmt::format("a list of {} items", type.count));
}

}  // namespace

Json type_schema(const TypeModel& type) {
  switch (type.kind) {
    case Kind::boolean:
      return or_draw(with_text({{"type", {"boolean", "string"}}}, "true or false",
                               fmt::format("{}|{}|{}|{}|{}|{}|{}", formula_pattern,
                                           any_case("true"), any_case("false"), any_case("yes"),
                                           any_case("no"), any_case("on"), any_case("off"))),
                     type);
    case Kind::string: return any_of({reference("any-text"), draw_schema(type)});
    case Kind::asset: return any_of({reference("any-name"), draw_schema(type)});
    case Kind::entity: return reference("any-name");
    case Kind::prefab:
      return any_of(
          {reference("name-prefab"), {{"type", "null"}}, parameter_schema(), draw_schema(type)});
    case Kind::enumeration:
    case Kind::flags: return enumerators_schema(type);
    case Kind::variant: return union_schema(type);
    case Kind::structure:
      return fields_schema(type,
                           with_text({{"type", type.role == Role::value
                                                   ? Json::array({"object", "string"})
                                                   : Json::array({"object", "string", "null"})}},
                                     fmt::format("the fields of {}", type.name)));
    default:
      return prefab::detail::is_vector(type.kind) ? vector_schema(type)
                                                  : or_draw(number_schema(type.kind), type);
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
