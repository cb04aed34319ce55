// What a diff finds. All of it points into the two sides, which must outlive it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <algorithm>
#include <toolchain/review/model.hpp>

namespace prefab::review {

enum class ChangeKind : std::uint8_t { added, removed, changed, moved };
enum class Subject : std::uint8_t { prefab, child, component, event, parameter };
/// What `before` and `after` are. A move's are indices among siblings.
enum class Aspect : std::uint8_t { value, name, type, range };

/// An `extends` that names other bases than it did.
struct Rebase {
  Location where;
  std::string before;
  std::string after;
};

/// A line of one side. It is nowhere if a side is a bundle.
struct Cause {
  Location where;
  bool is_old = false;
  const Rebase* rebase = nullptr;
};

struct Addition;

/// An item that a list, or a set of flags, gained or lost. If it is `changed`, the text goes on
/// from the list's name, as in `[2].count: 1 -> 5`.
struct ItemChange {
  ChangeKind kind;
  std::string text;
};

/// One difference, apart from the prefabs and entities in which it shows.
struct Delta {
  Subject subject = Subject::prefab;
  std::string_view name;  ///< Of the subject.
  std::vector<std::string_view> field;
  ChangeKind kind = ChangeKind::changed;
  Aspect aspect = Aspect::value;
  /// In the diff's notation, except for names and types. Empty where a side has none.
  std::string before;
  std::string after;
  std::vector<ItemChange> items;  ///< For a person to read, whatever the notation.
  /// The line that sets, adds or removes it on each side, if one does.
  Location old_line;
  Location new_line;
  /// Those lines are the edit itself, so no other needs to be looked for.
  bool is_direct = false;
  bool was_default = false;  ///< No prefab wrote the old value.
  /// What a descendant has to override if it is not to be reached.
  const Value* written = nullptr;
  std::string offset;                  ///< How far a vector or a child has moved, for a person.
  const Addition* addition = nullptr;  ///< For a prefab or a child that is added.

  Cause cause() const { return new_line ? Cause{new_line} : Cause{old_line, true}; }
};

struct Change {
  std::string_view prefab;
  std::string path;  ///< Of the entity; empty for a whole prefab and for its parameters.
  const Delta* delta;
  /// The line that the author touched. It is not the delta's own if an override was deleted, or if
  /// other bases now bring in another value.
  Cause edit;
};

/// What is in a new prefab or child.
struct Addition {
  std::string path;  ///< Where the paths of the changes below start; empty for a prefab.
  std::vector<const ResolvedPrefab*> bases;
  /// The old path of a removed child that is mostly the same.
  std::string resembles;
  /// How it differs from that child. With none, and only for a person, from its bases.
  std::vector<Change> changes;
};

/// What a change of a type means for the bundles and saves that were made before it.
enum class Migration : std::uint8_t { none, migrates, may_fail };
inline constexpr std::array<std::string_view, 3> migration_names{"none", "migrates", "may_fail"};

struct TypeChange {
  std::string_view type;
  std::string_view member;  ///< A field, a value or a case. Empty for the whole type.
  ChangeKind kind = ChangeKind::changed;
  std::string_view aspect;  ///< What `before` and `after` are: "name", "type", "range", ...
  std::string before;       ///< As the language writes them.
  std::string after;
  Migration effect = Migration::none;
  Cause cause;
};

/// It can be moved, but a copy would point into the original.
struct Diff {
  const Project* before = nullptr;
  const Project* after = nullptr;
  bool has_causes = false;
  std::string layer;  ///< Its name, if the sides are one of a project's layers.
  /// By prefab, and then by entity in pre-order.
  std::vector<Change> changes;
  /// For a merge, those that are not among them because a branch accounts for them.
  std::vector<Change> expected;
  /// The new form of each prefab that both sides have.
  std::vector<const ResolvedPrefab*> compared;
  std::vector<TypeChange> types;  ///< The removed ones first, and then by name.
  /// The prefabs that have errors on a side, sorted.
  std::vector<std::string_view> skipped;
  /// The abstract prefabs that are new, and that something added extends. Only for a person.
  std::vector<const Delta*> new_bases;

  std::deque<Delta> deltas;
  std::deque<Addition> additions;
  std::deque<Rebase> rebases;
  std::unique_ptr<char> no_copy;  ///< So that a vector of them moves them.

  const Project& side_of(const Cause& cause) const { return cause.is_old ? *before : *after; }
  /// Whether the old side has it under none of its names.
  bool is_new_prefab(const Definition& prefab) const {
    const auto was_there = [&](const Name& name) {
      return before->find_prefab(name.text) != nullptr;
    };
    return !was_there({prefab.name}) &&
           std::none_of(prefab.was.begin(), prefab.was.end(), was_there);
  }
};

}  // namespace prefab::review
