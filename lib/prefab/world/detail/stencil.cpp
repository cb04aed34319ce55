#include <prefab/world/detail/stencil.hpp>

#include <algorithm>

#include <prefab/world/detail/spawn_plan.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t most_entities = 64;
constexpr std::size_t most_bytes = 4096;

}  // namespace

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
  stencil.links_ = plan.links;
  stencil.roots_ = plan.flat->roots;
  if (plan.entity_count == 1 && stencil.handle_patches_.empty()) {
    stencil.single_ = plan.blocks.front().archetype;
  }
  return stencil;
}

void Stencil::add_column(const SpawnPlan& plan, const BlockPlan& block, const ColumnPlan& column) {
  const auto at = [&](std::size_t offset) {
    return Target{&column.target->values, &block.archetype->size, column.target->size, offset};
  };
  const auto add_piece = [&](auto& pieces, std::size_t offset) {
    auto& piece = pieces.emplace_back();
    piece.target = at(offset);
    const std::size_t size = std::min(piece.bytes.size(), column.bytes - offset);
    std::memcpy(piece.bytes.data(), column.values + offset, size);
    return size;
  };
  std::size_t patched_bytes = 0;
  std::uint64_t bits = 0;
  for (const ParameterPatch& patch : column.parameter_patches) {
    const BufferData& data = *plan.data;
    ArgumentPatch own{at(patch.offset), ParameterTable::results_bit,
                      patch.from,       patch.part->size,
                      patch.parameter,  patch.from};
    if (formula_of(data, patch.parameter) == nullptr) {
      own.bit = data.parameter_table[patch.parameter].bit;
      own.row_from += data.parameter_table[patch.parameter].row_offset;
    } else {
      own.row_from += static_cast<std::uint32_t>(
          data.parameter_table.results_offset() +
          data.formula_program.result_offset(patch.parameter - data.parameters.size()));
    }
    argument_patches_.push_back(own);
    patched_bytes += own.bit == 0 ? 0 : own.size;
    bits |= own.bit;
  }
  const bool is_covered = patched_bytes == column.bytes && column.bytes <= 16;
  if (is_covered) covering_bits_ |= bits;
  for (std::size_t done = 0; done < column.bytes;) {
    done += column.bytes - done > 16
                ? add_piece(wide_pieces_, done)
                : add_piece(is_covered ? covered_pieces_ : narrow_pieces_, done);
  }
  for (const std::uint32_t offset : column.entity_patches) {
    handle_patches_.push_back({at(offset), load<Entity>(column.values + offset).index});
  }
}

}  // namespace prefab::detail
