#include <prefab/reload/plugin.hpp>

#include <prefab/schema/detail/literals.hpp>
#include <prefab/world/detail/structure.hpp>
#include <prefab/world/world.hpp>

namespace prefab {

void copy_literals(World& world) {
  const auto copy = [&](const Type& type, const std::byte* value) {
    detail::intern_literals(world.registry(), type, const_cast<std::byte*>(value));
  };
  const detail::EntityTable& entities = structure_of(world).entities;
  for (std::uint32_t index = 1; index < entities.slot_count(); ++index) {
    for (const Type* type : world.components(entities.at(index)))
      copy(*type, world.try_get(entities.at(index), *type));
  }

  if (const auto& origins = structure_of(world).origins) {
    for (const auto& group : origins->groups()) {
      if (group == nullptr) continue;
      group->each_row([&](const Entity* row) {
        for (const detail::OriginGroup::Argument& argument : group->arguments)
          copy(*argument.parameter.type, detail::bytes_of(row[argument.cell]));
      });
    }
  }

  detail::KeyMap<const Type> removals;
  for (const Type* type : world.registry().types()) {
    if (type->role == Role::component) removals.insert(detail::removed_key(*type), type);
  }
  const detail::Dispatcher& events = dispatcher_of(world.events());
  for (const detail::EventQueue* queue : {&events.this_frame, &events.next_frame}) {
    queue->each([&](const detail::QueuedEvent& event) {
      const Type* type = find_by_key(world.registry(), event.key());
      if (type == nullptr) type = removals.find(event.key());
      if (type != nullptr) copy(*type, event.payload());
    });
  }
}

}  // namespace prefab
