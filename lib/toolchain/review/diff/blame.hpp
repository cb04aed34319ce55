// A resolved value knows the line that sets it, but that need not be the line that somebody edited.
// This compares the sides' YAML, prefab by prefab, to tell the two apart.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

class Blame {
 public:
  /// Finds nothing if a side has no sources. `rebases` keeps what causes point at.
  Blame(const Project& before, const Project& after, std::deque<Rebase>& rebases);

  bool is_edited_before(Location where) const;
  bool is_edited_after(Location where) const;

  /// The edit behind a difference between these two entities of the prefab `prefab`.
  Cause edit_behind(const Delta& delta, const Place& before, const Place& after,
                    const ResolvedPrefab& prefab);

  /// The edited constant or cell that a line used on either side, if there is one.
  std::optional<Cause> edited_operand(const Working* before, const Working* after) const;
  /// Makes that the delta's own line. Returns whether there is one.
  bool trace_to_operand(Delta& delta, const Working* before, const Working* after) const;

 private:
  void compare_patches();
  void compare_constants();
  bool compare_data(const Node& before, const Node& after);
  void compare_data_lists(const Node& before, const Node& after);
  void mark_data(const Node* before, const Node* after);
  bool compare(const Node& before, const Node& after);
  bool compare_maps(const Node& before, const Node& after);
  const Rebase* find_rebase(const EntitySyntax* before, const EntitySyntax& after);
  const Rebase* nearest_rebase(const Place& before, const Place& after,
                               const ResolvedPrefab& prefab);
  std::optional<Cause> loss_behind(const Delta& delta, const Rebase* rebase);

  const Project& before_;
  const Project& after_;
  std::deque<Rebase>& rebases_;
  std::vector<Location> old_edits_;  // Both are sorted.
  std::vector<Location> new_edits_;
  std::map<Location, Location> old_data_;  // The edits in constants, with what took their places.
  std::set<Location> new_data_;
  std::unordered_map<const ResolvedPrefab*, const ResolvedPrefab*> earlier_;  // By new prefab.
  /// The nearest changed `extends` at or above the body of each new prefab or child.
  std::unordered_map<const EntitySyntax*, const Rebase*> rebase_of_;
};

}  // namespace prefab::review
