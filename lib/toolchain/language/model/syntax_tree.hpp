// What the files declare, as a typed tree. read/grammar.hpp lowers documents to it, so that nothing
// later looks a key up by its spelling. Values stay YAML nodes: only their types can read them.
//
//   prefabs:
//     Gate:                        a DefinitionSyntax, and the PrefabSyntax that it owns
//       params: {open: bool}       a FieldSyntax
//       children:
//         left: {extends: Guard}   an EntitySyntax, with one name in `bases`
//
// What had a mistake is left out, and has been reported. It all lies in the project's arena.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <prefab/schema/type.hpp>
#include <toolchain/syntax/node.hpp>

namespace prefab::toolchain {

struct Definition;
struct Round;
struct Working;

struct Name {
  std::string_view text;
  Location where;
};

inline Name name_of(const Node& node) { return {node.text(), node.where}; }

enum class Section : std::uint8_t {
  enums,
  flags,
  structs,
  unions,
  components,
  events,
  constants,
  prefabs
};

/// One entry of a file's section: the owner of all that is written in it.
struct DefinitionSyntax {
  Section section;
  Name name;
  const Node* body;
  /// Null if another definition has its name, or hides it. For a loop, the first that it makes.
  /// For a patch, its target.
  const Definition* definition = nullptr;
  bool is_patch = false;

  bool is_type() const { return section <= Section::events; }
};

/// What every node of the tree has.
struct Syntax {
  const DefinitionSyntax* owner = nullptr;
  Name name;
  std::string_view doc;
  std::span<const Name> was;
};

/// A field or a parameter. Each node is null where it is not written.
struct FieldSyntax : Syntax {
  const Node* type = nullptr;  ///< A scalar.
  const Node* capacity = nullptr;
  const Node* size = nullptr;
  const Node* default_value = nullptr;
  const Node* min = nullptr;
  const Node* max = nullptr;
};

/// An enum's value with any number, a flag, or a union's case with its struct.
struct MemberSyntax : Syntax {
  const Node* value = nullptr;
};

/// An entry of `renamed`.
struct Renaming {
  Name old_name;
  Name new_name;
};

struct TypeSyntax : Syntax {
  std::span<const FieldSyntax> fields;
  std::span<const MemberSyntax> members;
  std::span<const Renaming> renamed;
  const Node* integer = nullptr;  ///< The `type` of an enum or of flags.
  Storage storage = Storage::archetype;
  bool is_incomplete = false;  ///< A mistake has cost it fields or members.
};

/// Parts of an entity that an error has left incomplete, so that their absence proves nothing.
enum Unsure : std::uint8_t {
  unsure_components = 1U << 0U,
  unsure_children = 1U << 1U,
  unsure_parameters = 1U << 2U,
  unsure_events = 1U << 3U,
  unsure_of_all = 0xF,
};

struct Removals {
  std::span<const Name> components;
  std::span<const Name> events;
  std::span<const Name> children;
};

/// A prefab's root, a child, or an entry of `override`, whose name is a path.
struct EntitySyntax : Syntax {
  const Node* body = nullptr;  ///< For comparing two versions as they are written.
  Location extends;            ///< Of its value. Nowhere if there is none.
  std::span<const Name> bases;
  std::span<const Entry> arguments;  ///< Those under `with`.
  const Removals* removals = nullptr;
  std::span<const Entry> components;
  std::span<const EntitySyntax> overrides;
  std::span<const EntitySyntax> children;
  std::span<const Entry> events;
  std::uint8_t unsure = 0;

  // read/loops.hpp turns an entity that has these into a copy for each round,
  std::span<const Entry> loop;  ///< The variables under `for`.
  const Node* condition = nullptr;
  bool is_template = false;  ///< It, or one below it, has those, or a `$` in a name.
  bool has_broken_loop = false;
  // which has its names filled in, and these.
  const Round* round = nullptr;
  const Working* working = nullptr;  ///< What decided that it is there, its name and its bases.
};

struct ConstantSyntax : Syntax {
  const Node* value = nullptr;
  const Node* table = nullptr;  ///< The file after `$csv`, if it is one.
};

struct PrefabSyntax : EntitySyntax {
  std::span<const FieldSyntax> parameters;
  const Node* abstract = nullptr;
  const Node* optional = nullptr;  ///< Of a patch.
};

}  // namespace prefab::toolchain
