// Where components live: in the columns of the archetype that has exactly an entity's set of them,
// or, for a gapped type, by entity index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <prefab/core/detail/gapped_bytes.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/world/detail/entity_table.hpp>

namespace prefab::detail {

/// All that a world knows about one component type.
struct Store {
  explicit Store(const Type& component);

  /// The type's column in an archetype, or null if that has none. Never null for one that has.
  std::byte* column(std::uint32_t archetype) const {
    return archetype < column_count ? columns[archetype] : nullptr;
  }

  /// The component of the entity at `index`, whose slot this is, or null.
  std::byte* find(std::uint32_t index, const Slot& slot) const {
    std::byte* values = column(slot.archetype);
    if (values != nullptr) return values + std::size_t{slot.row} * size;
    return is_gapped ? gapped.find(index) : nullptr;
  }

  std::vector<std::byte*> columns;
  std::uint32_t column_count = 0;
  std::uint32_t size;
  bool is_gapped;
  bool in_use = false;  ///< For a gapped type: it is among `Archetypes::gapped_in_use`.
  const Type* type;
  /// By archetype: the one that differs from it in just this type, or 0 if not yet known.
  std::vector<std::uint32_t> toggled;
  GappedBytes gapped;
};

struct Column {
  std::byte* values;
  std::size_t size;
  Store* store;
};

struct Archetype {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
  Entity* entities = nullptr;
  std::vector<Column> columns;  ///< Of the types that have data.
  std::vector<Store*> stores;   ///< Of all its types, tags too, by name.
  AlignedBytes memory;

  /// Changes nothing if it throws. Moves the columns if it grows.
  void reserve_more(std::size_t rows) {
    if (rows > capacity - size) [[unlikely]] {
      grow(rows);
    }
  }

  /// Fills a row with the last one, whose slot it updates.
  PREFAB_INLINE void remove_row(std::uint32_t row, Slot* slots) {
    const std::uint32_t last = --size;
    if (row == last) return;
    const Entity moved = entities[last];
    entities[row] = moved;
    slots[moved.index].row = row;
    for (const Column& column : columns) {
      copy_bytes(column.values + row * column.size, column.values + last * column.size,
                 column.size);
    }
  }

 private:
  void grow(std::size_t more);
};

class Archetypes {
 public:
  explicit Archetypes(const Registry& registry);

  /// Null unless it is one of the registry's components.
  Store* find_store(const Type& type) const {
    Store* store = type.detail.id < stores_.size() ? stores_[type.detail.id].get() : nullptr;
    return store != nullptr && store->type == &type ? store : nullptr;
  }
  Store& store(const Type& component) const { return *stores_[component.detail.id]; }

  /// Archetypes are never removed or moved, and a new one takes the next id.
  std::uint32_t count() const { return static_cast<std::uint32_t>(archetypes_.size()); }
  Archetype& operator[](std::uint32_t id) const { return *archetypes_[id]; }

  /// `stores` are sorted by name, and none is gapped.
  Archetype& with(std::vector<Store*> stores);

  /// The archetype that `from` becomes on gaining the type, or on losing it if it has it.
  std::uint32_t toggle(std::uint32_t from, Store& store) {
    if (from < store.toggled.size() && store.toggled[from] != 0) return store.toggled[from];
    return find_toggled(from, store);
  }

  /// Adds a gapped component, or finds the one that is there.
  std::byte* insert_gapped(Store& store, std::uint32_t index);
  /// The gapped stores that have ever held a value.
  std::span<Store* const> gapped_in_use() const { return gapped_in_use_; }

 private:
  /// One bit for each type id.
  using Signature = std::vector<std::uint64_t>;

  std::uint32_t find_toggled(std::uint32_t from, Store& store);

  std::vector<std::unique_ptr<Store>> stores_;  ///< By type id.
  std::vector<std::unique_ptr<Archetype>> archetypes_;
  std::map<Signature, Archetype*> by_signature_;
  std::vector<Store*> gapped_in_use_;
};

}  // namespace prefab::detail
