#pragma once

#include <prefab/review/detail/diff/change.hpp>
#include <prefab/review/detail/diff/side.hpp>
#include <prefab/review/detail/value_text.hpp>

namespace prefab::review::detail {

/// Compares the resolved form of every prefab that is not abstract. Both sides must have loaded.
Diff compare_sides(const Sides& sides, Notation notation);

}  // namespace prefab::review::detail
