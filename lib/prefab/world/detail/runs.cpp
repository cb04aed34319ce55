#include <prefab/world/detail/runs.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace prefab::detail {
namespace {

/// Small enough that the commands and slots of a block are still in the cache when it moves.
constexpr std::uint32_t longest_block = 256;
constexpr std::size_t most_adds = 16;

/// Moves the entity of the toggle at `bind`, along with those of the next toggles if they are in
/// the next rows. Returns how many it moved.
template <class Continues>
std::size_t move_block(Structure& structure, Store& store, const Command* bind,
                       const Continues& continues) {
  const Slot slot = structure.entities.slots()[bind->entity.index];
  Archetype& from = structure.archetypes[slot.archetype];
  Archetype& to = structure.archetypes[structure.archetypes.toggle(from.id, store)];
  const std::size_t most = std::min(longest_block, from.size - slot.row);
  const Entity* const neighbours = from.entities + slot.row;
  std::size_t count = 1;
  while (count < most && continues(bind + 2 * count) && bind[2 * count].entity == neighbours[count])
    ++count;

  const std::size_t first_row = to.size;
  structure.move_rows(from, slot.row, static_cast<std::uint32_t>(count), to);
  if (std::byte* const values = store.column(to.id)) {
    const std::size_t size = store.size;
    for (std::size_t row = 0; row < count; ++row) {
      copy_bytes(values + (first_row + row) * size, bind[2 * row + 1].data, size);
    }
  }
  return count;
}

/// The bind after a bind and its `adds` commands, past any reserve; or null if something else is.
const Command* next_bind(const Command* bind, std::size_t adds, const Command* end) {
  if (static_cast<std::size_t>(end - bind) <= adds + 2) return nullptr;
  const Command* next = bind + adds + 1;
  if (next->operation == Operation::reserve) ++next;
  return next->operation == Operation::bind ? next : nullptr;
}

}  // namespace

const Command* run_toggles(Structure& structure, const Command* bind, const Command* end,
                           std::size_t& skipped) {
  if (end - bind <= 2) return bind;
  const Operation operation = bind[1].operation;
  const Type* const type = bind[1].type;
  if (operation != Operation::add && operation != Operation::remove) return bind;
  const auto continues = [&](const Command* next) {
    return end - next > 2 && next[2].operation == Operation::bind &&
           next[1].operation == operation && next[1].type == type && !is_relative(next->entity);
  };
  const bool is_add = operation == Operation::add;
  Store& store = structure.archetypes.store(*type);

  while (continues(bind)) {
    const Entity entity = bind->entity;
    std::size_t done = 1;
    if (!structure.entities.is_alive(entity)) {
      ++skipped;
    } else if (!store.is_gapped && !structure.entities.is_unplaced(entity) &&
               is_add == (structure.find(entity, store) == nullptr)) {
      done = move_block(structure, store, bind, continues);
    } else if (is_add) {
      structure.add(entity, store, bind[1].data);
    } else {
      structure.remove(entity, store);
    }
    bind += 2 * done;
  }
  return bind;
}

const Command* run_creations(Structure& structure, const Command* bind, const Command* end,
                             const Entity* table) {
  std::array<Store*, most_adds> found;
  std::size_t adds = 0;
  for (const Command* add = bind + 1; add != end && add->operation == Operation::add; ++add) {
    if (adds == most_adds || add->type->storage == Storage::gapped) return bind;
    found[adds++] = &structure.archetypes.store(*add->type);
  }
  const std::span<Store* const> stores(found.data(), adds);
  const auto continues = [&](const Command* command) {
    if (!is_relative(command->entity) ||
        !structure.entities.is_unplaced(table[command->entity.index]))
      return false;
    for (const Store* store : stores) {
      ++command;
      if (command->operation != Operation::add || command->type != store->type) return false;
    }
    return true;
  };

  const Command* next = next_bind(bind, adds, end);
  if (adds == 0 || next == nullptr || !continues(bind)) return bind;
  std::uint32_t target = empty_archetype;
  for (Store* store : stores) {
    if (store->column(target) == nullptr) target = structure.archetypes.toggle(target, *store);
  }
  Archetype& archetype = structure.archetypes[target];
  Slot* const slots = structure.entities.slots();
  ++structure.version;
  do {
    archetype.reserve_more(1);
    const Entity entity = table[bind->entity.index];
    const std::uint32_t row = archetype.size++;
    archetype.entities[row] = entity;
    slots[entity.index] = {entity.generation, target, row};
    for (const Store* store : stores) {
      copy_bytes(store->columns[target] + std::size_t{row} * store->size, (++bind)->data,
                 store->size);
    }
    bind = std::exchange(next, next_bind(next, adds, end));
  } while (next != nullptr && continues(bind));
  return bind;
}

}  // namespace prefab::detail
