#include <prefab/world/detail/stencil.hpp>

#include <algorithm>

#include <prefab/world/detail/spawn_plan.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t most_entities = 64;
constexpr std::size_t most_bytes = 4096;

}  // namespace

std::optional<Stencil> Stencil::of(const SpawnPlan& plan) {
  if (plan.entity_count == 0 || plan.entity_count > most_entities) return std::nullopt;
  std::size_t bytes = 0;
  std::size_t pieces = 0;
  for (const BlockPlan& block : plan.blocks) {
    for (const ColumnPlan& column : block.columns) {
      if (column.period_bytes != column.bytes) return std::nullopt;
      bytes += column.bytes;
      pieces += (column.bytes + piece_size - 1) / piece_size;
    }
  }
  if (bytes > most_bytes) return std::nullopt;

  Stencil stencil;
  stencil.pieces_.reserve(pieces);
  stencil.argument_patches_.resize(plan.data->parameters.size());
  for (const BlockPlan& block : plan.blocks) {
    stencil.rooms_.push_back({block.archetype, block.rows_needed});
    for (const std::uint32_t entity : block.entities) {
      stencil.rows_.push_back({block.archetype, entity});
    }
    const std::size_t rows_before = block.rows_needed - block.entities.size();
    for (const ColumnPlan& column : block.columns) {
      const auto at = [&](std::size_t offset) {
        const std::size_t size = column.target->size;
        return Target{&column.target->values, &block.archetype->size, size,
                      rows_before * size + offset};
      };
      for (std::size_t offset = 0; offset < column.bytes; offset += piece_size) {
        Piece& piece = stencil.pieces_.emplace_back(Piece{at(offset), {}});
        std::memcpy(&piece.bytes, column.values + offset,
                    std::min(piece_size, column.bytes - offset));
      }
      for (const ParameterPatch& patch : column.parameter_patches) {
        stencil.argument_patches_[patch.parameter].push_back(
            {at(patch.offset), patch.from, patch.part->size});
      }
      for (const std::uint32_t offset : column.entity_patches) {
        stencil.handle_patches_.push_back({at(offset), load<Entity>(column.values + offset).index});
      }
    }
  }
  stencil.links_ = plan.links;
  stencil.roots_ = plan.flat->roots;
  stencil.is_plain_entity_ = plan.entity_count == 1 && stencil.handle_patches_.empty();
  return stencil;
}

}  // namespace prefab::detail
