#include <toolchain/review/json_schema/names.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/review/alignment.hpp>

namespace prefab::review {
namespace {

/// A choice that passes, but that an editor should not offer.
Json unlisted(Json schema) {
  schema["doNotSuggest"] = true;
  return schema;
}

/// The boolean or null that some loader makes of this word, or else the word.
Json retyped(std::string_view word) {
  const std::string lower = toolchain::lower_case(word);
  if (lower == "true" || lower == "yes" || lower == "on" || lower == "y") return true;
  if (lower == "false" || lower == "no" || lower == "off" || lower == "n") return false;
  return lower == "null" || lower == "~" ? Json() : Json(word);
}

}  // namespace

Json reference(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }
Json any_of(std::vector<Json> choices) { return {{"anyOf", std::move(choices)}}; }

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

void KeyedSchema::add(const Definition& definition, const Json& schema) {
  add_key(definition.name, schema);
  for (const Name& old : definition.was) {
    Json renamed = unlisted(schema);
    renamed["deprecationMessage"] =
        fmt::format("'{}' is an old name of '{}'", old.text, definition.name);
    add_key(old.text, renamed);
  }
}

Json KeyedSchema::finish(Json schema) {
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

void KeyedSchema::add_key(std::string_view key, const Json& schema) {
  properties_[std::string(key)] = schema;
  // No loader in use takes a lone y or n for a boolean key, and every vector has a y.
  if (key.size() > 1 && !retyped(key).is_string()) retyped_keys_.push_back(retyped(key));
}

}  // namespace prefab::review
