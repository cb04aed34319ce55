// A loop in a system records the same commands for one entity after another. Two such runs need no
// folding, and are much faster as a whole:
//
//   toggles     each real entity gains one component, or loses one; neighbouring rows move as a
//   block creations   each new entity gains the same components; the archetype is found once
//
// Neither raises lifecycle events, so nobody may be listening. Each takes the commands from a bind
// on for as long as the pattern holds, and returns the bind that it stopped at, which may be the
// same.
#pragma once

#include <cstddef>

#include <prefab/command/command.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

/// Dead entities add to `skipped`.
const Command* run_toggles(Structure& structure, const Command* bind, const Command* end,
                           std::size_t& skipped);

/// `table` holds the real handles of the buffer's relative entities.
const Command* run_creations(Structure& structure, const Command* bind, const Command* end,
                             const Entity* table);

}  // namespace prefab::detail
