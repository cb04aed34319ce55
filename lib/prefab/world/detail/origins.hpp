// Where a world's entities came from.
//
// Instances that differ only in their values share a group, and each is a row of 8-byte cells in
// it. An entity's index leads to its own cell, and so to its row and its number in the prefab. Two
// turrets of three entities, spawned with a `damage`:
//
//   cell   0     1     2     3       4        5     6     7     8       9
//          4v1   5v1   6v1   3 live  7        7v1   8v1   9v1   2 live  12      the group's rows
//
//   entity 8: cell 6, so number 1 of the row at 5, whose root is 7v1
//
// That is 16 bytes an entity. A row ends with its last entity, and is then used again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>
#include <prefab/world/detail/entity_table.hpp>

namespace prefab::detail {

struct PrefabVersion {
  Prefab prefab;
  std::uint64_t version;
  const Buffer& flat;
};

struct OriginGroup {
  struct Argument {
    ParameterId parameter;
    std::uint32_t cell;  ///< In the row.
    std::uint32_t cells;
    std::uint32_t packed_offset;  ///< In a row of the buffer's `ParameterTable`.
  };
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  OriginGroup(const PrefabVersion& source, std::span<const ParameterId> given, bool has_parent);

  Entity* row_at(std::uint32_t cell) const { return cells + cell; }
  bool is_in_use(const Entity* row) const { return row[live_cell].index != 0; }
  /// Calls `visit(const Entity* row)` for each instance.
  template <class Visit>
  void each_row(const Visit& visit) const {
    for (std::uint32_t cell = 0; cell != end; cell += stride) {
      if (is_in_use(row_at(cell))) visit(row_at(cell));
    }
  }
  Entity parent_of(const Entity* row) const {
    return parent_cell == 0 ? Entity{} : row[parent_cell];
  }
  /// With no draws the root stands in, so that instances differ if a later version has some.
  std::uint64_t seed_of(const Entity* row) const {
    return load<std::uint64_t>(bytes_of(row[seed_cell]));
  }
  /// Empty if the prefab's paths pass their limit. Threads may call it at once.
  std::string_view path(std::uint32_t number) const;

  Prefab prefab;
  std::uint64_t version;
  Buffer flat;
  std::vector<Argument> arguments;
  std::uint64_t given = 0;  ///< As `ParameterTable` has it; all ones if that cannot say it.
  std::uint32_t id = 0;
  std::uint32_t entity_count;
  /// The `index` of this cell counts the live entities. A lone entity's own cell serves.
  std::uint32_t live_cell = 0;
  std::uint32_t parent_cell = 0;  ///< Zero if they have no parent.
  std::uint32_t seed_cell = 0;    ///< Zero if the prefab draws nothing.
  std::uint32_t stride;

  Entity* cells = nullptr;
  std::uint32_t end = 0;  ///< Of the cells that have ever been used.
  /// A free row has the next in the `generation` of its `live_cell`.
  std::uint32_t first_free = none;
  std::size_t rows = 0;  ///< In use.
  std::size_t room = 0;  ///< For how many there is memory.
  /// The prefab's version when a tracker last went through these rows.
  std::uint64_t tracked_at = 0;
  std::size_t images = 0;  ///< That have rows of it. While there are any, it is not dropped.
  ColumnMemory memory;

  bool is_idle() const { return rows == 0 && images == 0; }

 private:
  mutable std::once_flag has_paths_;
  mutable std::vector<std::string> paths_;
};

class Origins {
 public:
  struct Found {
    OriginGroup* group = nullptr;  ///< Null if the entity has no origin.
    Entity* row = nullptr;
    std::uint32_t number = 0;
  };

  explicit Origins(const EntityTable& entities);

  Found find(Entity entity) const;
  /// Some are null.
  std::span<const std::unique_ptr<OriginGroup>> groups() const { return groups_; }

  /// The group for a spawn whose arguments were packed, if it is known and has room for one more.
  PREFAB_INLINE OriginGroup* ready_group(const PrefabSlot& slot, const BufferData& flat,
                                         std::uint64_t given, bool has_parent) const {
    OriginGroup* const group = slot.id < latest_.size() ? latest_[slot.id] : nullptr;
    const bool is_it = group != nullptr && &data_of(group->flat) == &flat &&
                       group->given == given && (group->parent_cell != 0) == has_parent;
    const bool has_places = entities_.slot_count() + flat.entity_count <= place_count_;
    return is_it && has_places && group->rows != group->room ? group : nullptr;
  }
  PREFAB_INLINE void add_packed(OriginGroup& group, const Entity* table, Entity parent,
                                std::uint64_t seed, const std::byte* packed) {
    Entity* const row = add_row(group, table, parent, seed);
    for (const OriginGroup::Argument& argument : group.arguments) {
      const std::byte* const value = packed + argument.packed_offset;
      std::uint32_t cell = 0;
      do {
        row[argument.cell + cell] = load<Entity>(value + cell * sizeof(Entity));
      } while (++cell != argument.cells);
    }
  }

  /// Any instances, whose handles lie in turn in `table`. `arguments` is by
  /// parameter, or null. Changes nothing if it throws.
  void add(const PrefabVersion& source, const Entity* table, std::size_t count,
           const BoundArgument* arguments, Entity parent, Seeds seeds);
  /// One instance whose arguments need not all be for parameters of this version, and whose
  /// entities may be dead. It takes the place of any origins that they had.
  void replace(const PrefabVersion& source, std::span<const Entity> table,
               std::span<const ParameterId> given, std::span<const BoundArgument> values,
               Entity parent, std::uint64_t seed);

  /// It must end before the origins do.
  struct Image {
    struct Rows {
      OriginGroup* group = nullptr;
      ByteCopy cells;
      std::uint32_t first_free = 0;
      std::size_t count = 0;
    };
    Image() = default;
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;
    ~Image() { let_go(); }
    void let_go() noexcept;

    std::vector<Rows> groups;  ///< By id.
    ByteCopy places;
  };
  void save(Image& image) const;
  void reserve_for(const Image& image);
  void restore(const Image& image) noexcept;

  /// The entity at this index is ending, or is to have no origin.
  void release(std::uint32_t index) noexcept;
  /// Lets go of the groups that have no instances, and so of their prefabs' versions.
  void drop_empty_groups() noexcept;
  /// The same, if a prefab has been replaced or unloaded since, or an old version's last instance
  /// has ended. `retirements` is the library's count.
  void drop_old_versions(std::uint64_t retirements) noexcept {
    if (std::exchange(retirements_, retirements) != retirements) drop_empty_groups();
  }
  void shrink_to_fit();

 private:
  struct Place {
    std::uint32_t group = 0;  ///< Zero for none.
    std::uint32_t cell = 0;
  };

  /// With room for `count` more rows.
  OriginGroup& group_for(const PrefabVersion& source, std::span<const ParameterId> given,
                         bool has_parent, std::size_t count);
  OriginGroup& make_group(const PrefabVersion& source, std::span<const ParameterId> given,
                          bool has_parent);
  /// The instances from `first` to `last` of an `add`, when the group has no free rows.
  void append_rows(OriginGroup& group, const Entity* table, std::size_t first, std::size_t last,
                   Entity parent, Seeds seeds);

  PREFAB_INLINE static Entity* take_row(OriginGroup& group, Entity parent, std::uint64_t seed) {
    const bool is_reused = group.first_free != OriginGroup::none;
    Entity* const row = group.row_at(is_reused ? group.first_free : group.end);
    if (is_reused) {
      group.first_free = row[group.live_cell].generation;
    } else {
      group.end += group.stride;
    }
    ++group.rows;
    group.tracked_at = 0;
    // Those of these that it has no cell for land on the first entity's, which is written next.
    row[group.live_cell] = {group.entity_count, 0};
    row[group.parent_cell] = parent;
    row[group.seed_cell] = load<Entity>(bytes_of(seed));
    return row;
  }
  PREFAB_INLINE Entity* add_row(OriginGroup& group, const Entity* table, Entity parent,
                                std::uint64_t seed) {
    Entity* const row = take_row(group, parent, seed);
    Place* const places = places_;
    Place place{group.id, static_cast<std::uint32_t>(row - group.cells)};
    for (std::uint32_t number = 0, count = group.entity_count; number != count; ++number) {
      row[number] = table[number];
      places[table[number].index] = place;
      ++place.cell;
    }
    return row;
  }

  const EntityTable& entities_;
  Place* places_ = nullptr;  ///< By entity index.
  std::uint32_t place_count_ = 0;
  std::vector<OriginGroup*> latest_;  ///< By the id of a prefab's slot: the group last added to.
  std::vector<std::vector<OriginGroup*>> by_prefab_;
  std::vector<std::unique_ptr<OriginGroup>> groups_;  ///< By id.
  std::vector<std::uint32_t> free_ids_;
  std::size_t sweep_at_ = 1024;
  std::uint64_t retirements_ = 0;
  ColumnMemory place_memory_;
  // Kept for their memory.
  std::vector<ParameterId> given_;
  std::vector<BoundArgument> values_;
};

}  // namespace prefab::detail
