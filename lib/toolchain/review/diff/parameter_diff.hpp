#pragma once

#include <vector>

#include <toolchain/review/diff/value_diff.hpp>

namespace prefab::review {

/// Compares the parameters that a spawn can set, between the two roots of one prefab: their names,
/// types, ranges and defaults. `judge` then follows their renames, and no other prefab's.
std::vector<Delta> compare_parameters(const Place& before, const Place& after, Judge& judge,
                                      ValueDiffer& values, Notation notation);

}  // namespace prefab::review
