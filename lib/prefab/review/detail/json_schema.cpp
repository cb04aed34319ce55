// The compiler types a scalar by its field, but a validator sees what a YAML loader made of it. In
// YAML 1.1 `off` is false, `1e-05` is text and `010` is 8; in 1.2 they are text, a number and 10.
// So each type accepts every reading of every spelling that it has.
#include <prefab/review/detail/json_schema.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include <prefab/review/detail/alignment.hpp>
#include <prefab/review/detail/json_schema_frame.hpp>
#include <prefab/review/detail/resolved_text.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::review::detail {
namespace {

using Json = nlohmann::json;
using compiler::detail::lower_case;

constexpr std::string_view parameter_pattern = R"(\$[A-Za-z_]\w*)";
constexpr std::string_view number_pattern =
    R"([-+]?(0[xX][0-9a-fA-F_]+|([0-9][0-9_]*(\.[0-9_]*)?|\.[0-9][0-9_]*)([eE][-+]?[0-9_]+)?[fF]?))";

std::string any_case(std::string_view word) {
  std::string pattern;
  for (const char letter : lower_case(word)) {
    const bool has_case = letter >= 'a' && letter <= 'z';
    pattern += has_case ? fmt::format("[{}{}]", letter, static_cast<char>(letter - 'a' + 'A'))
                        : std::string(1, letter);
  }
  return pattern;
}

/// For text that is a `$name`, or else matches `pattern`.
std::string parameter_or(std::string_view pattern = {}) {
  return pattern.empty() ? fmt::format("^{}$", parameter_pattern)
                         : fmt::format(R"(^({}|\s*({})\s*)$)", parameter_pattern, pattern);
}

Json reference(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }
Json any_of(std::vector<Json> choices) { return {{"anyOf", std::move(choices)}}; }

/// A choice that passes, but that an editor should not offer.
Json unlisted(Json schema) {
  schema["doNotSuggest"] = true;
  return schema;
}

Json parameter_schema() { return {{"type", "string"}, {"pattern", parameter_or()}}; }

/// The boolean or null that some loader makes of this word, or else the word.
Json retyped(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "true" || lower == "yes" || lower == "on" || lower == "y") return true;
  if (lower == "false" || lower == "no" || lower == "off" || lower == "n") return false;
  return lower == "null" || lower == "~" ? Json() : Json(word);
}

/// Accepts these names, and whatever a loader may turn them into.
Json names_schema(const std::vector<std::string_view>& names) {
  std::vector<Json> choices{names.empty() ? Json(false) : Json{{"enum", names}}};
  std::vector<Json> others;
  bool may_be_number = false;
  for (const std::string_view name : names) {
    const Json other = retyped(name);
    if (!other.is_string() && std::find(others.begin(), others.end(), other) == others.end())
      others.push_back(other);
    may_be_number = may_be_number || name.find_first_of("0123456789+-.") == 0;
  }
  if (!others.empty()) choices.push_back(unlisted({{"enum", others}}));
  // This form also lets a date through, for which JSON has no type.
  if (may_be_number)
    choices.push_back({{"not", {{"type", {"string", "boolean", "null", "object", "array"}}}}});
  return choices.size() == 1 ? choices.front() : any_of(std::move(choices));
}

/// The same for definitions: their old names pass too, and their `doc` is shown.
Json definitions_schema(const std::vector<const Definition*>& definitions) {
  std::vector<std::string_view> old_names;
  bool has_doc = false;
  for (const Definition* definition : definitions) {
    for (const Name& old : definition->was) old_names.push_back(old.text);
    has_doc = has_doc || !definition->doc.empty();
  }
  Json schema = names_schema(
      keys_of<std::string_view>(definitions, [](const Definition* one) { return one->name; }));
  if (has_doc) {
    (schema.contains("enum") ? schema : schema["anyOf"][0])["enumDescriptions"] =
        keys_of<std::string_view>(definitions, [](const Definition* one) { return one->doc; });
  }
  return old_names.empty() ? schema : any_of({schema, unlisted(names_schema(old_names))});
}

/// Builds a map that takes only the given keys.
class KeyedSchema {
 public:
  void add(const Definition& definition, const Json& schema) {
    add_key(definition.name, schema);
    for (const Name& old : definition.was) {
      Json renamed = unlisted(schema);
      renamed["deprecationMessage"] =
          fmt::format("'{}' is an old name of '{}'", old.text, definition.name);
      add_key(old.text, renamed);
    }
  }

  Json finish(Json schema) {
    schema["properties"] = std::move(properties_);
    if (retyped_keys_.empty()) {
      schema["additionalProperties"] = false;
      return schema;
    }
    // A key such as `on` may arrive as true, or after a trip through JSON as "true".
    std::vector<Json> keys;
    for (const auto& property : schema["properties"].items()) keys.emplace_back(property.key());
    for (const Json& key : retyped_keys_) keys.insert(keys.end(), {key, Json(key.dump())});
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    schema["propertyNames"] = {{"enum", keys}};
    return schema;
  }

 private:
  void add_key(std::string_view key, const Json& schema) {
    properties_[std::string(key)] = schema;
    // No loader in use takes a lone y or n for a boolean key, and every vector has a y.
    if (key.size() > 1 && !retyped(key).is_string()) retyped_keys_.push_back(retyped(key));
  }

  Json properties_ = Json::object();
  std::vector<Json> retyped_keys_;
};

/// The compiler takes null and `[]` for an empty map, wherever a map has no type of its own.
Json allow_empty(Json schema) {
  schema["type"] = {"object", "null", "array"};
  schema["maxItems"] = 0;
  return schema;
}

void allow_empty_maps(Json& schemas) {
  for (Json& schema : schemas) {
    if (schema.contains("additionalProperties") && !schema.contains("type"))
      schema = allow_empty(schema);
    if (schema.contains("properties")) allow_empty_maps(schema["properties"]);
  }
}

Json number_json(const Number& number) {
  return std::visit([](auto value) { return Json(value); }, number.value);
}

Json number_schema(Kind kind) {
  if (!prefab::detail::is_integer(kind)) {
    return {
        {"type", {"number", "string"}},
        {"pattern", parameter_or(fmt::format(R"({}\s*({}|{})?|[-+]?\.{})", number_pattern,
                                             any_case("deg"), any_case("rad"), any_case("inf")))}};
  }
  Json schema{{"type", {"integer", "string"}}, {"pattern", parameter_or(number_pattern)}};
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
  const auto names =
      keys_of<std::string_view>(type.enumerators, [](const Name& one) { return one.text; });
  std::string pattern;
  for (const std::string_view name : names)
    pattern += (pattern.empty() ? "" : "|") + any_case(name);
  const Json one =
      any_of({names_schema(names), {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}});
  if (type.kind == Kind::enumeration) return any_of({one, parameter_schema()});
  const Json several = any_of({one, {{"type", "array"}, {"items", one}}});
  return any_of({several, edit_schema(several, {{"type", "object"}}), parameter_schema()});
}

std::string field_description(const FieldModel& field) {
  std::string text =
      fmt::format("{}{}{}", field.doc, field.doc.empty() ? "" : "\n\n", field.type->name);
  if (field.default_value != nullptr && field.default_value->weight <= 16) {
    text += ", default " + resolved_text(*field.default_value, {});
  }
  return text;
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
  Json schema = fields_schema(type, {{"type", {"array", "object", "string"}},
                                     {"pattern", parameter_or(text)},
                                     {"items", reference("f32")},
                                     {"minItems", least},
                                     {"maxItems", lanes}});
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
      {names_schema(
           keys_of<std::string_view>(type.fields, [](const FieldModel& one) { return one.name; })),
       cases.finish({{"type", {"object", "null"}}, {"minProperties", 1}, {"maxProperties", 1}})});
}

Json value_schema(const TypeModel& type) {
  if (type.kind == Kind::map) {
    return {{"type", "object"},
            {"additionalProperties", any_of({value_schema(*type.item), {{"type", "null"}}})}};
  }
  if (!is_sequence(type.kind)) return reference(type.name);
  const Json items{{"type", "array"}, {"items", value_schema(*type.item)}};
  Json schema = items;
  if (type.kind != Kind::list) schema["maxItems"] = type.count;
  if (type.kind == Kind::array) {
    schema.update(
        {{"type", {"array", "string"}}, {"minItems", type.count}, {"pattern", parameter_or()}});
    return schema;
  }
  schema["type"] = {"array", "object"};
  return edit_schema(items, schema);
}

/// For a type that has a name.
Json type_schema(const TypeModel& type) {
  switch (type.kind) {
    case Kind::boolean:
      return {{"type", {"boolean", "string"}},
              {"pattern", parameter_or(fmt::format(
                              "{}|{}|{}|{}|{}|{}", any_case("true"), any_case("false"),
                              any_case("yes"), any_case("no"), any_case("on"), any_case("off")))}};
    case Kind::string: return reference("any-text");
    case Kind::asset:
    case Kind::entity: return reference("any-name");
    case Kind::prefab:
      return any_of({reference("name-prefab"), {{"type", "null"}}, parameter_schema()});
    case Kind::enumeration:
    case Kind::flags: return enumerators_schema(type);
    case Kind::variant: return union_schema(type);
    case Kind::structure:
      return fields_schema(type, type.role == Role::value ? Json{{"type", {"object", "string"}},
                                                                 {"pattern", parameter_or()}}
                                                          : Json{{"type", {"object", "null"}}});
    default:
      return prefab::detail::is_vector(type.kind) ? vector_schema(type) : number_schema(type.kind);
  }
}

void define_types(const Project& project, Json& definitions) {
  std::map<Role, std::vector<const Definition*>> names;
  std::map<Role, KeyedSchema> keys;
  for (const auto& [name, type] : project.schema.by_name) {
    if (name != type->name || !prefab::detail::is_identifier(name)) continue;
    Json& schema = definitions[std::string(name)] = type_schema(*type);
    Json use = reference(name);
    if (!type->doc.empty()) use["description"] = schema["description"] = type->doc;
    names[type->role].push_back(type);
    keys[type->role].add(*type, use);
  }
  definitions["name-type"] =
      any_of({definitions_schema(names[Role::value]),
              {{"type", "string"}, {"pattern", R"(^\s*(list|array|map)\s*<.+>\s*$)"}}});
  definitions["name-component"] = definitions_schema(names[Role::component]);
  definitions["name-event"] = definitions_schema(names[Role::event]);
  definitions["entity-components"] = allow_empty(keys[Role::component].finish({}));
  definitions["entity-event"] =
      keys[Role::event].finish({{"type", "object"}, {"minProperties", 1}, {"maxProperties", 1}});
}

void define_prefabs(const Project& project, Json& definitions) {
  std::vector<const Definition*> spawnable;
  // Prefabs may give one name to parameters of different types, so these are only described.
  std::map<std::string, std::string> parameters;
  for (const ResolvedPrefab* prefab : project.prefabs) {
    if (!prefab->is_abstract) spawnable.push_back(prefab);
    for (const FieldModel* parameter : prefab->own_parameters) {
      std::string& text = parameters[std::string(parameter->name)];
      if (text.size() < 500)
        text += fmt::format("{}{}: {}", text.empty() ? "" : "\n\n", prefab->name,
                            field_description(*parameter));
    }
  }
  const bool is_open = project.prefabs.empty();
  definitions["name-prefab"] = is_open ? reference("any-name") : definitions_schema(spawnable);
  definitions["name-base"] =
      is_open ? reference("any-name")
              : definitions_schema({project.prefabs.begin(), project.prefabs.end()});
  Json& with = definitions["entity-with"] = allow_empty({{"properties", Json::object()}});
  for (const auto& [name, text] : parameters) with["properties"][name] = {{"description", text}};
}

void define_entities(Json& definitions) {
  Json keys = Json::parse(json_schema_entity_keys);
  allow_empty_maps(keys);
  const auto define_without = [&](const char* name, std::initializer_list<const char*> dropped) {
    for (const char* key : dropped) keys.erase(key);
    definitions[name] = allow_empty({{"properties", keys}, {"additionalProperties", false}});
  };
  define_without("entity-prefab", {});
  define_without("entity-child", {"params", "abstract", "was"});
  define_without("entity-override", {"extends", "override", "doc"});
}

}  // namespace

std::string json_schema(const Project& project) {
  Json schema = Json::parse(json_schema_sections);
  Json& definitions = schema["definitions"];
  allow_empty_maps(schema["properties"]);
  allow_empty_maps(definitions);
  define_types(project, definitions);
  define_prefabs(project, definitions);
  define_entities(definitions);
  return schema.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace prefab::review::detail
