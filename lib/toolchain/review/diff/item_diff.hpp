// Tells a person which items a list, or a set of flags, has gained, lost or had edited.
#pragma once

#include <optional>
#include <utility>

#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/diff/likeness.hpp>

namespace prefab::review {

/// Fills in `delta.items`. Returns the first item that was removed and the first that was added, if
/// one was added; with none removed, the added one twice.
std::optional<std::pair<Bound, Bound>> list_items(Judge& judge, const Bound& before,
                                                  const Bound& after, Delta& delta);

/// Fills in `delta.items`.
void list_flags(const Value& before, const Value& after, Delta& delta);

}  // namespace prefab::review
