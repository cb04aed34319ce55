#pragma once

#include <span>
#include <vector>

#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/diff/side.hpp>

namespace prefab::review {

/// Compares the types, and the resolved form of every prefab that is not abstract. What an error on
/// a side touches is skipped.
Diff compare_sides(const Side& before, const Side& after, Notation notation);
inline Diff compare_sides(const Sides& sides, Notation notation) {
  return compare_sides(sides.before, sides.after, notation);
}

/// What a merge does that neither branch did, as the parts of its diffs from the two parents that
/// the other parent does not account for. The sides are the merge base, the parents and the merge.
std::vector<Diff> compare_merge(std::span<const Side, 4> sides, Notation notation);

// In layer_diff.cpp:

/// The names of the layers that any side lists.
std::vector<std::string> layer_names(std::span<const SideInput> sides);
/// One layer of a side, or the side itself if it has none of that name.
SideInput layer_of(const SideInput& side, std::string_view name);
/// Takes out of a layer's diff what that of its project shows already.
void leave_to_project(Diff& layer, const Diff& project);

}  // namespace prefab::review
