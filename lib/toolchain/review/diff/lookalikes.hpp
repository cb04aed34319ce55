// Guesses at the renames and moves that no `was` declares.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/review/alignment.hpp>
#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// Adds all that lies at or below a place, as a text that is good only for comparing.
void spell_out(const Place& place, std::string& text);

/// Each removed prefab that has just the values of one added prefab, with that one: most likely a
/// rename that lacks its `was`. Sorted by the old name.
std::vector<std::pair<std::string_view, std::string_view>> find_lookalikes(const Diff& diff);

/// Pairs children that have more than half in common, counting each entity, component and written
/// field at or below them. The most alike come first.
Alignment pair_resembling(std::span<const Place* const> removed,
                          std::span<const Place* const> added);

}  // namespace prefab::review
