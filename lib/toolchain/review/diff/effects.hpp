#pragma once

#include <string_view>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// One difference, and every entity that shows it.
struct Effect {
  std::vector<const Change*> changes;  ///< By prefab.
  /// The change that is nearest to the cause: the one with the shortest path.
  const Change* nearest = nullptr;
  /// The changes have one new value, but not one old value.
  bool was_mixed = false;
  /// The changes have only their `Delta::offset` in common.
  bool is_shift = false;
  /// The nearest change of each edit that it stands for, which is one unless they are identical.
  std::vector<const Change*> origins;
  std::size_t reading = 0;  ///< Equal for effects that read the same.

  const Cause& edit() const { return nearest->edit; }
  std::vector<std::string_view> prefabs() const;
  /// That of the entity in which it was made. Empty if its edits are in different ones.
  std::string_view path() const;
};

/// All of a diff but its added and removed prefabs, in order of first appearance. Unless `all`
/// is set, many moves by one offset are one effect.
std::vector<Effect> find_effects(const Diff& diff, bool all);

}  // namespace prefab::review
