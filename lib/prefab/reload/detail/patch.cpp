#include <prefab/reload/detail/patch.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

#include <prefab/reload/detail/edits.hpp>
#include <prefab/schema/detail/equality.hpp>
#include <prefab/world/world.hpp>

namespace prefab::detail {
namespace {

using Reason = LeftAlone::Reason;

/// Those of `entities` that are in `wanted`, or with `inside` false those that are not, in order.
std::vector<Entity> filtered(const std::vector<Entity>& entities, const std::vector<Entity>& wanted,
                             bool inside = true) {
  const std::set<Entity> members(wanted.begin(), wanted.end());
  std::vector<Entity> kept;
  std::copy_if(entities.begin(), entities.end(), std::back_inserter(kept),
               [&](Entity entity) { return members.contains(entity) == inside; });
  return kept;
}

std::vector<Entity> baked_children(const Baked& baked, std::uint32_t entity) {
  std::vector<Entity> children;
  for (const std::uint32_t child : baked.version[entity].children)
    children.push_back(baked.entities[child]);
  return children;
}

}  // namespace

Patch::Patch(World& world, Instance& instance, std::shared_ptr<const Version> target,
             BoundSources arguments, const Matching& matching, const ReloadOptions& options,
             ReloadReport& report)
    : world_(world),
      instance_(instance),
      target_(std::move(target)),
      matching_(matching),
      options_(options),
      report_(report),
      old_{*instance.version, instance.entities,
           bind_kept_arguments(instance, *instance.version).value()},
      new_{*target_, std::vector<Entity>(target_->buffer().entity_count()), std::move(arguments)},
      commands_(world.registry()) {}

Result<> Patch::apply() && {
  for (const KeptArgument& argument : instance_.arguments) {
    const Text name = argument.parameter.name;
    if (has_parameter(old_.version, name) && !has_parameter(new_.version, name)) {
      leave(Reason::argument_unused, "/", std::string(name.view()));
    }
  }
  pair_entities();
  for (const std::uint32_t entity : new_.version.top_down()) {
    if (is_relative(new_.entities[entity])) {
      fill_new_entity(entity);
    } else if (matching_.old_of_new[entity] != no_entity) {
      update_components(entity);
    }
  }
  for (const std::uint32_t entity : new_.version.top_down()) {
    if (world_.is_alive(new_.entities[entity])) order_children(entity);
  }
  remove_entities();
  raise_events_of_new_entities();
  return replay();
}

void Patch::leave(Reason reason, const std::string& path, std::string subject) {
  report_.left_alone.push_back(
      {reason, instance_.prefab, instance_.root, path, std::move(subject)});
}

void Patch::pair_entities() {
  for (const std::uint32_t entity : new_.version.top_down()) {
    const std::uint32_t parent = new_.version[entity].parent;
    const Entity owner = parent == no_entity ? instance_.parent : new_.entities[parent];
    if (matching_.old_of_new[entity] != no_entity) {
      new_.entities[entity] = old_.entities[matching_.old_of_new[entity]];
    } else if (is_relative(owner) || world_.is_alive(owner) || (parent == no_entity && !owner)) {
      new_.entities[entity] = commands_.reserve();
      commands_.on(new_.entities[entity]).set_parent(owner);
      ++report_.entities_added;
    } else {
      leave(Reason::entity_destroyed, new_.version.path(entity));
    }
  }
}

void Patch::fill_new_entity(std::uint32_t entity) {
  for (const FlatColumn& column : new_.version[entity].components) add_component(entity, column);
}

void Patch::add_component(std::uint32_t entity, const FlatColumn& column) {
  const std::uint32_t row = new_.version[entity].row;
  const std::vector<std::byte> value = new_.value(column, row);
  mark_relative_handles(commands_.on(new_.entities[entity]).add(*column.type, value.data()), column,
                        row, value.data());
}

void Patch::raise_events_of_new_entities() {
  for (const auto& [source, column] : new_.version.flat().events) {
    if (source == no_entity || !is_relative(new_.entities[source])) continue;
    const std::vector<std::byte> value = new_.value(column, 0);
    mark_relative_handles(commands_.on(new_.entities[source]).raise(*column.type, value.data()),
                          column, 0, value.data());
  }
}

/// The recorder finds them by itself in every type that has a schema.
void Patch::mark_relative_handles(EntityRecorder recorded, const FlatColumn& column,
                                  std::uint32_t row, const std::byte* value) {
  if (column.type->kind != Kind::opaque) return;
  FlatRow(column, row).for_each_handle([&](std::uint32_t offset) {
    if (is_relative(load<Entity>(value + offset))) recorded.patch_entity(offset);
  });
}

void Patch::update_components(std::uint32_t entity) {
  const Version::Part& before = old_.version[matching_.old_of_new[entity]];
  const Version::Part& after = new_.version[entity];
  for (const FlatColumn& column : after.components) {
    if (const FlatColumn* old_column = before.find(*column.type)) {
      edit_component(entity, *old_column, column);
    } else {
      gain_component(entity, column);
    }
  }
  for (const FlatColumn& column : before.components) {
    if (after.find(*column.type) == nullptr) lose_component(new_.entities[entity], *column.type);
  }
}

void Patch::gain_component(std::uint32_t entity, const FlatColumn& column) {
  const Entity handle = new_.entities[entity];
  const Type& type = *column.type;
  if (!world_.is_alive(handle))
    return leave(Reason::entity_destroyed, new_.version.path(entity), type.name);
  const std::byte* live = world_.try_get(handle, type);
  if (live == nullptr || options_.overwrite) {
    add_component(entity, column);
    ++report_.components_added;
    return;
  }
  instance_.games_components.emplace(handle, &type);
  if (!same_value(type, live, new_.value(column, new_.version[entity].row).data())) {
    leave(Reason::component_added, new_.version.path(entity), type.name);
  }
}

void Patch::edit_component(std::uint32_t entity, const FlatColumn& old_column,
                           const FlatColumn& column) {
  const Entity handle = new_.entities[entity];
  const Type& type = *column.type;
  const std::string& path = new_.version.path(entity);
  const auto old_value = old_.value(old_column, old_.version[matching_.old_of_new[entity]].row);
  const auto new_value = new_.value(column, new_.version[entity].row);
  if (same_value(type, old_value.data(), new_value.data())) return;
  if (!world_.is_alive(handle)) return leave(Reason::entity_destroyed, path, type.name);
  const std::byte* live = world_.try_get(handle, type);
  if (live == nullptr) return leave(Reason::component_removed, path, type.name);

  for (FieldEdit& edit : find_edits(type, old_value.data(), new_value.data(), live)) {
    if (edit.game_changed_it && !options_.overwrite) {
      leave(Reason::field_changed, path, std::move(edit.name));
      continue;
    }
    ++report_.fields_set;
    if (type.kind == Kind::opaque) {
      add_component(entity, column);
    } else {
      commands_.on(handle).set(type, edit.offset, *edit.part, &new_value[edit.offset]);
    }
  }
}

void Patch::lose_component(Entity entity, const Type& component) {
  const bool is_the_games = instance_.games_components.erase({entity, &component}) != 0;
  if ((is_the_games && !options_.overwrite) || world_.try_get(entity, component) == nullptr) return;
  commands_.on(entity).remove(component);
  ++report_.components_removed;
}

/// The prefab's children come first, in its order, and then whatever the game attached.
void Patch::order_children(std::uint32_t entity) {
  const std::vector<Entity> before = baked_children(old_, matching_.old_of_new[entity]);
  const std::vector<Entity> after = baked_children(new_, entity);
  if (filtered(before, after) == after) return;

  const Entity parent = new_.entities[entity];
  const Children children = world_.children(parent);
  std::vector<Entity> live(children.begin(), children.end());
  if (filtered(live, before) != filtered(before, live) && !options_.overwrite) {
    return leave(Reason::children_sorted, new_.version.path(entity));
  }
  std::copy_if(after.begin(), after.end(), std::back_inserter(live), is_relative);
  for (const Entity child : filtered(after, live)) commands_.on(child).set_parent(parent);
  for (const Entity child : filtered(live, after, false)) commands_.on(child).set_parent(parent);
}

/// A child that the game has carried off stays, and keeps all that is below it.
std::set<Entity> Patch::choose_removed_entities() {
  std::set<Entity> removed;
  for (const std::uint32_t entity : old_.version.top_down()) {
    const Entity handle = old_.entities[entity];
    if (matching_.new_of_old[entity] != no_entity || !world_.is_alive(handle)) continue;
    const std::uint32_t parent = old_.version[entity].parent;
    const Entity owner = parent == no_entity ? instance_.parent : old_.entities[parent];
    if (!options_.overwrite && world_.parent(handle) != owner) {
      leave(Reason::entity_moved, old_.version.path(entity));
    } else if (options_.overwrite || parent == no_entity ||
               matching_.new_of_old[parent] != no_entity || removed.contains(owner)) {
      removed.insert(handle);
    }
  }
  return removed;
}

void Patch::remove_entities() {
  const std::set<Entity> removed = choose_removed_entities();
  for (const Entity entity : removed) {
    Entity heir = entity;
    while (removed.contains(heir)) heir = world_.parent(heir);
    for (const Entity child : world_.children(entity)) {
      if (!removed.contains(child)) commands_.on(child).set_parent(heir);
    }
  }
  for (const Entity entity : removed) {
    if (!removed.contains(world_.parent(entity))) commands_.on(entity).destroy();
  }
  report_.entities_removed += removed.size();
}

Result<> Patch::replay() {
  if (!commands_.empty()) {
    const Result<Buffer> buffer = std::move(commands_).seal();
    if (!buffer) return buffer.error();
    std::vector<Entity> created(buffer->entity_count());
    const Result<ReplayReport> replayed = world_.replay(*buffer, {.entities = created});
    if (!replayed) return replayed.error();
    for (Entity& entity : new_.entities) {
      if (is_relative(entity)) entity = created[entity.index];
    }
    ++report_.instances;
  }
  for (KeptArgument& argument : instance_.arguments) {
    Text& name = argument.parameter.name;
    name = world_.registry().text(present_parameter_name(data_of(target_->buffer()), name.view()));
  }
  instance_.entities = std::move(new_.entities);
  instance_.version = std::move(target_);
  return {};
}

}  // namespace prefab::detail
