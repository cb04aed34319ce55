#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// Each removed prefab that has just the values of one added prefab, with that one: most likely a
/// rename that lacks its `was`. Sorted by the old name.
std::vector<std::pair<std::string_view, std::string_view>> find_lookalikes(const Diff& diff);

}  // namespace prefab::review
