#include <prefab/world/detail/archetypes.hpp>

#include <algorithm>
#include <limits>
#include <new>

#include <prefab/core/detail/platform.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t cache_line = 64;

/// A line is left between columns: otherwise capacities that are powers of two would put the same
/// row of every column in the same cache set.
std::size_t column_footprint(std::size_t rows, std::size_t size) {
  return align_up(rows * size, cache_line) + cache_line;
}

bool sorts_before(const Store* left, const Store* right) {
  return left->type->detail.id < right->type->detail.id;
}

}  // namespace

Store::Store(const Type& component)
    : size(component.size),
      is_gapped(component.storage == Storage::gapped),
      type(&component),
      gapped(component.size, component.alignment) {}

void Archetype::grow(std::size_t more) {
  constexpr std::size_t most_rows = std::numeric_limits<std::uint32_t>::max();
  if (more > most_rows - size) throw std::bad_alloc();
  const std::size_t rows = std::min(std::max(size + more, grown_capacity(capacity)), most_rows);
  std::size_t total = column_footprint(rows, sizeof(Entity));
  for (const Column& column : columns) total += column_footprint(rows, column.size);
  AlignedBytes larger(total, cache_line);
  prefer_huge_pages(larger.data(), total);

  std::byte* next = larger.data();
  const auto move_column = [&](const std::byte* values, std::size_t value_size) {
    copy_bytes(next, values, size * value_size);
    return std::exchange(next, next + column_footprint(rows, value_size));
  };
  entities = objects_at<Entity>(move_column(memory.data(), sizeof(Entity)));
  for (Store* store : stores) store->columns[id] = larger.data();  // Any address does for a tag.
  for (Column& column : columns) {
    column.store->columns[id] = column.values = move_column(column.values, column.size);
  }
  memory = std::move(larger);
  capacity = static_cast<std::uint32_t>(rows);
}

Archetypes::Archetypes(const Registry& registry) {
  for (const Type* type : registry.types()) {
    if (type->role != Role::component) continue;
    stores_.resize(type->detail.id + 1);
    stores_.back() = std::make_unique<Store>(*type);
  }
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
  for (Store* store : stores) {
    if (store->size != 0) archetype->columns.push_back({nullptr, store->size, store});
    store->columns.resize(archetype->id + 1);
  }
  archetype->stores = std::move(stores);
  if (archetypes_.size() == archetypes_.capacity()) archetypes_.reserve(archetypes_.size() * 2);
  by_signature_.emplace(std::move(signature), archetype.get());

  // Nothing can throw from here on. Until it has rows, any address marks a column as present.
  for (Store* store : archetype->stores) {
    store->columns[archetype->id] = reinterpret_cast<std::byte*>(archetype.get());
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
