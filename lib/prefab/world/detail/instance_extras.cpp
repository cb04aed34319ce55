#include <prefab/world/detail/instance_extras.hpp>

#include <prefab/command/detail/flat_row.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {
namespace {

void write_row(std::byte* to, const FlatColumn& column, std::size_t row, const Instances& instances,
               std::size_t instance, const Entity* table) {
  FlatRow(column, static_cast<std::uint32_t>(row))
      .write({table, 1, instances.arguments, instance}, to);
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

}  // namespace

void write_extras(Structure& structure, const SpawnPlan& plan, const Instances& instances) {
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
  queue.reserve_more(size_of_many(instances.count, plan.event_bytes));
  for_each_instance(plan, instances, [&](std::size_t instance, const Entity* table) {
    if (structure.is_listened_to()) {
      announce_instance(structure, *plan.flat, table);
      for (std::size_t entity = 0;
           structure.is_disabled(instances.parent) && entity < plan.entity_count; ++entity)
        structure.announce_added(table[entity], structure.archetypes.disabled());
    }
    for (const auto& [source, value] : plan.flat->events) {
      std::byte* to = queue.push_uninitialized(value.type->detail.key,
                                               source == no_entity ? Entity{} : table[source],
                                               value.type->size, true);
      write_row(to, value, 0, instances, instance, table);
    }
  });
}

}  // namespace prefab::detail
