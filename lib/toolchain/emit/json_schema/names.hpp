// Schemas that take one of a set of names, as a value or as a key. A validator sees what a YAML
// loader made of a name, which for `on` or `null` is not text.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

using Json = nlohmann::json;

/// Text that is a `$name` or a `$name.key`, or has a `$(...)`, and so may come to anything.
inline constexpr std::string_view template_pattern = R"(\$[A-Za-z_][^\s$]*|[\s\S]*\$\([\s\S]*)";

Json reference(std::string_view name);
Json any_of(std::vector<Json> choices);

/// One member of each item, such as its name.
template <class Items, class Member>
std::vector<std::string_view> texts_of(const Items& items, Member member) {
  std::vector<std::string_view> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(std::invoke(member, item));
  return texts;
}

/// Accepts these names, and whatever a loader may turn them into. Where they are too many to list
/// in a message, that says "Expected" and then `what`.
Json names_schema(const std::vector<std::string_view>& names, std::string_view what);
/// The same for definitions: their `doc` is shown, and their old names pass but are not offered.
Json definitions_schema(const std::vector<const Definition*>& definitions, std::string_view what);

/// Builds a map that takes only the given keys.
class KeyedSchema {
 public:
  void add(const Definition& definition, const Json& schema);
  /// Adds the keys to `schema`. Call it once.
  Json finish(Json schema);

 private:
  void add_key(std::string_view key);

  Json properties_ = Json::object();
  Json old_names_ = Json::object();  // As patterns, which no editor offers.
  std::vector<Json> keys_;
  std::vector<Json> retyped_keys_;
};

}  // namespace prefab::toolchain
