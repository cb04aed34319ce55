#pragma once

#include <functional>
#include <vector>

#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/diff/likeness.hpp>
#include <toolchain/review/diff/side.hpp>

namespace prefab::review {

/// How the types for which `is_sound` holds have changed. A bundle has only the types that it uses,
/// so one that it lacks counts as neither added nor removed.
std::vector<TypeChange> compare_types(const Side& before, const Side& after, Judge& judge,
                                      const std::function<bool(const TypeModel&)>& is_sound);

}  // namespace prefab::review
