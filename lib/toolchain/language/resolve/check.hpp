#pragma once

#include <set>
#include <utility>

#include <toolchain/language/model/computation.hpp>
#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Checks what is known only once all edits are applied: that each entity path has its target, and
/// that each argument and formula fits the fields that it ends up in. Each mistake is reported
/// once, for the first prefab that has it, so check bases first.
class PrefabChecker {
 public:
  explicit PrefabChecker(Context& context) : context_(context) {}

  /// Looks at no less than what was set in or after the edition `since`.
  void check(const ResolvedPrefab& prefab, Edition since);

 private:
  void check_entity(const Place& place);
  void check_value(const Value& value, const Place& place, const Ranged* ranges);
  void check_argument(const Bound& argument, const Ranged* ranges, const Value& use);
  void check_formula(const Value& formula, const Place& place);
  void check_path(const Value& path, const Place& place);
  void warn_of_fixed(const ResolvedParameter& parameter);
  bool is_new(Location first, Location second) { return reported_.emplace(first, second).second; }

  Context& context_;
  const ResolvedPrefab* prefab_ = nullptr;
  Edition since_ = 0;
  std::set<std::pair<Location, Location>> reported_;
};

}  // namespace prefab::toolchain
