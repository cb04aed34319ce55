// Where components live: in the columns of the archetype that has exactly an entity's set of them,
// or, for a gapped type, by entity index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <prefab/core/detail/byte_copy.hpp>
#include <prefab/core/detail/gapped_bytes.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/world/detail/column_memory.hpp>
#include <prefab/world/detail/view.hpp>

namespace prefab::detail {

/// All that a world knows about one component type.
struct Store : StoreView {
  explicit Store(const Type& component);

  std::vector<std::byte*> own_columns;  ///< What `columns` points at.
  bool in_use = false;  ///< For a gapped type: it is among `Archetypes::gapped_in_use`.
  /// By archetype: the one that differs from it in just this type, or 0 if not yet known.
  std::vector<std::uint32_t> toggled;
  GappedBytes gapped;
};

struct Column {
  std::byte* values;
  std::size_t size;
  Store* store;
};

struct Archetype : ArchetypeView {
  std::vector<Column> columns;  ///< Of the types that have data.
  std::vector<Store*> stores;   ///< Of all its types, tags too, by name.
  ColumnMemory memory;          ///< The entities, and then `columns`.
  std::uint64_t grown_at = 0;   ///< The world's version when it last grew.
  std::uint64_t moves = 0;      ///< How often the columns have been found anew.
  bool has_given_pages_back = false;

  std::uint32_t spare_rows() const { return memory.capacity() - size; }
  /// An order that does not depend on which archetypes were made first.
  bool comes_before(const Archetype& other) const;
  /// Call after the memory has moved.
  void find_columns();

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
  /// That of `Disabled`.
  Store& disabled() const { return *stores_.back(); }
  /// By type id; null for a type that is no component. The array never moves.
  StoreView* const* store_views() const { return store_views_.data(); }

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

  /// Makes room for `more` rows, and hands back the memory that they left, if they had to move.
  /// Changes nothing if it throws.
  ColumnMemory::Block grow(Archetype& archetype, std::size_t more, std::uint64_t version);
  void shrink_to_fit();

  struct Image {
    struct Rows {
      std::uint32_t size = 0;
      ByteCopy entities;
      std::vector<ByteCopy> columns;
    };
    std::vector<Rows> archetypes;  ///< By id.
    std::map<Store*, GappedBytes> gapped;
  };
  void save(Image& image) const;
  void reserve_for(const Image& image, std::uint64_t version);
  /// Archetypes that are younger than the image stay, with no rows.
  void restore(const Image& image) noexcept;

  /// Adds a gapped component, or finds the one that is there.
  std::byte* insert_gapped(Store& store, std::uint32_t index);
  /// The gapped stores that have ever held a value.
  std::span<Store* const> gapped_in_use() const { return gapped_in_use_; }

 private:
  /// One bit for each type id.
  using Signature = std::vector<std::uint64_t>;

  std::uint32_t find_toggled(std::uint32_t from, Store& store);

  std::vector<std::unique_ptr<Store>> stores_;  ///< By type id.
  std::vector<StoreView*> store_views_;
  std::vector<std::unique_ptr<Archetype>> archetypes_;
  std::vector<Archetype*> large_;  ///< Those that have had a range of addresses.
  std::map<Signature, Archetype*> by_signature_;
  std::vector<Store*> gapped_in_use_;
};

}  // namespace prefab::detail
