#include <prefab/world/detail/instantiate.hpp>

#include <algorithm>

#include <prefab/core/detail/on_failure.hpp>

namespace prefab::detail {
namespace {

/// A batch is written this many entities at a time, so that each pass finds the last one's cache.
constexpr std::size_t entities_per_chunk = 512;

PREFAB_INLINE void patch_entities(std::byte* to, const std::byte* values,
                                  std::span<const std::uint32_t> offsets, const Entity* table) {
  for (const std::uint32_t offset : offsets)
    store(to + offset, table[load<std::uint32_t>(values + offset)]);
}

/// `to` holds the bytes of the column from `start` on.
PREFAB_INLINE void patch_parameters(std::byte* to, std::size_t start,
                                    std::span<const ParameterPatch> patches,
                                    const BoundArgument* arguments, std::size_t instance) {
  for (const ParameterPatch& patch : patches) {
    const BoundArgument& argument = arguments[patch.parameter];
    if (argument.first == nullptr) continue;
    copy_bytes(to + (patch.offset - start),
               argument.first + instance * argument.stride + patch.from, patch.part->size);
  }
}

/// Writes one row of a column to a place of its own.
void write_row(std::byte* to, const FlatColumn& column, std::size_t row, const Instances& instances,
               std::size_t instance, const Entity* table) {
  const std::size_t start = row * column.type->size;
  const std::size_t end = start + column.type->size;
  copy_bytes(to, column.values + start, column.type->size);
  const std::span<const std::uint32_t> offsets = column.entity_patches;
  for (auto offset = std::lower_bound(offsets.begin(), offsets.end(), start);
       offset != offsets.end() && *offset < end; ++offset) {
    store(to + (*offset - start), table[load<std::uint32_t>(column.values + *offset)]);
  }
  if (instances.arguments == nullptr) return;
  const auto first_from = [&](std::size_t offset) {
    return std::partition_point(column.parameter_patches.begin(), column.parameter_patches.end(),
                                [&](const ParameterPatch& patch) { return patch.offset < offset; });
  };
  patch_parameters(to, start, {first_from(start), first_from(end)}, instances.arguments, instance);
}

/// Calls `visit(instance, table)` with each instance's own part of the table.
template <class Visit>
void for_each_instance(const SpawnPlan& plan, const Instances& instances, const Visit& visit) {
  for (std::size_t instance = 0; instance < instances.count; ++instance) {
    visit(instance, instances.table + instance * plan.entity_count);
  }
}

/// Calls `visit(instance, table, gapped, row)` for each gapped component.
template <class Visit>
void for_each_gapped(const SpawnPlan& plan, const Instances& instances, const Visit& visit) {
  for_each_instance(plan, instances, [&](std::size_t instance, const Entity* table) {
    for (const GappedPlan& gapped : plan.gapped) {
      for (std::size_t row = 0; row < gapped.entities.size(); ++row)
        visit(instance, table, gapped, row);
    }
  });
}

void announce_instance(Structure& structure, const Flat& flat, const Entity* table) {
  for (std::size_t entity = 0; entity < flat.entity_count; ++entity) {
    structure.announce(type_key<Created>, table[entity]);
  }
  for (const FlatBlock& block : flat.blocks) {
    for (const FlatColumn& column : block.columns) {
      const TypeKey key = added_key(*column.type);
      if (!structure.events.channels.is_heard(key)) continue;
      for (const std::uint32_t entity : block.entities) structure.announce(key, table[entity]);
    }
  }
}

// Neither can be seen before the entities are alive, so on a failure they are simply taken back.
void write_events_and_gapped(Structure& structure, const SpawnPlan& plan,
                             const Instances& instances) {
  EventQueue& queue = structure.events.this_frame;
  const OnFailure undo([&, size = queue.byte_size()] {
    queue.truncate(size);
    for_each_gapped(
        plan, instances,
        [](std::size_t, const Entity* table, const GappedPlan& gapped, std::size_t row) {
          gapped.store->gapped.erase(table[gapped.entities[row]].index);
        });
  });
  for_each_gapped(
      plan, instances,
      [&](std::size_t instance, const Entity* table, const GappedPlan& gapped, std::size_t row) {
        std::byte* to =
            structure.archetypes.insert_gapped(*gapped.store, table[gapped.entities[row]].index);
        write_row(to, *gapped.column, row, instances, instance, table);
      });
  queue.reserve_more(plan.event_bytes * instances.count);
  for_each_instance(plan, instances, [&](std::size_t instance, const Entity* table) {
    if (structure.is_listened_to()) announce_instance(structure, *plan.flat, table);
    for (const auto& [source, value] : plan.flat->events) {
      std::byte* to = queue.push_uninitialized(value.type->detail.key,
                                               source == no_entity ? Entity{} : table[source],
                                               value.type->size, true);
      write_row(to, value, 0, instances, instance, table);
    }
  });
}

/// Fills `count` × `size` bytes with copies of one pattern, doubling what is there.
void repeat_bytes(std::byte* to, const std::byte* pattern, std::size_t size, std::size_t count) {
  copy_bytes(to, pattern, size);
  for (std::size_t done = size; done < size * count; done *= 2) {
    copy_bytes(to + done, to, std::min(done, size * count - done));
  }
}

/// Writes the instances from `first` on. With `Single` there is one, and the loops over them
/// vanish.
template <bool Single>
PREFAB_INLINE void write_block(Slot* slots, const BlockPlan& block, std::size_t stride,
                               const Instances& instances, std::size_t first, std::size_t count) {
  if constexpr (Single) count = 1;
  const Entity* const tables = instances.table + first * stride;
  Archetype& archetype = *block.archetype;
  const std::uint32_t id = archetype.id;
  const std::uint32_t first_row = archetype.size;
  Entity* const entities = archetype.entities;
  const std::span<const std::uint32_t> numbers = block.entities;

  std::uint32_t row = first_row;
  const auto place = [&](Entity entity) {
    entities[row] = entity;
    slots[entity.index] = {entity.generation, id, row++};
  };
  if (!Single && numbers.size() == 1) {
    const Entity* const own = tables + numbers[0];
    for (std::size_t instance = 0; instance < count; ++instance) place(own[instance * stride]);
  } else {
    for (std::size_t instance = 0; instance < count; ++instance) {
      for (const std::uint32_t number : numbers) place(tables[instance * stride + number]);
    }
  }
  archetype.size = row;

  for (const ColumnPlan& column : block.columns) {
    std::byte* const to = column.target->values + first_row * column.target->size;
    const std::size_t bytes = column.bytes;
    const std::byte* const values = column.values;
    const std::span<const std::uint32_t> offsets = column.entity_patches;
    if constexpr (Single) {
      copy_bytes(to, values, bytes);
    } else {
      repeat_bytes(to, values, bytes, count);
    }
    for (std::size_t instance = 0; instance < count && !offsets.empty(); ++instance) {
      patch_entities(to + instance * bytes, values, offsets, tables + instance * stride);
    }
    if (instances.arguments == nullptr || column.parameter_patches.empty()) continue;
    for (std::size_t instance = 0; instance < count; ++instance) {
      patch_parameters(to + instance * bytes, 0, column.parameter_patches, instances.arguments,
                       first + instance);
    }
  }
}

template <bool Single>
PREFAB_INLINE void write_instances(Structure& structure, const SpawnPlan& plan,
                                   const Instances& instances, std::size_t first,
                                   std::size_t count) {
  const std::size_t stride = plan.entity_count;
  for (const BlockPlan& block : plan.blocks) {
    write_block<Single>(structure.entities.slots(), block, stride, instances, first, count);
  }
  const std::span<const FlatLink> links = plan.links;
  const std::uint32_t parent = instances.parent;
  if (links.empty() && parent == 0) return;
  Forest::Links* const forest = structure.entities.hierarchy.data();
  for (std::size_t instance = first; instance < first + count; ++instance) {
    const Entity* const table = instances.table + instance * stride;
    for (const FlatLink link : links)
      Forest::append(forest, table[link.child].index, table[link.parent].index);
    if (parent == 0) continue;
    for (const std::uint32_t root : plan.flat->roots)
      Forest::append(forest, table[root].index, parent);
  }
}

void write_batch(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  const std::size_t chunk = entities_per_chunk / (plan.entity_count + 1) + 1;
  for (std::size_t first = 0; first < instances.count; first += chunk) {
    write_instances<false>(structure, plan, instances, first,
                           std::min(chunk, instances.count - first));
  }
}

}  // namespace

void instantiate(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
  ++structure.version;
  for (const BlockPlan& block : plan.blocks) {
    block.archetype->reserve_more(block.rows_needed * instances.count);
  }
  if (plan.event_bytes != 0 || !plan.gapped.empty() || structure.is_listened_to()) {
    write_events_and_gapped(structure, plan, instances);
  }
  if (instances.count == 1) {
    write_instances<true>(structure, plan, instances, 0, 1);
  } else {
    write_batch(structure, plan, instances);
  }
}

}  // namespace prefab::detail
