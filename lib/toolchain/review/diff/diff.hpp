#pragma once

#include <toolchain/language/print.hpp>
#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/diff/side.hpp>

namespace prefab::review {

/// Compares the resolved form of every prefab that is not abstract. Both sides must have loaded.
Diff compare_sides(const Sides& sides, Notation notation);

}  // namespace prefab::review
