// What a `Schema` holds: types by name, before a registry has checked them and laid them out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/schema/type.hpp>

namespace prefab {
class Registry;
}

namespace prefab::detail {

inline constexpr std::uint32_t max_type_size = 64 * 1024;
/// How deep types may lie inline in one another, and lists in a type expression.
inline constexpr std::uint32_t max_type_depth = 64;

struct FieldSpec {
  std::string name;
  /// A type expression, spelt as `Type::name`. Empty for a union's case that has no fields.
  std::string type;
  Range range;
};

struct TypeSpec {
  std::string name;
  Kind kind = Kind::structure;  ///< Or enumeration, flags, variant or opaque.
  Role role = Role::value;
  Storage storage = Storage::archetype;
  std::vector<FieldSpec> fields;
  std::string integer;  ///< What stores an enum or flags, such as `u8`.
  std::vector<Enumerator> enumerators;
  /// Each writes over the type's default value, in turn.
  std::vector<std::function<void(const Registry&, std::byte*)>> defaults;
  std::vector<OldName> old_names;
};

struct CppMember {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// A type expression in which `#<key>` stands for a C++ type that is not built in, and
  /// `#<key>|vec3` for one that counts as `vec3` unless the schema has it.
  std::string type;
};

/// Says that a C++ type has the layout of the type called `name`.
struct Binding {
  std::string name;
  std::string_view cpp_name;
  TypeKey key = 0;
  std::uint32_t size = 0;  ///< Zero for an empty class.
  std::uint32_t alignment = 1;
  std::vector<CppMember> members;  ///< One for each field of a struct.
  bool is_generated = false;       ///< It needs no `members`: its header asserts their places.
};

struct SchemaSpec {
  std::vector<TypeSpec> types;
  std::vector<Binding> bindings;
};

}  // namespace prefab::detail
