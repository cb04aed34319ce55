// Spawns one instance of a small prefab, in the fewest instructions: most of a game's spawns.
//
// All that can be known beforehand is worked into flat lists of stores. The values go in pieces of
// one size, into the rows past the end of each archetype, where nothing can see them yet:
//
//   Transform  |rows in use|  40 bytes + 8 spare |      write_values    copies the pieces
//   Velocity   |rows in use|  12 bytes + 36 spare|      write_argument  overwrites a field or two
//   entities   |rows in use|                            place           makes the rows count
//
// So a spawn can check each argument as it writes it, and give up at no cost.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <prefab/command/detail/flat.hpp>
#include <prefab/world/detail/archetypes.hpp>
#include <prefab/world/detail/entity_table.hpp>

namespace prefab::detail {

struct SpawnPlan;

class Stencil {
 public:
  /// None for a prefab with no entities, or one so large that whole columns are copied faster.
  static std::optional<Stencil> of(const SpawnPlan& plan);

  PREFAB_INLINE bool has_room() const {
    const Room* room = rooms_.data();
    do {
      if (room->archetype->spare_rows() < room->rows) return false;
    } while (++room != rooms_.data() + rooms_.size());
    return true;
  }

  // The rest needs that room.

  PREFAB_INLINE void write_values() const {
    for (const Piece& piece : pieces_) std::memcpy(piece.target.place(), &piece.bytes, piece_size);
  }

  PREFAB_INLINE void write_argument(std::size_t parameter, const std::byte* value) const {
    for (const ArgumentPatch& patch : argument_patches_[parameter]) {
      copy_fresh_bytes(patch.target.place(), value + patch.from, patch.size);
    }
  }

  /// `table` has the entities' handles, and `parent` is the index of the roots' parent, or 0.
  PREFAB_INLINE void place(EntityTable& entities, const Entity* table, std::uint32_t parent) const {
    Slot* const slots = entities.slots();
    if (is_plain_entity_) {
      add_row(*rooms_.front().archetype, *table, slots);
      if (parent != 0) Forest::append(entities.hierarchy.data(), table->index, parent);
      return;
    }
    for (const HandlePatch& patch : handle_patches_) store(patch.target.place(), table[patch.entity]);
    for (const Row& row : rows_) add_row(*row.archetype, table[row.entity], slots);
    Forest::Links* const links = entities.hierarchy.data();
    for (const FlatLink link : links_) {
      Forest::append(links, table[link.child].index, table[link.parent].index);
    }
    if (parent == 0) return;
    for (const std::uint32_t root : roots_) Forest::append(links, table[root].index, parent);
  }

 private:
  static constexpr std::size_t piece_size = 48;
  static_assert(piece_size <= ColumnMemory::slack);

  /// A place in a column, counted from the end of its rows.
  struct Target {
    PREFAB_INLINE std::byte* place() const {
      return *values + std::size_t{*row_count} * value_size + offset;
    }

    std::byte* const* values;
    const std::uint32_t* row_count;
    std::size_t value_size;
    std::size_t offset;
  };
  struct Piece {
    Target target;
    std::array<std::byte, piece_size> bytes;
  };
  struct ArgumentPatch {
    Target target;
    std::uint32_t from;
    std::uint32_t size;
  };
  struct HandlePatch {
    Target target;
    std::uint32_t entity;
  };
  struct Room {
    Archetype* archetype;
    std::size_t rows;
  };
  struct Row {
    Archetype* archetype;
    std::uint32_t entity;
  };

  PREFAB_INLINE static void add_row(Archetype& archetype, Entity entity, Slot* slots) {
    const std::uint32_t row = archetype.size++;
    archetype.entities[row] = entity;
    slots[entity.index].place(archetype.id, row);
  }

  bool is_plain_entity_ = false;  ///< It is one entity, which holds no handle to itself.
  std::vector<Room> rooms_;
  std::vector<Piece> pieces_;  ///< Each may spill into the place of the next.
  std::vector<std::vector<ArgumentPatch>> argument_patches_;  ///< By parameter.
  std::vector<HandlePatch> handle_patches_;
  std::vector<Row> rows_;
  std::span<const FlatLink> links_;
  std::span<const std::uint32_t> roots_;
};

}  // namespace prefab::detail
