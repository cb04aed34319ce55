// Spawns one instance of a small prefab, in the fewest instructions: most of a game's spawns.
//
// All that can be known beforehand is worked into flat lists of stores. The values go in pieces of
// 16 or 48 bytes, whatever their size, since what spills over the last row does no harm:
//
//   Transform  |rows in use|  40 bytes + 8 spare |      write_values     copies the pieces
//   Velocity   |rows in use|  12 + 4 |                  write_arguments  overwrites a field or two
//   entities   |rows in use|                            place            makes the rows count
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <prefab/command/detail/argument_pattern.hpp>
#include <prefab/command/detail/arguments.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

struct BlockPlan;
struct ColumnPlan;
struct SpawnPlan;

/// A store that misses the cache holds up all that follow it, and the processor does not foresee
/// those to a dozen columns at once.
inline constexpr std::size_t write_ahead = 512;

class Stencil {
 public:
  /// None for a prefab with no entities, or one so large that whole columns are copied faster.
  static std::optional<Stencil> of(const SpawnPlan& plan);

  /// The same for a `Stamp::make` from the lists of arguments that fit a pattern.
  Stencil for_pattern(const ArgumentPattern& pattern) const;

  /// It is one entity, which holds no handle to itself. That takes a `Stamp<true>`.
  bool is_single() const { return single_ != nullptr; }

 private:
  template <bool IsSingle>
  friend class Stamp;

  /// A place in a column, counted from the end of its rows.
  struct Target {
    const Column* column;
    const std::uint32_t* row_count;
    std::size_t value_size;
    std::size_t offset;
    mutable std::byte* in_first_row = nullptr;  ///< For a single entity: see `find_targets`.
  };
  template <std::size_t Size>
  struct Piece {
    static_assert(Size <= ColumnMemory::slack);
    Target target;
    std::size_t size;  ///< Of what is in the column.
    std::array<std::byte, Size> bytes;
  };
  struct ArgumentPatch {
    Target target;
    std::uint32_t size;
    std::uint32_t parameter;
    std::uint32_t from;
  };
  /// A word or two of such a patch, from a row. It stores them whole, with the prefab's own bytes
  /// after the argument's. So none may run before one that would spill over it.
  template <std::size_t Count>
  struct WordPatch {
    PREFAB_INLINE void write(std::byte* to, const std::byte* row) const {
      const std::byte* const value = row + from;
      store(to, (load<std::uint64_t>(value) & mask[0]) | rest[0]);
      if constexpr (Count == 2) store(to + 8, (load<std::uint64_t>(value + 8) & mask[1]) | rest[1]);
    }

    Target target;
    std::uint64_t bit;  ///< Its parameter's in the `ParameterTable`.
    std::uint32_t from;
    std::array<std::uint64_t, Count> mask{};
    std::array<std::uint64_t, Count> rest{};
  };
  struct HandlePatch {
    Target target;
    std::uint32_t entity;
  };
  struct Block {
    Archetype* archetype;
    std::span<const std::uint32_t> entities;
  };

  void add_column(const SpawnPlan& plan, const BlockPlan& block, const ColumnPlan& column);
  void add_patches(const BufferData& data, const ColumnPlan& column, const Target& start);
  /// The bits of the parameters whose patches leave nothing of a piece, or 0.
  template <std::size_t Size>
  std::uint64_t bits_that_cover(const Piece<Size>& piece) const;
  void set_covered_pieces_apart();
  /// Notes where the targets are, until the single entity's columns move again.
  void find_targets() const;

  Archetype* single_ = nullptr;
  mutable std::uint64_t moves_seen_ = 0;
  std::vector<Piece<48>> wide_pieces_;
  std::vector<Piece<16>> narrow_pieces_;
  /// Those of which nothing is left, if the parameters with these bits all have arguments.
  std::vector<Piece<48>> wide_covered_pieces_;
  std::vector<Piece<16>> narrow_covered_pieces_;
  std::uint64_t covering_bits_ = 0;
  std::vector<WordPatch<2>> long_patches_;  ///< These run first.
  std::vector<WordPatch<1>> short_patches_;
  std::uint64_t patched_bits_ = 0;  ///< Those of all of them.
  std::vector<ArgumentPatch> argument_patches_;
  std::vector<Block> blocks_;
  std::vector<HandlePatch> handle_patches_;
  std::span<const FlatLink> links_;
  std::span<const std::uint32_t> roots_;
};

/// One use of a stencil. `IsSingle` may be false for any, and only makes it slower.
template <bool IsSingle>
class Stamp {
 public:
  PREFAB_INLINE explicit Stamp(const Stencil& stencil)
      : stencil_(stencil), row_(IsSingle ? stencil.single_->size : 0) {}

  /// A `Stamp<true>` must ask this first.
  PREFAB_INLINE bool has_room() const {
    if constexpr (IsSingle) {
      if (stencil_.moves_seen_ != stencil_.single_->moves) [[unlikely]] {
        stencil_.find_targets();
      }
      return row_ != stencil_.single_->memory.capacity();
    }
    for (const Stencil::Block& block : stencil_.blocks_) {
      if (block.archetype->spare_rows() < block.entities.size()) return false;
    }
    return true;
  }

  /// All the steps below, if there is room.
  PREFAB_INLINE bool make(Structure& structure, const Entity* table, const std::byte* row,
                          std::uint64_t given, std::uint32_t parent) const {
    if (!has_room()) return false;
    if (given != 0 && (given & stencil_.patched_bits_) == stencil_.patched_bits_) {
      write_with_all_arguments(row);
    } else {
      write_values(given);
      if (given != 0) write_arguments(row, given);
    }
    place(structure.entities, table, parent);
    ++structure.version;
    return true;
  }

  /// The same from arguments that fit the pattern which the stencil is for.
  PREFAB_INLINE bool make(Structure& structure, const Entity* table, const Arguments& arguments,
                          std::uint32_t parent) const {
    if (!has_room()) return false;
    write_with_all_arguments(ArgumentPattern::bytes_in(arguments));
    place(structure.entities, table, parent);
    ++structure.version;
    return true;
  }

  /// It may leave out what the `given` arguments will overwrite.
  PREFAB_INLINE void write_values(std::uint64_t given = 0) const {
    write_pieces(stencil_.wide_pieces_);
    write_pieces(stencil_.narrow_pieces_);
    if ((given & stencil_.covering_bits_) == stencil_.covering_bits_) return;
    write_pieces(stencil_.wide_covered_pieces_);
    write_pieces(stencil_.narrow_covered_pieces_);
  }

  /// From a row that the buffer's `ParameterTable` has packed. It reads up to 16 bytes past that.
  PREFAB_INLINE void write_arguments(const std::byte* row, std::uint64_t given) const {
    const auto write = [&](const auto& patches) PREFAB_INLINE_LAMBDA {
      for (const auto& patch : patches) {
        if ((given & patch.bit) != 0) [[likely]] {
          patch.write(place_of(patch.target), row);
        }
      }
    };
    write(stencil_.long_patches_);
    write(stencil_.short_patches_);
  }
  void write_arguments(const BoundArgument* arguments, std::size_t instance) const {
    for (const auto& patch : stencil_.argument_patches_) {
      const auto [values, stride] = arguments[patch.parameter];
      if (values == nullptr) continue;
      copy_fresh_bytes(place_of(patch.target), values + instance * stride + patch.from, patch.size);
    }
  }

  /// `table` has the entities' handles, and `parent` is the index of the roots' parent, or 0.
  PREFAB_INLINE void place(EntityTable& entities, const Entity* table, std::uint32_t parent) const {
    Slot* const slots = entities.slots();
    Forest::Links* const links = entities.hierarchy.data();
    if constexpr (IsSingle) {
      Archetype& archetype = *stencil_.single_;
      const Entity entity = archetype.entities[row_] = *table;
      const auto row = static_cast<std::uint32_t>(row_);
      slots[entity.index].place(archetype.id, row);
      archetype.size = row + 1;
      if (parent != 0) Forest::append(links, table->index, parent);
      return;
    }
    for (const auto& [target, entity] : stencil_.handle_patches_) {
      store(place_of(target), table[entity]);
    }
    prefetch(slots + table->index, write_ahead);
    prefetch(links + table->index, write_ahead);
    prefetch(links + table->index, write_ahead + 64);
    for (const Stencil::Block& block : stencil_.blocks_) {
      const std::uint32_t id = block.archetype->id;
      Entity* const rows = block.archetype->entities;
      std::uint32_t row = block.archetype->size;
      prefetch(rows + row, write_ahead);
      for (const std::uint32_t number : block.entities) {
        const Entity entity = rows[row] = table[number];
        slots[entity.index].place(id, row++);
      }
      block.archetype->size = row;
    }
    for (const FlatLink link : stencil_.links_) {
      Forest::append(links, table[link.child].index, table[link.parent].index);
    }
    if (parent == 0) return;
    for (const std::uint32_t root : stencil_.roots_)
      Forest::append(links, table[root].index, parent);
  }

 private:
  template <std::size_t Size>
  PREFAB_INLINE void write_pieces(const std::vector<Stencil::Piece<Size>>& pieces) const {
    for (const auto& piece : pieces) {
      std::byte* const place = place_of(piece.target);
      if constexpr (Size > 16) prefetch(place, write_ahead);
      store(place, piece.bytes);
    }
  }

  PREFAB_INLINE void write_with_all_arguments(const std::byte* values) const {
    write_pieces(stencil_.wide_pieces_);
    write_pieces(stencil_.narrow_pieces_);
    for (const auto& patch : stencil_.long_patches_) patch.write(place_of(patch.target), values);
    for (const auto& patch : stencil_.short_patches_) patch.write(place_of(patch.target), values);
  }

  PREFAB_INLINE std::byte* place_of(const Stencil::Target& target) const {
    if constexpr (IsSingle) return target.in_first_row + row_ * target.value_size;
    return target.column->values + *target.row_count * target.value_size + target.offset;
  }

  const Stencil& stencil_;
  std::size_t row_;
};

}  // namespace prefab::detail
