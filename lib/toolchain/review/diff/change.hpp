// What a diff finds. All of it points into the two sides, which must outlive it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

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

/// An item that a list, or a set of flags, gained or lost.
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
  /// What a descendant has to override if it is not to be reached.
  const Value* written = nullptr;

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

struct Diff {
  const Project* before = nullptr;
  const Project* after = nullptr;
  bool has_causes = false;
  /// By prefab, and then by entity in pre-order.
  std::vector<Change> changes;
  /// The new form of each prefab that both sides have.
  std::vector<const ResolvedPrefab*> compared;

  std::deque<Delta> deltas;
  std::deque<Rebase> rebases;

  const Project& side_of(const Cause& cause) const { return cause.is_old ? *before : *after; }
};

}  // namespace prefab::review
