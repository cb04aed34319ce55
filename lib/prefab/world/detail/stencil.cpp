#include <prefab/world/detail/stencil.hpp>

#include <algorithm>
#include <bitset>
#include <utility>

#include <prefab/world/detail/spawn_plan.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t most_entities = 64;
constexpr std::size_t most_bytes = 4096;

}  // namespace

template <std::size_t Size>
std::uint64_t Stencil::bits_that_cover(const Piece<Size>& piece) const {
  std::bitset<Size> written;
  std::uint64_t bits = 0;
  const auto add = [&](const auto& patches) {
    for (const auto& patch : patches) {
      if (patch.target.column != piece.target.column) continue;
      const std::size_t end =
          std::min(patch.target.offset + sizeof patch.mask, piece.target.offset + piece.size);
      for (std::size_t at = std::max(patch.target.offset, piece.target.offset); at < end; ++at) {
        written.set(at - piece.target.offset);
        bits |= patch.bit;
      }
    }
  };
  add(long_patches_);
  add(short_patches_);
  return written.count() == piece.size ? bits : 0;
}

std::optional<Stencil> Stencil::of(const SpawnPlan& plan) {
  // Where blocks share an archetype, one's pieces could spill over those of the next.
  if (plan.entity_count == 0 || plan.entity_count > most_entities || plan.shares_archetypes) {
    return std::nullopt;
  }
  std::size_t bytes = 0;
  for (const BlockPlan& block : plan.blocks) {
    for (const ColumnPlan& column : block.columns) {
      if (column.period_bytes != column.bytes) return std::nullopt;
      bytes += column.bytes;
    }
  }
  if (bytes > most_bytes) return std::nullopt;

  Stencil stencil;
  for (const BlockPlan& block : plan.blocks) {
    stencil.blocks_.push_back({block.archetype, block.entities});
    for (const ColumnPlan& column : block.columns) stencil.add_column(plan, block, column);
  }
  stencil.set_covered_pieces_apart();
  stencil.links_ = plan.links;
  stencil.roots_ = plan.flat->roots;
  if (plan.entity_count == 1 && stencil.handle_patches_.empty()) {
    stencil.single_ = plan.blocks.front().archetype;
  }
  return stencil;
}

Stencil Stencil::for_pattern(const ArgumentPattern& pattern) const {
  Stencil own = *this;
  const auto read_from_list = [&](auto& patches) {
    std::erase_if(patches, [&](const auto& patch) { return (pattern.given() & patch.bit) == 0; });
    for (auto& patch : patches) patch.from = pattern.offset_in_list(patch.from);
  };
  read_from_list(own.long_patches_);
  read_from_list(own.short_patches_);
  const auto add_uncovered = [&](auto& covered, auto& pieces) {
    for (const auto& piece : std::exchange(covered, {})) {
      if (own.bits_that_cover(piece) == 0) pieces.push_back(piece);
    }
  };
  add_uncovered(own.wide_covered_pieces_, own.wide_pieces_);
  add_uncovered(own.narrow_covered_pieces_, own.narrow_pieces_);
  return own;
}

void Stencil::add_column(const SpawnPlan& plan, const BlockPlan& block, const ColumnPlan& column) {
  const auto at = [&](std::size_t offset) {
    return Target{column.target, &block.archetype->size, column.target->size, offset};
  };
  const auto add_piece = [&](auto& pieces, std::size_t offset) {
    auto& piece = pieces.emplace_back();
    piece.target = at(offset);
    piece.size = std::min(piece.bytes.size(), column.bytes - offset);
    std::memcpy(piece.bytes.data(), column.values + offset, piece.size);
    return piece.size;
  };
  for (std::size_t done = 0; done < column.bytes;)
    done +=
        column.bytes - done > 16 ? add_piece(wide_pieces_, done) : add_piece(narrow_pieces_, done);
  for (const ParameterPatch& patch : column.parameter_patches)
    argument_patches_.push_back({at(patch.offset), patch.part->size, patch.parameter, patch.from});
  if (plan.data->parameter_table.row_size() != 0) add_patches(*plan.data, column, at(0));
  for (const std::uint32_t offset : column.entity_patches) {
    handle_patches_.push_back({at(offset), load<Entity>(column.values + offset).index});
  }
}

void Stencil::add_patches(const BufferData& data, const ColumnPlan& column, const Target& start) {
  const ParameterTable& table = data.parameter_table;
  const auto add = [&](auto& patches, const ParameterPatch& patch, std::size_t done) {
    auto& words = patches.emplace_back();
    words.target = start;
    words.target.offset = patch.offset + done;
    std::size_t from = patch.from + done;
    if (formula_of(data, patch.parameter) == nullptr) {
      words.bit = table[patch.parameter].bit;
      from += table[patch.parameter].row_offset;
    } else {
      words.bit = ParameterTable::results_bit;
      from += table.results_offset() +
              data.formula_program.result_offset(patch.parameter - data.parameters.size());
    }
    patched_bits_ |= words.bit;
    words.from = static_cast<std::uint32_t>(from);
    const std::size_t size = std::min(sizeof words.mask, patch.part->size - done);
    std::memset(words.mask.data(), 0xFF, size);
    std::memcpy(words.rest.data(), column.values + words.target.offset,
                std::min(sizeof words.rest, column.bytes - words.target.offset));
    std::memset(words.rest.data(), 0, size);
  };

  // Short patches run last, so one is long after all if it would spill over a long one.
  const std::span<const ParameterPatch> patches = column.parameter_patches;
  std::vector<bool> is_long(patches.size());
  for (std::size_t index = patches.size(), next_long = column.bytes + 8; index-- > 0;) {
    is_long[index] = patches[index].part->size > 8 || patches[index].offset + 8 > next_long;
    if (is_long[index]) next_long = patches[index].offset;
  }
  for (std::size_t index = 0; index < patches.size(); ++index) {
    if (!is_long[index]) add(short_patches_, patches[index], 0);
    for (std::size_t done = 0; is_long[index] && done < patches[index].part->size; done += 16)
      add(long_patches_, patches[index], done);
  }
}

void Stencil::set_covered_pieces_apart() {
  const auto set_apart = [&](auto& pieces, auto& covered) {
    for (const auto& piece : std::exchange(pieces, {})) {
      const std::uint64_t bits = bits_that_cover(piece);
      covering_bits_ |= bits;
      (bits == 0 ? pieces : covered).push_back(piece);
    }
  };
  if (argument_patches_.empty()) return;
  set_apart(wide_pieces_, wide_covered_pieces_);
  set_apart(narrow_pieces_, narrow_covered_pieces_);
}

PREFAB_NOINLINE void Stencil::find_targets() const {
  const auto find = [](const auto&... lists) {
    const auto in = [](const auto& list) {
      for (const auto& one : list)
        one.target.in_first_row = one.target.column->values + one.target.offset;
    };
    (in(lists), ...);
  };
  if (single_->memory.capacity() == 0) return;
  find(wide_pieces_, narrow_pieces_, wide_covered_pieces_, narrow_covered_pieces_, long_patches_,
       short_patches_);
  moves_seen_ = single_->moves;
}

}  // namespace prefab::detail
