#pragma once

#include <string_view>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// One difference with one cause, and every entity that shows it.
struct Effect {
  std::vector<const Change*> changes;  ///< By prefab.
  /// The change that is nearest to the cause: the one with the shortest path.
  const Change* nearest = nullptr;
  /// The changes have one new value, but not one old value.
  bool was_mixed = false;

  const Cause& edit() const { return nearest->edit; }
  std::vector<std::string_view> prefabs() const;
};

/// All of a diff but its added and removed prefabs, in order of first appearance.
std::vector<Effect> find_effects(const Diff& diff);

}  // namespace prefab::review
