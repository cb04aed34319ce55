#include <toolchain/emit/json_schema/json_schema.hpp>

#include <fmt/format.h>

#include <map>

#include <toolchain/emit/json_schema/frame.hpp>
#include <toolchain/emit/json_schema/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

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
  definitions["name-type"] = any_of({definitions_schema(names[Role::value], "a type"),
                                     {{"type", "string"},
                                      {"pattern", R"(^\s*(list|array|map)\s*<.+>\s*$)"},
                                      {"patternErrorMessage", "Expected a type."}}});
  definitions["name-component"] =
      definitions_schema(names[Role::component], "the name of a component");
  definitions["name-event"] = definitions_schema(names[Role::event], "the name of an event");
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
  definitions["name-prefab"] =
      is_open ? reference("any-name")
              : definitions_schema(spawnable, "the name of a prefab that is not abstract");
  definitions["name-base"] =
      is_open ? reference("any-name")
              : definitions_schema({project.prefabs.begin(), project.prefabs.end()},
                                   "the name of a prefab");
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
  define_without("entity-child", {"params", "abstract"});
  keys["optional"] = {{"description", "Whether the target may be missing."}};
  define_without("entity-patch", {"extends", "doc", "was", "for", "if"});
  define_without("entity-override", {"override", "optional"});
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

}  // namespace prefab::toolchain
