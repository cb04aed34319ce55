#pragma once

#include <cstddef>

#include <prefab/command/detail/loops.hpp>
#include <prefab/world/detail/fold.hpp>

namespace prefab::detail {

/// Applies a recorded loop, with the same result as its commands. New entities, and those that lie
/// in neighbouring rows, change archetype as a block. `table` holds the real handles of the
/// buffer's relative entities. Returns how many commands it skipped.
std::size_t run_loop(Structure& structure, Fold& fold, const Loop& loop, const std::byte* rows,
                     const Entity* table);

}  // namespace prefab::detail
