#include <prefab/world/detail/instantiate.hpp>

#include <algorithm>
#include <utility>

#include <prefab/world/detail/instance_extras.hpp>

namespace prefab::detail {
namespace {

/// A batch is written this many entities at a time, so that each pass finds the last one's cache.
constexpr std::size_t entities_per_chunk = 1024;
constexpr std::size_t entities_per_slice = 8192;

/// Fills `total` bytes with copies of a pattern. What is there doubles until it makes a long copy,
/// but stays small enough to be read from the fastest cache.
void repeat_bytes(std::byte* to, const std::byte* pattern, std::size_t size, std::size_t total) {
  constexpr std::size_t long_copy = 16384;
  copy_bytes(to, pattern, size);
  for (std::size_t done = size; done < total;) {
    const std::size_t more = std::min(size, total - done);
    copy_bytes(to + done, to, more);
    done += more;
    if (size < long_copy) size = done;
  }
}

/// How many bytes of one instance's values are handles or come from arguments.
std::size_t patched_bytes(const ColumnPlan& column, const Instances& instances) {
  std::size_t bytes = column.entity_patches.size() * sizeof(Entity);
  if (instances.arguments == nullptr) return bytes;
  for (const ParameterPatch& patch : column.parameter_patches) {
    if (instances.arguments[patch.parameter].first != nullptr) bytes += patch.part->size;
  }
  return bytes;
}

/// Gives rows to the entities with these numbers in each of `count` instances, and returns the
/// first. Stores that alternate between two arrays wait for each other's cache misses, so the
/// handles and the slots are written in turn.
std::size_t place_many(Slot* slots, Archetype& archetype, std::span<const std::uint32_t> numbers,
                       const Entity* tables, std::size_t stride, std::size_t count) {
  Entity* const first = archetype.entities + archetype.size;
  Entity* last = first;
  if (stride == 1) {
    last = std::copy_n(tables, count, first);
  } else {
    for (const Entity* table = tables; table != tables + count * stride; table += stride) {
      for (const std::uint32_t number : numbers) *last++ = table[number];
    }
  }
  const std::uint32_t id = archetype.id;
  std::uint32_t row = archetype.size;
#if defined(__GNUC__)
#pragma GCC unroll 4
#endif
  for (const Entity& entity : std::span(first, last)) slots[entity.index].place(id, row++);
  return std::exchange(archetype.size, row);
}

PREFAB_INLINE void patch_entities(std::byte* to, const std::byte* values,
                                  std::span<const std::uint32_t> offsets, const Entity* table) {
  for (const std::uint32_t offset : offsets) {
    store(to + offset, table[load<std::uint32_t>(values + offset)]);
  }
}

/// Writes the arguments of `count` instances, from the `first` on, into their values at `to`.
void patch_parameters(std::byte* to, const ColumnPlan& column, const Instances& instances,
                      std::size_t first, std::size_t count) {
  if (instances.arguments == nullptr) return;
  for (const ParameterPatch& patch : column.parameter_patches) {
    const auto [values, stride] = instances.arguments[patch.parameter];
    if (values == nullptr) continue;
    copy_strided(to + patch.offset, column.bytes, values + first * stride + patch.from, stride,
                 patch.part->size, count);
  }
}

PREFAB_INLINE void link(Forest::Links* forest, std::span<const FlatLink> links,
                        const Entity* table) {
  for (const FlatLink one : links) {
    Forest::append(forest, table[one.child].index, table[one.parent].index);
  }
}

PREFAB_INLINE void adopt_roots(Forest::Links* forest, const SpawnPlan& plan, const Entity* table,
                               std::uint32_t parent) {
  if (parent == 0) return;
  for (const std::uint32_t root : plan.flat->roots) {
    Forest::append(forest, table[root].index, parent);
  }
}

PREFAB_INLINE std::byte* place_of(const ColumnPlan& column, std::size_t row) {
  return column.target->values + row * column.target->size;
}

/// Writes one instance's values, all but the entities in them.
PREFAB_INLINE void write_values(std::byte* to, const ColumnPlan& column,
                                const Instances& instances) {
  if (column.period_bytes != column.bytes) [[unlikely]] {
    repeat_bytes(to, column.values, column.period_bytes, column.bytes);
  } else if (column.entity_patches.size() * sizeof(Entity) != column.bytes) {
    copy_bytes(to, column.values, column.bytes);
    patch_parameters(to, column, instances, 0, 1);
  }
}

void write_by_stencil(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  for (std::size_t instance = 0; instance < instances.count; ++instance) {
    const Stamp<false> stamp(*plan.stencil);
    stamp.write_values();
    if (instances.arguments != nullptr) stamp.write_arguments(instances.arguments, instance);
    const Entity* const table = instances.table + instance * plan.entity_count;
    stamp.place(structure.entities, table, instances.parent);
    if (instances.roots != nullptr) instances.roots[instance] = *table;
  }
}

/// A level's blocks, patches and links each range over all its entities. So they take turns, a
/// slice at a time, and share that slice's handles and slots in the cache.
void write_large(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  const std::size_t slices = std::max<std::size_t>(plan.entity_count / entities_per_slice, 1);
  for (const BlockPlan& block : plan.blocks) {
    for (const ColumnPlan& column : block.columns) {
      write_values(place_of(column, block.archetype->size), column, instances);
    }
  }
  for (std::size_t index = 0; index < slices; ++index) {
    const auto slice = [&](auto all) {
      const std::size_t first = all.size() * index / slices;
      return all.subspan(first, all.size() * (index + 1) / slices - first);
    };
    for (const BlockPlan& block : plan.blocks) {
      const std::span<const std::uint32_t> numbers = slice(block.entities);
      const std::size_t row = place_many(structure.entities.slots(), *block.archetype, numbers,
                                         instances.table, plan.entity_count, 1);
      const std::size_t first_row = row - (numbers.data() - block.entities.data());
      for (const ColumnPlan& column : block.columns) {
        patch_entities(place_of(column, first_row), column.values, slice(column.entity_patches),
                       instances.table);
      }
    }
    link(structure.entities.hierarchy.data(), slice(plan.links), instances.table);
  }
  adopt_roots(structure.entities.hierarchy.data(), plan, instances.table, instances.parent);
  if (instances.roots != nullptr && plan.entity_count != 0) *instances.roots = *instances.table;
}

/// A column with no patches is filled in one go; the others a chunk at a time, along with the rows.
void write_block(Slot* slots, const SpawnPlan& plan, const BlockPlan& block,
                 const Instances& instances, std::size_t first, std::size_t count) {
  const std::size_t stride = plan.entity_count;
  const Entity* const tables = instances.table + first * stride;
  const std::size_t row =
      place_many(slots, *block.archetype, block.entities, tables, stride, count);
  for (const ColumnPlan column : block.columns) {
    std::byte* const to = place_of(column, row);
    const std::size_t patched = patched_bytes(column, instances);
    if (patched == 0) {
      if (plan.shares_archetypes || first == 0) {
        const std::size_t filled = plan.shares_archetypes ? count : instances.count;
        repeat_bytes(to, column.values, column.period_bytes, column.bytes * filled);
      }
      continue;
    }
    if (patched != column.bytes) {
      repeat_bytes(to, column.values, column.period_bytes, column.bytes * count);
    }
    for (const std::uint32_t offset : column.entity_patches) {
      const Entity* const handles = tables + load<std::uint32_t>(column.values + offset);
      copy_strided(to + offset, column.bytes, bytes_of(*handles), stride * sizeof(Entity),
                   sizeof(Entity), count);
    }
    patch_parameters(to, column, instances, first, count);
  }
}

void write_batch(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  const std::size_t stride = plan.entity_count;
  const std::size_t chunk = entities_per_chunk / (stride + 1) + 1;
  Forest::Links* const forest = structure.entities.hierarchy.data();
  const bool is_linked = !plan.links.empty() || instances.parent != 0;
  for (std::size_t first = 0; first < instances.count; first += chunk) {
    const std::size_t count = std::min(chunk, instances.count - first);
    const Entity* const tables = instances.table + first * stride;
    for (const BlockPlan& block : plan.blocks) {
      write_block(structure.entities.slots(), plan, block, instances, first, count);
    }
    for (std::size_t instance = 0; is_linked && instance < count; ++instance) {
      link(forest, plan.links, tables + instance * stride);
      adopt_roots(forest, plan, tables + instance * stride, instances.parent);
    }
    if (instances.roots == nullptr || stride == 0) continue;
    Entity* const roots = instances.roots + first;
    if (stride == 1) std::copy_n(tables, count, roots);
    for (std::size_t instance = 0; stride != 1 && instance < count; ++instance) {
      roots[instance] = tables[instance * stride];
    }
  }
}

Archetype& disabled_twin(Structure& structure, std::uint32_t archetype) {
  Archetypes& archetypes = structure.archetypes;
  return archetypes[archetypes.toggle(archetype, archetypes.disabled())];
}

/// There is room for them.
void disable_silently(Structure& structure, std::span<const Entity> entities) {
  for (const Entity entity : entities) {
    const Slot slot = structure.entities.slots()[entity.index];
    structure.move_rows(structure.archetypes[slot.archetype], slot.row, 1,
                        disabled_twin(structure, slot.archetype));
    store(structure.find(entity, structure.archetypes.disabled()), false);
  }
}

}  // namespace

void instantiate(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  ++structure.version;
  // An argument may be borrowed from a column, so what the columns leave lasts until the end.
  std::vector<ColumnMemory::Block> left;
  const auto make_room = [&](Archetype& archetype, const BlockPlan& block) PREFAB_INLINE_LAMBDA {
    const std::size_t rows = block.rows_needed * instances.count;
    if (rows <= archetype.spare_rows()) return;
    ColumnMemory::Block old = structure.archetypes.grow(archetype, rows, structure.version);
    if (instances.arguments != nullptr &&
        (old.heap.data() != nullptr || old.range.data() != nullptr))
      left.push_back(std::move(old));
  };
  for (const BlockPlan& block : plan.blocks) make_room(*block.archetype, block);
  const bool is_disabled = instances.parent != 0 && structure.is_disabled(instances.parent);
  if (is_disabled) [[unlikely]] {
    for (const BlockPlan& block : plan.blocks)
      make_room(disabled_twin(structure, block.archetype->id), block);
  }
  if (plan.event_bytes != 0 || !plan.gapped.empty() || structure.is_listened_to()) {
    write_extras(structure, plan, instances);
  }
  if (plan.stencil && instances.count < least_batch) {
    write_by_stencil(structure, plan, instances);
  } else if (instances.count == 1 && !plan.shares_archetypes) {
    write_large(structure, plan, instances);
  } else {
    write_batch(structure, plan, instances);
  }
  if (is_disabled) [[unlikely]] {
    disable_silently(structure, {instances.table, instances.count * plan.entity_count});
  }
}

}  // namespace prefab::detail
