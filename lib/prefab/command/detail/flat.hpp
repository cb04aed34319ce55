// The operands of a flat buffer's wide commands. Spawning copies the columns and applies the
// patches, as a loader does with an executable's sections and relocations.
//
// An entity is known by its number in the buffer. All spans point into memory that the buffer keeps
// alive: its own arena, or the bytes of a bundle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <prefab/schema/type.hpp>

namespace prefab::detail {

inline constexpr std::uint32_t no_entity = ~std::uint32_t{0};

struct ParameterPatch {
  std::uint32_t offset;  ///< In the column.
  std::uint32_t parameter;
  std::uint32_t from;  ///< In the argument.
  const Type* part;
};

/// The values of one type, side by side. They hold the parameters' defaults, so a patch is needed
/// only where there is an argument.
struct FlatColumn {
  const std::byte* at(std::size_t row) const { return values + row % period * type->size; }

  const Type* type = nullptr;
  const std::byte* values = nullptr;
  /// How many values there are. It divides the rows, and is less only if there are no patches: the
  /// values then repeat, as they do in a level that has many copies of a prefab.
  std::uint32_t period = 1;
  /// The offset of every relative handle in `values`, ascending. All other entities are null.
  std::span<const std::uint32_t> entity_patches;
  /// Ascending by offset. They overlap neither each other nor a relative handle.
  std::vector<ParameterPatch> parameter_patches;
};

/// The entities that have one set of components, whichever way a world stores those.
struct FlatBlock {
  std::span<const std::uint32_t> entities;  ///< The entity of each row, ascending. Never empty.
  std::vector<FlatColumn> columns;          ///< Sorted by the type's name.
};

struct FlatLink {
  std::uint32_t child;
  std::uint32_t parent;
};

struct FlatEvent {
  std::uint32_t source = no_entity;
  FlatColumn value;  ///< One row.
};

struct Flat {
  std::uint32_t entity_count = 0;
  std::vector<FlatBlock> blocks;  ///< Each entity is in exactly one.
  /// An entity is a child, at most once, before it is a parent; siblings are in their order.
  /// Flattening gives pre-order, but a file is held to no more than this.
  std::span<const FlatLink> links;
  std::vector<std::uint32_t> roots;  ///< The entities that are nobody's child, ascending.
  std::vector<FlatEvent> events;
  /// Each entity's name followed by `/`, in order; or empty if none has a name.
  std::string_view names;
};

}  // namespace prefab::detail
