#include <prefab/world/detail/structure.hpp>

#include <algorithm>

#include <prefab/core/detail/failure.hpp>

namespace prefab::detail {
namespace {

/// Takes back the events that were queued in a scope, if an exception leaves it.
auto retract_on_failure(EventQueue& queue) {
  return OnFailure([&queue, size = queue.byte_size()] { queue.truncate(size); });
}

}  // namespace

Entity Structure::create(TypeKey list, std::span<StoreView* const> stores, std::byte** places) {
  // While anybody listens the components come one by one, as their events tell it.
  const bool is_at_once = !is_listened_to();
  std::uint32_t target = empty_archetype;
  for (StoreView* const store : stores) {
    if (!is_at_once || store->is_gapped || store->column(target) != nullptr) continue;
    target = archetypes.toggle(target, static_cast<Store&>(*store));
  }
  if (is_at_once) remember_recipe(list, stores, archetypes[target]);
  reserve_rows(archetypes[target], 1);

  const auto guard = retract_on_failure(events.this_frame);
  const Entity entity = create_in(archetypes[target]);
  const OnFailure undo([&] { destroy_silently(entity); });
  if (!is_at_once) announce(type_key<Created>, entity);
  for (StoreView* const store : stores) insert(entity, static_cast<Store&>(*store));
  for (StoreView* const store : stores) *places++ = find(entity, static_cast<Store&>(*store));
  return entity;
}

void Structure::remember_recipe(TypeKey list, std::span<StoreView* const> stores,
                                Archetype& archetype) {
  static constexpr Column for_a_tag{nullptr, 0, nullptr};
  if (recipe_by_list_.find(list) != nullptr ||
      std::any_of(stores.begin(), stores.end(),
                  [](StoreView* store) { return store->is_gapped; })) {
    return;
  }
  Recipe& recipe = *recipes_.emplace_back(std::make_unique<Recipe>(Recipe{&archetype, {}}));
  for (StoreView* const store : stores) {
    const auto column = std::find_if(archetype.columns.begin(), archetype.columns.end(),
                                     [&](const Column& one) { return one.store == store; });
    recipe.columns.push_back(column == archetype.columns.end() ? &for_a_tag : &*column);
  }
  recipe_by_list_.insert(list, &recipe);
}

void Structure::add(Entity entity, Store& store, const std::byte* value) {
  copy_bytes(insert(entity, store), value, store.size);
}

std::byte* Structure::insert(Entity entity, Store& store) {
  std::byte* place = find(entity, store);
  if (place == nullptr && store.is_gapped) {
    const auto guard = retract_on_failure(events.this_frame);
    announce_added(entity, store);
    place = archetypes.insert_gapped(store, entity.index);
    ++version;
  } else if (place == nullptr) {
    move(entity, archetypes.toggle(entities.slots()[entity.index].archetype, store));
    place = find(entity, store);
  }
  return place;
}

void Structure::remove(Entity entity, Store& store) {
  const std::byte* last = find(entity, store);
  if (last == nullptr) return;
  if (store.is_gapped) {
    announce_removed(entity, store, last);
    store.gapped.erase(entity.index);
    ++version;
  } else {
    move(entity, archetypes.toggle(entities.slots()[entity.index].archetype, store));
  }
}

void Structure::move_rows(Archetype& from, std::uint32_t first, std::uint32_t count,
                          Archetype& to) {
  reserve_rows(to, count);
  // The hole is filled from the end, in order, so that rows which were neighbours stay so.
  const std::uint32_t filled = std::min(count, from.size - first - count);
  const std::uint32_t tail = from.size - filled;
  for (const Column& column : from.columns) {
    std::byte* const hole = column.values + first * column.size;
    if (std::byte* values = column.store->column(to.id)) {
      copy_bytes(values + to.size * column.size, hole, count * column.size);
    }
    copy_bytes(hole, column.values + tail * column.size, filled * column.size);
  }
  Slot* const slots = entities.slots();
  const auto place = [slots](const Entity* moved, std::uint32_t number, Archetype& in,
                             std::uint32_t row) {
    const std::uint32_t id = in.id;
    Entity* const rows = in.entities;
    for (const Entity entity : std::span(moved, number)) {
      rows[row] = entity;
      slots[entity.index].place(id, row++);
    }
  };
  place(from.entities + first, count, to, to.size);
  place(from.entities + tail, filled, from, first);
  to.size += count;
  from.size -= count;
  ++version;
}

// The handles are freed in pre-order, which is how the next spawn takes them. So an instance gets
// its slots in the order that the last one had them, and churn does not scatter them.
void Structure::destroy_silently(Entity root) noexcept {
  entities.hierarchy.detach(root.index);
  Slot* const slots = entities.slots();
  Forest::Links* const links = entities.hierarchy.data();
  const std::span<Store* const> gapped = archetypes.gapped_in_use();
  for (std::uint32_t index = root.index; index != 0; index = Forest::dismantle(links, index)) {
    const Slot slot = slots[index];
    if (slot.archetype != unplaced_archetype)
      archetypes[slot.archetype].remove_row(slot.row, slots);
    for (Store* store : gapped) {
      if (store->gapped.size() != 0) store->gapped.erase(index);
    }
    entities.release(index);
  }
  ++version;
}

bool Structure::must_be_disabled(std::uint32_t index) const {
  const std::byte* own = find(entities.at(index), archetypes.disabled());
  return (own != nullptr && load<bool>(own)) || is_disabled(entities.hierarchy[index].parent);
}

void Structure::set_enabled(Entity root, bool is_enabled) {
  if (is_enabled && !is_disabled(root.index)) return;
  store(insert(root, archetypes.disabled()), !is_enabled);
  follow_parent(root);
}

void Structure::follow_parent(Entity root) {
  for (std::uint32_t index = root.index; index != 0;
       index = entities.hierarchy.next_in_tree(index, root.index)) {
    if (!must_be_disabled(index)) {
      remove(entities.at(index), archetypes.disabled());
    } else if (!is_disabled(index)) {
      store(insert(entities.at(index), archetypes.disabled()), false);
    }
  }
}

void Structure::announce(TypeKey key, Entity entity, const std::byte* payload, std::size_t size) {
  if (!events.channels.is_heard(key)) return;
  copy_bytes(events.this_frame.push_uninitialized(key, entity, size, false), payload, size);
}

void Structure::announce_added(Entity entity, const Store& store) {
  if (is_listened_to()) announce(added_key(*store.type), entity);
}

void Structure::announce_removed(Entity entity, const Store& store, const std::byte* last) {
  if (!is_listened_to()) return;
  // `Removed<Tag>` is not an empty class, so it takes a byte.
  constexpr std::byte tag{};
  announce(removed_key(*store.type), entity, store.size == 0 ? &tag : last,
           std::max(store.size, 1U));
}

void Structure::announce_move(Entity entity, const Archetype& from, const Archetype& to) {
  const auto guard = retract_on_failure(events.this_frame);
  if (from.id == unplaced_archetype) announce(type_key<Created>, entity);
  for (const Store* store : from.stores) {
    if (store->column(to.id) == nullptr) announce_removed(entity, *store, find(entity, *store));
  }
  for (const Store* store : to.stores) {
    if (store->column(from.id) == nullptr) announce_added(entity, *store);
  }
}

void Structure::prepare_destruction(Entity root) {
  if (is_listened_to()) announce_destruction(root);
  if (origins == nullptr) return;
  for (std::uint32_t index = root.index; index != 0;
       index = entities.hierarchy.next_in_tree(index, root.index)) {
    origins->release(index);
  }
}

void Structure::announce_destruction(Entity root) {
  const auto guard = retract_on_failure(events.this_frame);
  for (std::uint32_t index = root.index; index != 0;
       index = entities.hierarchy.next_in_tree(index, root.index)) {
    const Entity entity = entities.at(index);
    const std::uint32_t archetype = entities.slots()[index].archetype;
    if (archetype == unplaced_archetype) continue;  // Nobody has heard of it.
    for (const Store* store : archetypes[archetype].stores) {
      announce_removed(entity, *store, find(entity, *store));
    }
    for (const Store* store : archetypes.gapped_in_use()) {
      if (const std::byte* last = store->gapped.find(index)) announce_removed(entity, *store, last);
    }
    announce(type_key<Destroyed>, entity);
  }
}

}  // namespace prefab::detail
