#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <prefab/event/detail/dispatcher.hpp>
#include <prefab/world/detail/archetypes.hpp>
#include <prefab/world/detail/changes.hpp>
#include <prefab/world/detail/entity_table.hpp>
#include <prefab/world/detail/origins.hpp>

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
  std::unique_ptr<Origins> origins;  ///< Null unless they are kept.
  mutable Changes::List queries_for_changes;

  void keep_origins() {
    origins = std::make_unique<Origins>(entities);
    events.channels.watch_destruction();
  }
  /// For the next instance that draws, and is given no seed.
  std::uint64_t next_seed = 0;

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

  /// An entity with these components. The caller must write their values to the `places`. `list`
  /// is a hash of their types in this order, under which the way to do it again is remembered.
  Entity create(TypeKey list, std::span<StoreView* const> stores, std::byte** places);
  /// The same, if the way is known and nobody listens; otherwise null.
  PREFAB_INLINE Entity create_again(TypeKey list, std::byte** places) {
    const Recipe* const recipe = recipe_by_list_.find(list);
    if (recipe == nullptr || is_listened_to() || recipe->archetype->spare_rows() == 0) return {};
    const std::size_t row = recipe->archetype->size;
    for (const Column* column : recipe->columns) *places++ = column->values + row * column->size;
    return create_in(*recipe->archetype);
  }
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
    if (events.channels.is_destruction_watched()) [[unlikely]] {
      prepare_destruction(root);
    }
    destroy_silently(root);
  }
  void destroy_silently(Entity root) noexcept;

  bool is_disabled(std::uint32_t index) const {
    return archetypes.disabled().column(entities.slots()[index].archetype) != nullptr;
  }
  bool is_enabled(Entity entity) const {
    return entities.is_alive(entity) && !is_disabled(entity.index);
  }
  /// If these two throw, some of the tree is left as it was.
  void set_enabled(Entity root, bool is_enabled);
  /// Enables or disables a tree as its parent now requires.
  void follow_parent(Entity root);
  /// Whether `follow_parent` would change anything.
  bool differs_from_parent(Entity entity) const {
    return archetypes.disabled().column_count != 0 && entities.is_alive(entity) &&
           is_disabled(entity.index) != must_be_disabled(entity.index);
  }

  /// These queue an event if anybody listens for it.
  void announce(TypeKey key, Entity entity, const std::byte* payload = nullptr,
                std::size_t size = 0);
  void announce_added(Entity entity, const Store& store);
  void announce_removed(Entity entity, const Store& store, const std::byte* last);

 private:
  struct Recipe {
    Archetype* archetype;
    std::vector<const Column*> columns;
  };

  /// The archetype has room.
  PREFAB_INLINE Entity create_in(Archetype& archetype) {
    const Entity entity = *entities.peek(1);
    entities.take(1);
    const std::uint32_t row = archetype.size++;
    entities.slots()[entity.index].place(archetype.id, row);
    archetype.entities[row] = entity;
    ++version;
    return entity;
  }
  void remember_recipe(TypeKey list, std::span<StoreView* const> stores, Archetype& archetype);
  /// The component's place, uninitialized if it is new.
  std::byte* insert(Entity entity, Store& store);
  bool must_be_disabled(std::uint32_t index) const;
  void announce_move(Entity entity, const Archetype& from, const Archetype& to);
  void prepare_destruction(Entity root);
  void announce_destruction(Entity root);

  KeyMap<const Recipe> recipe_by_list_;
  std::vector<std::unique_ptr<Recipe>> recipes_;
};

}  // namespace prefab::detail
