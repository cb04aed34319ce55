#include <prefab/world/world.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/core/detail/catching_bad_alloc.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/player.hpp>

namespace prefab {
namespace {

using detail::catching_bad_alloc;

template <class Source>
Result<Entity> spawn_one(detail::Player& player, const Source& source,
                         const SpawnOptions& options) {
  return catching_bad_alloc([&]() -> Result<Entity> {
    Entity root;
    if (const Result<> spawned = player.spawn(source, {&root, 1}, options); !spawned)
      return spawned.error();
    return root;
  });
}

Error dead_entity_error(Entity entity) {
  return {ErrorCode::dead_entity,
          fmt::format("the entity {} is not alive", detail::entity_to_string(entity))};
}

}  // namespace

void detail::throw_missing(const Structure& structure, Entity entity, const Store& store) {
  if (!structure.entities.is_alive(entity)) {
    Error error = dead_entity_error(entity);
    error.message += ", so it has no " + store.type->name;
    throw_error(error);
  }
  throw_error({ErrorCode::not_found,
               fmt::format("the entity {} has no {}", entity_to_string(entity), store.type->name)});
}

World::World(const Library& library)
    : registry_(library.registry()),
      events_(registry_),
      structure_(registry_, dispatcher_of(events_)),
      player_(std::make_unique<detail::Player>(registry_, structure_)) {}

World::~World() = default;

Result<Entity> World::spawn(Prefab prefab) {
  const detail::SpawnPlan* plan = player_->plans.find(prefab);
  if (plan == nullptr || plan->entity_count == 0) [[unlikely]] {
    return spawn(prefab, {});
  }
  return catching_bad_alloc([&]() -> Result<Entity> { return player_->spawn(*plan); });
}

Result<Entity> World::spawn(Prefab prefab, const SpawnOptions& options) {
  return spawn_one(*player_, prefab, options);
}

Result<Entity> World::spawn(const Buffer& buffer, const SpawnOptions& options) {
  return spawn_one(*player_, buffer, options);
}

Result<> World::spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args,
                           Entity parent) {
  return catching_bad_alloc(
      [&] { return player_->spawn(prefab, roots, {.parent = parent, .args = args}); });
}

Result<ReplayReport> World::replay(const Buffer& buffer, const SpawnOptions& options) {
  return catching_bad_alloc([&] { return player_->replay(buffer, options); });
}

Result<ReplayReport> World::apply(Recorder& recorder) {
  // The commands are taken out meanwhile, so that an extension may record into the same recorder.
  detail::Recording commands(recorder.registry());
  std::swap(commands, recording_of(recorder));
  Result<ReplayReport> report = catching_bad_alloc([&]() -> Result<ReplayReport> {
    if (const Result<> checked = commands.finish(); !checked) return checked.error();
    return player_->replay_commands(commands.data(), {});
  });
  commands.clear();
  if (recorder.empty()) std::swap(commands, recording_of(recorder));
  return report;
}

Result<> World::add_extension(std::string_view name, detail::TypeKey key, std::string_view cpp_name,
                              std::function<void(Entity, const std::byte*)> handler) {
  const Type* type = find_by_key(registry_, key);
  if (type == nullptr) return unknown_type_error(registry_, cpp_name);
  if (player_->extensions
          .try_emplace(std::string(name), detail::Extension{type, std::move(handler)})
          .second) {
    return {};
  }
  return Error{ErrorCode::already_exists,
               "the world has an extension " + detail::quote(name) + " already"};
}

bool World::destroy(Entity entity) {
  if (!is_alive(entity)) return false;
  structure_.destroy(entity);
  return true;
}

std::vector<const Type*> World::components(Entity entity) const {
  std::vector<const Type*> types;
  if (!is_alive(entity)) return types;
  const detail::Archetypes& archetypes = structure_.archetypes;
  for (const detail::Store* store :
       archetypes[structure_.entities.find(entity)->archetype].stores) {
    types.push_back(store->type);
  }
  for (const detail::Store* store : archetypes.gapped_in_use()) {
    if (store->gapped.find(entity.index) != nullptr) types.push_back(store->type);
  }
  std::sort(types.begin(), types.end(),
            [](const Type* left, const Type* right) { return left->detail.id < right->detail.id; });
  return types;
}

const std::byte* World::try_get(Entity entity, const Type& component) const {
  const detail::Store* store = structure_.archetypes.find_store(component);
  detail::expect(store != nullptr, "try_get() takes a component of the world's own registry");
  return structure_.find(entity, *store);
}

Result<> World::set_parent(Entity child, Entity parent) {
  if (!is_alive(child)) return dead_entity_error(child);
  if (parent && !is_alive(parent)) return dead_entity_error(parent);
  if (structure_.entities.hierarchy.set_parent(child.index, parent.index)) return {};
  return Error{ErrorCode::cycle,
               fmt::format("under {}, the entity {} would be its own ancestor",
                           detail::entity_to_string(parent), detail::entity_to_string(child))};
}

Entity World::parent(Entity child) const {
  const detail::EntityTable& entities = structure_.entities;
  return is_alive(child) ? entities.at(entities.hierarchy[child.index].parent) : Entity{};
}

Result<> World::run_events() {
  player_->plans.drop_stale();
  return structure_.events.run([this](Entity source) { return is_alive(source); });
}

}  // namespace prefab
