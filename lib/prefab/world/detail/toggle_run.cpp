#include <prefab/world/detail/toggle_run.hpp>

#include <algorithm>

namespace prefab::detail {
namespace {

/// Small enough that the commands and slots of a block are still in the cache when it moves.
constexpr std::uint32_t longest_block = 256;

}  // namespace

const Command* run_toggles(Structure& structure, const Command* command, const Command* end,
                           std::size_t& skipped) {
  const Operation operation = command[1].operation;
  const Type* const type = command[1].type;
  const auto continues = [&](const Command* next) {
    return starts_toggle(next, end) && next[1].operation == operation && next[1].type == type;
  };
  const bool is_add = operation == Operation::add;
  Store& store = structure.archetypes.store(*type);
  const std::size_t size = store.size;

  while (continues(command)) {
    const Entity entity = command->entity;
    if (!structure.entities.is_alive(entity)) {
      ++skipped;
      command += 2;
      continue;
    }
    const Slot slot = structure.entities.slots()[entity.index];
    if (store.is_gapped || slot.archetype == unplaced_archetype ||
        is_add == (store.column(slot.archetype) != nullptr)) {
      is_add ? structure.add(entity, store, command[1].data) : structure.remove(entity, store);
      command += 2;
      continue;
    }
    Archetype& from = structure.archetypes[slot.archetype];
    Archetype& to = structure.archetypes[structure.archetypes.toggle(from.id, store)];
    const std::uint32_t most = std::min(longest_block, from.size - slot.row);
    const Entity* const neighbours = from.entities + slot.row;
    std::uint32_t count = 1;
    for (const Command* next = command + 2; count < most && continues(next) && next->entity == neighbours[count]; next += 2) {
      ++count;
    }
    const std::size_t first_row = to.size;
    structure.move_rows(from, slot.row, count, to);
    if (is_add) {
      std::byte* const values = store.column(to.id) + first_row * size;
      for (std::size_t row = 0; row < count; ++row) copy_bytes(values + row * size, command[2 * row + 1].data, size);
    }
    command += std::size_t{2} * count;
  }
  return command;
}

}  // namespace prefab::detail
