// Schemas that take one of a set of names, as a value or as a key. A validator sees what a YAML
// loader made of a name, which for `on` or `null` is not text.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::review {

using Json = nlohmann::json;

Json reference(std::string_view name);
Json any_of(std::vector<Json> choices);

/// Accepts these names, and whatever a loader may turn them into.
Json names_schema(const std::vector<std::string_view>& names);
/// The same for definitions: their old names pass too, and their `doc` is shown.
Json definitions_schema(const std::vector<const Definition*>& definitions);

/// Builds a map that takes only the given keys.
class KeyedSchema {
 public:
  void add(const Definition& definition, const Json& schema);
  /// Adds the keys to `schema`. Call it once.
  Json finish(Json schema);

 private:
  void add_key(std::string_view key, const Json& schema);

  Json properties_ = Json::object();
  std::vector<Json> retyped_keys_;
};

}  // namespace prefab::review
