#include <toolchain/emit/json_schema/names.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::size_t most_names_in_a_message = 12;

/// A choice that passes, but that no editor offers: none looks for completions under a `not`.
Json unlisted(Json schema) { return {{"not", {{"not", std::move(schema)}}}}; }

/// The boolean or null that some loader makes of this word, or else the word.
Json retyped(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "true" || lower == "yes" || lower == "on" || lower == "y") return true;
  if (lower == "false" || lower == "no" || lower == "off" || lower == "n") return false;
  return lower == "null" || lower == "~" ? Json() : Json(word);
}

}  // namespace

Json reference(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }
Json any_of(std::vector<Json> choices) { return {{"anyOf", std::move(choices)}}; }

Json names_schema(const std::vector<std::string_view>& names, std::string_view what) {
  std::vector<Json> choices{names.empty() ? Json(false) : Json{{"enum", names}}};
  if (names.size() > most_names_in_a_message)
    choices.front()["errorMessage"] = fmt::format("Expected {}.", what);
  std::vector<Json> others;
  bool may_be_number = false;
  for (const std::string_view name : names) {
    const Json other = retyped(name);
    if (!other.is_string() && std::find(others.begin(), others.end(), other) == others.end())
      others.push_back(other);
    may_be_number = may_be_number || name.find_first_of("0123456789+-.") == 0;
  }
  if (!others.empty()) choices.push_back(unlisted({{"enum", others}}));
  choices.push_back(
      unlisted({{"type", "string"}, {"pattern", fmt::format("^({})$", template_pattern)}}));
  // This form also lets a date through, for which JSON has no type.
  if (may_be_number)
    choices.push_back({{"not", {{"type", {"string", "boolean", "null", "object", "array"}}}}});
  // Even one choice goes under `anyOf`, where a validator that knows no `errorMessage` is brief.
  return any_of(std::move(choices));
}

Json definitions_schema(const std::vector<const Definition*>& definitions, std::string_view what) {
  std::vector<std::string_view> old_names;
  bool has_doc = false;
  for (const Definition* definition : definitions) {
    for (const Name& old : definition->was) old_names.push_back(old.text);
    has_doc = has_doc || !definition->doc.empty();
  }
  Json schema = names_schema(texts_of(definitions, &Definition::name), what);
  Json& choices = schema["anyOf"];
  if (has_doc) choices[0]["enumDescriptions"] = texts_of(definitions, &Definition::doc);
  if (!old_names.empty()) choices.push_back(unlisted(names_schema(old_names, what)));
  return schema;
}

void KeyedSchema::add(const Definition& definition, const Json& schema) {
  properties_[std::string(definition.name)] = schema;
  add_key(definition.name);
  for (const Name& old : definition.was) {
    old_names_[fmt::format("^{}$", old.text)] = {
        {"allOf", {schema}},
        {"deprecationMessage",
         fmt::format("'{}' is an old name of '{}'", old.text, definition.name)}};
    add_key(old.text);
  }
}

Json KeyedSchema::finish(Json schema) {
  schema["properties"] = std::move(properties_);
  if (!old_names_.empty()) schema["patternProperties"] = std::move(old_names_);
  if (retyped_keys_.empty()) {
    schema["patternProperties"][R"(\$\()"] = true;
    schema["additionalProperties"] = false;
    return schema;
  }
  // A key such as `on` may arrive as true, or after a trip through JSON as "true".
  for (const Json& key : retyped_keys_) keys_.insert(keys_.end(), {key, Json(key.dump())});
  std::sort(keys_.begin(), keys_.end());
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  schema["propertyNames"] =
      unlisted(any_of({{{"enum", keys_}}, {{"type", "string"}, {"pattern", R"(\$\()"}}}));
  schema["propertyNames"]["errorMessage"] = "This key is not known here.";
  return schema;
}

void KeyedSchema::add_key(std::string_view key) {
  keys_.emplace_back(key);
  // No loader in use takes a lone y or n for a boolean key, and every vector has a y.
  if (key.size() > 1 && !retyped(key).is_string()) retyped_keys_.push_back(retyped(key));
}

}  // namespace prefab::toolchain
