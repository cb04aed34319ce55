#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <prefab/core/detail/type_key.hpp>
#include <prefab/schema/range.hpp>

namespace prefab {

/// These numbers are written into bundles: add only at the end.
enum class Kind : std::uint8_t {
  // clang-format off
  boolean, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64,
  vec2, vec3, vec4, quat, color,
  // clang-format on
  string,
  asset,
  prefab,
  entity,
  enumeration,
  flags,
  structure,    ///< Also every component and event that has a schema.
  variant,      ///< A union: a u32 tag (0 is null, 1 the first case), then that case's fields.
  array,        ///< `count` items.
  inline_list,  ///< A u32 size, then room for `count` items.
  list,
  map,
  opaque,  ///< A C++ type with no schema.
};

enum class Role : std::uint8_t { value, component, event };

/// Where a world keeps a component: in its archetype's columns, or apart, by entity index.
enum class Storage : std::uint8_t { archetype, gapped };

struct Type;

namespace detail {
/// A name that a type once had, or with `member` one that this field, case or value of it had.
struct OldName {
  std::string name;
  std::string member;
};
}  // namespace detail

struct Field {
  std::string name;
  const Type* type = nullptr;  ///< Null only for a union's case that has no fields.
  std::uint32_t offset = 0;
  Range range;
};

struct Enumerator {
  std::string name;
  /// The stored integer, sign-extended if its type is signed. For flags, the mask of one bit.
  std::uint64_t value = 0;
};

/// Describes one type. A registry owns it and never changes it; equal types are one object.
struct Type {
  Kind kind = Kind::opaque;
  Role role = Role::value;
  Storage storage = Storage::archetype;
  /// As `sizeof`, except that a component or an event with no fields has size 0.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  /// `Health`, `i32`, `list<Drop>`, `list<entity,4>`, `array<Link,2>` or `map<i32>`.
  std::string name;
  /// A struct's fields, a union's cases, or the lanes of a vector, quaternion or colour.
  std::vector<Field> fields;
  std::vector<Enumerator> enumerators;
  /// What a list, array or map holds, or the integer type that stores an enum or flags.
  const Type* item = nullptr;
  /// An array's size, or an inline list's capacity.
  std::uint32_t count = 0;

  /// The registry's own bookkeeping, which may change in any release.
  struct Internal {
    std::uint32_t id = 0;  ///< Dense, from 0, within the registry.
    std::uint32_t traits = 0;
    std::uint32_t depth = 0;
    detail::TypeKey key = 0;
    std::vector<std::byte> default_value;    ///< Only where a C++ type is bound.
    std::vector<std::uint32_t> by_value;     ///< An enum's enumerators, as indices in that order.
    std::vector<detail::OldName> old_names;  ///< Oldest first.
  } detail;
};

}  // namespace prefab
