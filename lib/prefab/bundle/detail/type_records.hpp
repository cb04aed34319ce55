// A bundle's own table of types: making it, and holding it to a game's types.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <prefab/bundle/detail/metadata.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>

namespace prefab::detail {

/// Every named type that these types are or hold, sorted by name.
std::vector<TypeRecord> describe_types(std::span<const Type* const> used);

Schema schema_from(std::span<const TypeRecord> records);

/// The game's type for each of a bundle's references.
class TypeMap {
 public:
  /// Refuses the bundle unless each type in it has the layout and the meaning of the game's.
  TypeMap(const Registry& registry, const LoadedMetadata& metadata, Budget& budget);

  const Type& operator[](std::uint32_t reference) const {
    require_sound(reference < types_.size(), "a type reference is past the end of their table");
    return *types_[reference];
  }

  /// Whether some field has another range than it had, so that a good value may now be a bad one.
  bool ranges_differ() const { return ranges_differ_; }

 private:
  std::vector<const Type*> types_;
  bool ranges_differ_ = false;
};

}  // namespace prefab::detail
