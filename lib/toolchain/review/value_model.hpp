#pragma once

#include <cstddef>
#include <functional>
#include <unordered_map>
#include <utility>

#include <toolchain/review/model.hpp>

namespace prefab::review {

/// Turns a registry's types, and bytes laid out by them, back into the compiler's models. These
/// have no positions, and point at the registry's text.
class ValueModeller {
 public:
  /// Gives the value that stands in for some inline bytes, or null to have them read as they are.
  using Substitute = std::function<const Value*(const Type&, const std::byte*)>;

  ValueModeller(toolchain::SchemaModel& schema, Arena& arena) : schema_(schema), arena_(arena) {}

  const TypeModel& model_of(const Type& type);
  /// An entity that has no substitute is null.
  const Value* value_of(const Type& type, const std::byte* bytes,
                        const Substitute& substitute = {});

 private:
  const Value* shared_value_of(const Type& type, const std::byte* bytes);
  Value read(const Type& type, const std::byte* bytes, const Substitute& substitute);
  void read_parts(const Type& type, const std::byte* bytes, const Substitute& substitute,
                  Value& value);
  void read_shared_items(const Type& type, const std::byte* bytes, Value& value);

  toolchain::SchemaModel& schema_;
  Arena& arena_;
  std::unordered_map<const Type*, const TypeModel*> models_;
  std::unordered_map<std::pair<const Type*, const std::byte*>, const Value*, PairHash> shared_;
};

}  // namespace prefab::review
