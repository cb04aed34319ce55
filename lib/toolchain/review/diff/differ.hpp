// Walks the prefabs of two sides in step. diff.cpp pairs the prefabs and describes what is new, and
// entity_diff.cpp compares the parts of an entity that both sides have.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <toolchain/review/diff/value_diff.hpp>

namespace prefab::review {

using Prefabs = std::vector<const ResolvedPrefab*>;

class Differ {
 public:
  /// `contents` finds what is in an addition, by comparing it with its bases. It has none itself.
  Differ(Diff& diff, Notation notation, Differ* contents);

  Judge& judge() { return judge_; }

  void compare(const Prefabs& before, const Prefabs& after);

 private:
  /// One entity, on both sides.
  struct Places {
    const Place& before;
    const Place& after;
  };

  /// A child that only one side has.
  struct Loose {
    Trail trail;
    Delta* delta;
  };

  bool is_within_one_side() const { return &contents_ == this; }

  Delta* keep(Delta delta) { return &diff_.deltas.emplace_back(std::move(delta)); }

  /// A prefab or a child that a loop or an `if` adds or drops is laid to the constant that decides.
  Delta traced(Delta delta, const EntitySyntax* entity) const;
  void add_prefab(Delta delta);
  void add(const Delta* delta, const Places& at);
  void add(Delta delta, const Places& at) { add(keep(std::move(delta)), at); }

  void compare_values(const Value& before, const Value& after, Delta head, const Places& at);

  /// The changes that `find` adds, apart from all others.
  template <class Find>
  std::vector<Change> changes_of(const Find& find) {
    std::vector<Change> outer = std::exchange(changes_, {});
    find();
    return std::exchange(changes_, std::move(outer));
  }

  const Addition* describe(const ResolvedPrefab& prefab);
  const Addition* describe(const Place& child, const ResolvedPrefab& prefab);
  /// Nothing else would show what these bring into an addition.
  void describe_new_bases();
  void compare_prefabs(const ResolvedPrefab& before, const ResolvedPrefab& after);
  void compare_roots(const ResolvedEntity& before, const ResolvedEntity& after);
  /// Tells each added child as an edit of a removed one that is mostly the same, or else by itself.
  void compare_loose_children();

  // In entity_diff.cpp:
  /// The value of a whole component or event is for a person only.
  std::string outline(const Value& value, const Place& place) const;
  /// Those that a spawn can set. `judge_` then follows their renames, and no other prefab's.
  void compare_parameters(const Places& at);
  void compare_declarations(const FieldModel& was, const FieldModel& is, const Places& at);
  void compare_entities(const Places& at);
  void compare_components(const Places& at);
  /// Equal events are paired first, and then what is left of each type.
  Alignment align_events(const Places& at) const;
  void compare_events(const Places& at);
  void compare_children(const Places& at);

  Diff& diff_;
  Notation notation_;
  Differ& contents_;
  Judge judge_;
  Blame blame_;
  ValueDiffer values_;
  const ResolvedPrefab* prefab_ = nullptr;  // The new form of the one at hand.
  std::vector<Change> changes_;
  std::vector<Loose> removed_;  // Both are of the prefab at hand.
  std::vector<Loose> added_;
  std::unordered_map<const ResolvedEntity*, const Addition*> described_;
  std::vector<const ResolvedPrefab*> bases_;  // Of what has been described.
  std::unordered_set<std::pair<const ResolvedEntity*, const ResolvedEntity*>, PairHash>
      equal_entities_;
};

}  // namespace prefab::review
