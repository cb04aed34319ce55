#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/event/detail/dispatcher.hpp>
#include <prefab/world/detail/archetypes.hpp>
#include <prefab/world/detail/entity_table.hpp>

namespace prefab::detail {

/// A world's entities and components, and the changes that keep the two in step. Each change
/// raises its lifecycle events, and does nothing at all if it throws. Entities must be alive.
class Structure {
 public:
  Structure(const Registry& registry, Dispatcher& dispatcher)
      : archetypes(registry), events(dispatcher) {}

  EntityTable entities;
  Archetypes archetypes;
  Dispatcher& events;
  /// Goes up with each change, so that a query can tell if one happened under it.
  std::uint64_t version = 0;

  std::byte* find(Entity entity, const Store& store) const {
    const Slot* slot = entities.find(entity);
    if (slot == nullptr || slot->archetype == dead_archetype) return nullptr;
    return store.find(entity.index, *slot);
  }

  bool is_listened_to() const { return events.channels.any_lifecycle_listener(); }

  /// Changes nothing if it throws. The columns may move.
  void reserve_rows(Archetype& archetype, std::size_t more) {
    if (more > archetype.spare_rows()) [[unlikely]] {
      archetypes.grow(archetype, more, version);
    }
  }

  /// An entity with these components, whose values the caller must write.
  Entity create(std::span<StoreView* const> stores = {});
  void add(Entity entity, Store& store, const std::byte* value);
  void remove(Entity entity, Store& store);

  /// Moves an entity to another archetype, leaving the components that it gains uninitialized.
  PREFAB_INLINE void move(Entity entity, std::uint32_t target) {
    Slot& slot = entities.slots()[entity.index];
    Archetype& from = archetypes[slot.archetype];
    Archetype& to = archetypes[target];
    reserve_rows(to, 1);
    if (is_listened_to()) [[unlikely]] {
      announce_move(entity, from, to);
    }
    const std::uint32_t row = to.size++;
    to.entities[row] = entity;
    if (from.id != unplaced_archetype) {
      for (const Column& column : from.columns) {
        std::byte* values = column.store->column(target);
        if (values == nullptr) continue;
        copy_bytes(values + row * column.size, column.values + slot.row * column.size, column.size);
      }
      from.remove_row(slot.row, entities.slots());
    }
    slot.place(target, row);
    ++version;
  }

  /// The same for neighbouring rows, with no events.
  void move_rows(Archetype& from, std::uint32_t first, std::uint32_t count, Archetype& to);

  /// Destroys an entity and all below it.
  void destroy(Entity root) {
    if (is_listened_to()) [[unlikely]] {
      announce_destruction(root);
    }
    destroy_silently(root);
  }
  void destroy_silently(Entity root) noexcept;

  /// These queue an event if anybody listens for it.
  void announce(TypeKey key, Entity entity, const std::byte* payload = nullptr,
                std::size_t size = 0);
  void announce_added(Entity entity, const Store& store);
  void announce_removed(Entity entity, const Store& store, const std::byte* last);

 private:
  Entity create_in(Archetype& archetype);
  Entity create_step_by_step(std::span<StoreView* const> stores);
  /// The component's place, uninitialized if it is new.
  std::byte* insert(Entity entity, Store& store);
  void announce_move(Entity entity, const Archetype& from, const Archetype& to);
  void announce_destruction(Entity root);
};

}  // namespace prefab::detail
