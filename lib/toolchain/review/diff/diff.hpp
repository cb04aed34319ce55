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

}  // namespace prefab::review
