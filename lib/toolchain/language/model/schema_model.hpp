// The schemas as they were written: a registry's types, plus positions, `doc`, `was` and defaults.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <toolchain/language/model/syntax_tree.hpp>

namespace prefab::toolchain {

struct Value;
struct TypeModel;

/// What every definition has.
struct Definition {
  std::string_view name;
  Location where;  ///< Of its name. Nowhere for what is built in.
  std::string_view doc;
  std::vector<Name> was;  ///< Oldest first.

  static Definition of(const Syntax& syntax) {
    return {
        syntax.name.text, syntax.name.where, syntax.doc, {syntax.was.begin(), syntax.was.end()}};
  }

  /// Whether it has this name, or once had.
  bool answers_to(std::string_view other) const {
    return other == name ||
           std::any_of(was.begin(), was.end(), [&](const Name& old) { return old.text == other; });
  }
};

/// A field, a vector's lane, a union's case or a parameter.
struct FieldModel : Definition {
  const TypeModel* type = nullptr;  ///< Null only for a union's case that has no fields.
  Range range;
  const Node* written_default = nullptr;
  /// Written or implied. Null for lanes and cases.
  mutable const Value* default_value = nullptr;
};

struct EnumeratorModel : Name {
  std::uint64_t value = 0;  ///< As `Enumerator::value`.
  std::vector<Name> was{};  ///< From its type's `renamed`.
};

/// Equal types are one object. A type that has an error has `Kind::opaque`, and takes any value.
/// The name of a container is its expression, spelt as `Type::name`.
struct TypeModel : Definition {
  Kind kind = Kind::opaque;
  Role role = Role::value;
  Storage storage = Storage::archetype;
  std::vector<FieldModel> fields;
  std::vector<EnumeratorModel> enumerators;
  const TypeModel* item = nullptr;  ///< As `Type::item`.
  std::uint32_t count = 0;          ///< As `Type::count`.
  /// The index of each field, case or enumerator, by name and by old name.
  std::unordered_map<std::string_view, std::uint32_t> members;
  /// The index of each enumerator, by its value.
  std::unordered_map<std::uint64_t, std::uint32_t> by_value;
  bool is_incomplete = false;  ///< An error has cost it members.

  /// Whether it is a container whose items all instances share, or one that has them inline.
  bool is_shared() const { return kind == Kind::list || kind == Kind::map; }
  bool is_inline_container() const { return kind == Kind::array || kind == Kind::inline_list; }

  /// What the type is or holds inline. These are worked out on first use.
  struct Shape {
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
    std::uint32_t depth = 0;
    bool has_entity = false;
    bool has_range = false;
    bool varies = false;  ///< A list, a map or a union.
  };
  mutable Shape shape;
  mutable const Value* default_value = nullptr;  ///< Set for every struct, component and event.
};

struct SchemaModel {
  /// The types that the project defines, sorted by name.
  std::vector<const TypeModel*> definitions;
  /// Those, the built-in types and the containers in use, by name and by old name.
  std::map<std::string_view, const TypeModel*> by_name;
  std::deque<TypeModel> storage;

  const TypeModel* find(std::string_view name) const {
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
  }
};

}  // namespace prefab::toolchain
