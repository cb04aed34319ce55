// A system that goes through a query often records one change for every entity: add this, or
// remove that. Such a run needs no folding, and neighbouring rows can move as one block.
#pragma once

#include <cstddef>

#include <prefab/command/command.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

/// Whether `command` binds a real entity for just one add or remove, with no patches.
inline bool starts_toggle(const Command* command, const Command* end) {
  return end - command > 2 && command[2].operation == Operation::bind &&
         command[0].operation == Operation::bind && !is_relative(command[0].entity) &&
         (command[1].operation == Operation::add || command[1].operation == Operation::remove);
}

/// Runs the toggles from `command` on for as long as they make the same change, and returns the
/// bind after them. Nobody may be listening to lifecycle events. Dead entities add to `skipped`.
const Command* run_toggles(Structure& structure, const Command* command, const Command* end,
                           std::size_t& skipped);

}  // namespace prefab::detail
