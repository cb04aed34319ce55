#include <prefab/world/detail/archetypes.hpp>

#include <algorithm>
#include <utility>

#include <prefab/schema/disabled.hpp>

namespace prefab::detail {
namespace {

/// Stands for the column of a tag, and for any column of an archetype with no room.
alignas(64) std::byte no_values;

bool sorts_before(const Store* left, const Store* right) {
  return left->type->detail.id < right->type->detail.id;
}

}  // namespace

std::byte* StoreView::find_gapped(std::uint32_t index) const {
  return static_cast<const Store*>(this)->gapped.find(index);
}

Store::Store(const Type& component)
    : StoreView{.size = component.size,
                .is_gapped = component.storage == Storage::gapped,
                .type = &component},
      gapped(component.size, component.alignment) {}

bool Archetype::comes_before(const Archetype& other) const {
  return std::ranges::lexicographical_compare(stores, other.stores, sorts_before);
}

void Archetype::find_columns() {
  ++moves;
  entities = objects_at<Entity>(memory.column(0));
  for (std::size_t index = 0; index < columns.size(); ++index) {
    Column& column = columns[index];
    column.values = memory.column(index + 1);
    column.store->columns[id] = column.values == nullptr ? &no_values : column.values;
  }
}

Archetypes::Archetypes(const Registry& registry) {
  for (const Type* type : registry.types()) {
    if (type->role != Role::component) continue;
    stores_.resize(type->detail.id + 1);
    stores_.back() = std::make_unique<Store>(*type);
  }
  const Type& disabled = *registry.find<Disabled>();
  stores_.resize(disabled.detail.id + 1);
  stores_.back() = std::make_unique<Store>(disabled);
  store_views_.reserve(stores_.size());
  for (const std::unique_ptr<Store>& store : stores_) store_views_.push_back(store.get());
  for (const std::uint32_t id : {dead_archetype, unplaced_archetype}) {
    archetypes_.emplace_back(std::make_unique<Archetype>())->id = id;
  }
  with({});
}

Archetype& Archetypes::with(std::vector<Store*> stores) {
  Signature signature((stores_.size() + 63) / 64);
  for (const Store* store : stores) {
    signature[store->type->detail.id / 64] |= std::uint64_t{1} << (store->type->detail.id % 64);
  }
  if (const auto found = by_signature_.find(signature); found != by_signature_.end()) {
    return *found->second;
  }

  auto archetype = std::make_unique<Archetype>();
  archetype->id = count();
  archetype->columns.reserve(stores.size());
  archetype->memory.add_column(sizeof(Entity));
  for (Store* store : stores) {
    store->own_columns.resize(archetype->id + 1);
    store->columns = store->own_columns.data();
    if (store->size == 0) continue;
    archetype->columns.push_back({nullptr, store->size, store});
    archetype->memory.add_column(store->size);
  }
  archetype->stores = std::move(stores);
  if (archetypes_.size() == archetypes_.capacity()) archetypes_.reserve(archetypes_.size() * 2);
  by_signature_.emplace(std::move(signature), archetype.get());

  // Nothing can throw from here on.
  for (Store* store : archetype->stores) {
    store->columns[archetype->id] = &no_values;
    store->column_count = archetype->id + 1;
  }
  return *archetypes_.emplace_back(std::move(archetype));
}

std::uint32_t Archetypes::find_toggled(std::uint32_t from, Store& store) {
  std::vector<Store*> stores = archetypes_[from]->stores;
  if (std::erase(stores, &store) == 0) {
    stores.insert(std::upper_bound(stores.begin(), stores.end(), &store, sorts_before), &store);
  }
  const std::uint32_t to = with(std::move(stores)).id;
  if (from >= store.toggled.size()) store.toggled.resize(from + 1);
  return store.toggled[from] = to;
}

// A crowd that gains one tag after another leaves a large, empty archetype behind at each step. So
// when one grows, those that are empty give their pages back. Each does so only once, since one
// that fills again is part of a cycle, and would pay for its pages every time round.
ColumnMemory::Block Archetypes::grow(Archetype& archetype, std::size_t more,
                                     std::uint64_t version) {
  ColumnMemory::Block left = archetype.memory.grow(archetype.size, more);
  archetype.find_columns();
  archetype.grown_at = version;
  if (!archetype.memory.has_range()) return left;
  for (Archetype* other : large_) {
    if (other->size != 0 || other->grown_at == version) continue;
    if (!std::exchange(other->has_given_pages_back, true)) other->memory.discard_pages();
  }
  if (std::find(large_.begin(), large_.end(), &archetype) == large_.end()) {
    large_.push_back(&archetype);
  }
  return left;
}

void Archetypes::shrink_to_fit() {
  for (std::uint32_t id = empty_archetype; id < count(); ++id) {
    archetypes_[id]->memory.shrink_to(archetypes_[id]->size);
    archetypes_[id]->find_columns();
  }
  for (Store* store : gapped_in_use_) store->gapped.shrink_to_fit();
}

void Archetypes::save(Image& image) const {
  image.archetypes.resize(count());
  for (const std::unique_ptr<Archetype>& archetype : archetypes_) {
    Image::Rows& rows = image.archetypes[archetype->id];
    rows.size = archetype->size;
    if (rows.size == 0) continue;
    rows.entities.take(archetype->entities, rows.size);
    rows.columns.resize(archetype->columns.size());
    for (std::size_t index = 0; index < rows.columns.size(); ++index) {
      const Column& column = archetype->columns[index];
      rows.columns[index].take(column.values, column.size * rows.size);
    }
  }
  for (Store* store : gapped_in_use_) {
    GappedBytes& copy =
        image.gapped.try_emplace(store, store->size, store->type->alignment).first->second;
    copy.reserve_for(store->gapped);
    copy.assign(store->gapped);
  }
}

void Archetypes::reserve_for(const Image& image, std::uint64_t version) {
  for (std::uint32_t id = 0; id < image.archetypes.size(); ++id) {
    Archetype& archetype = *archetypes_[id];
    const std::uint32_t size = image.archetypes[id].size;
    if (size > archetype.memory.capacity()) grow(archetype, size - archetype.size, version);
  }
  for (const auto& [store, copy] : image.gapped) store->gapped.reserve_for(copy);
}

void Archetypes::restore(const Image& image) noexcept {
  for (const std::unique_ptr<Archetype>& archetype : archetypes_) {
    archetype->size =
        archetype->id < image.archetypes.size() ? image.archetypes[archetype->id].size : 0;
    if (archetype->size == 0) continue;
    const Image::Rows& rows = image.archetypes[archetype->id];
    rows.entities.put_back(archetype->entities);
    for (std::size_t index = 0; index < rows.columns.size(); ++index)
      rows.columns[index].put_back(archetype->columns[index].values);
  }
  const GappedBytes none(0, 1);
  for (Store* store : gapped_in_use_) {
    const auto copy = image.gapped.find(store);
    store->gapped.assign(copy == image.gapped.end() ? none : copy->second);
  }
}

std::byte* Archetypes::insert_gapped(Store& store, std::uint32_t index) {
  if (!store.in_use) {
    gapped_in_use_.insert(
        std::upper_bound(gapped_in_use_.begin(), gapped_in_use_.end(), &store, sorts_before),
        &store);
    store.in_use = true;
  }
  return store.gapped.insert(index);
}

}  // namespace prefab::detail
