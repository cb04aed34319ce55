#include <prefab/world/world.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/bundle/library.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/world_state.hpp>

namespace prefab {
namespace {

using detail::catching_bad_alloc;

template <class Source>
PREFAB_NOINLINE Result<Entity> spawn_in_full(detail::BufferRunner& runner, Source source,
                                             const SpawnOptions& options) {
  return catching_bad_alloc([&]() -> Result<Entity> {
    Entity root;
    if (const Result<> spawned = runner.spawn(source, {&root, 1}, options); !spawned)
      return spawned.error();
    return root;
  });
}

/// Spawns by a plan that `can_stamp`, and gives the new entities; or null, if there is no room.
template <bool IsSingle>
PREFAB_INLINE const Entity* stamp_one(detail::Structure& structure, const detail::SpawnPlan& plan,
                                      const std::byte* row, std::uint64_t given,
                                      std::uint32_t parent) {
  const std::size_t count = IsSingle ? 1 : plan.entity_count;
  const Entity* const table = structure.entities.peek(count);
  if (!detail::Stamp<IsSingle>(*plan.stencil).make(structure, table, row, given, parent))
      [[unlikely]] {
    return nullptr;
  }
  structure.entities.take(count);
  return table;
}

PREFAB_NOINLINE const Entity* stamp_several(detail::Structure& structure,
                                            const detail::SpawnPlan& plan, const std::byte* row,
                                            std::uint64_t given, std::uint32_t parent) {
  return stamp_one<false>(structure, plan, row, given, parent);
}

PREFAB_INLINE const Entity* stamp(detail::Structure& structure, const detail::SpawnPlan& plan,
                                  const std::byte* row, std::uint64_t given, std::uint32_t parent) {
  if (!plan.stencil->is_single()) return stamp_several(structure, plan, row, given, parent);
  return stamp_one<true>(structure, plan, row, given, parent);
}

PREFAB_INLINE bool has_usual_options(const detail::Structure& structure, std::size_t entity_count,
                                     const SpawnOptions& options) {
  return (std::bit_cast<std::uint64_t>(options.parent) == 0 ||
          structure.is_enabled(options.parent)) &&
         (options.entities.empty() || options.entities.size() >= entity_count);
}

PREFAB_INLINE void hand_back(const Entity* made, std::size_t count, const SpawnOptions& options) {
  if (!options.entities.empty()) [[unlikely]] {
    std::copy_n(made, count, options.entities.data());
  }
}

/// Null if anything is unusual or wrong, or there is no room.
template <bool KeepsOrigin>
PREFAB_INLINE const Entity* stamp_with_options(detail::Structure& structure,
                                               const detail::SpawnPlan& plan,
                                               [[maybe_unused]] Prefab prefab,
                                               const SpawnOptions& options) {
  alignas(8) std::array<std::byte, detail::ParameterTable::largest_row + 16> row;
  std::uint64_t given = 0;

  if (!plan.pack(options.args, row.data(), given) ||
      !has_usual_options(structure, plan.entity_count, options)) [[unlikely]] {
    return nullptr;
  }
  const bool has_formulas = (given & detail::ParameterTable::results_bit) != 0;
  const auto seed = [&]()
                        PREFAB_INLINE_LAMBDA { return options.seed.value_or(structure.next_seed); };
  if (has_formulas && !plan.data->formula_program.run_on_row(row.data(), given, seed()))
    return nullptr;
  [[maybe_unused]] detail::OriginGroup* group = nullptr;
  if constexpr (KeepsOrigin) {
    group = structure.origins->ready_group(*slot_of(prefab), *plan.data, given,
                                           options.parent.index != 0);
    if (group == nullptr) return nullptr;
  }
  const Entity* const made = stamp(structure, plan, row.data(), given, options.parent.index);
  if (made == nullptr) [[unlikely]] {
    return nullptr;
  }
  if constexpr (KeepsOrigin)
    structure.origins->add_packed(*group, made, options.parent, has_formulas ? seed() : 0,
                                  row.data());
  if (has_formulas && !options.seed) structure.next_seed += plan.data->seed_count;
  hand_back(made, plan.entity_count, options);
  return made;
}

template <bool KeepsOrigin>
PREFAB_NOINLINE Result<Entity> spawn_by_row(detail::WorldState& state,
                                            const detail::SpawnPlan& plan, Prefab prefab,
                                            const SpawnOptions& options) try {
  if (const Entity* made = stamp_with_options<KeepsOrigin>(state.structure, plan, prefab, options))
      [[likely]] {
    return *made;
  }
  return spawn_in_full(state.runner, prefab, options);
} catch (const std::bad_alloc&) {
  return detail::out_of_memory();
}

template <bool IsSingle>
PREFAB_NOINLINE Result<Entity> spawn_by_shortcut(detail::WorldState& state,
                                                 const detail::SpawnPlan& plan, Prefab prefab,
                                                 const SpawnOptions& options) try {
  detail::Structure& structure = state.structure;
  const std::size_t count = IsSingle ? 1 : plan.entity_count;
  const detail::Shortcut* const shortcut = plan.find_shortcut(options.args);
  if (shortcut != nullptr && has_usual_options(structure, count, options)) [[likely]] {
    const Entity* const table = structure.entities.peek(count);
    if (detail::Stamp<IsSingle>(shortcut->stencil)
            .make(structure, table, options.args, options.parent.index)) [[likely]] {
      structure.entities.take(count);
      hand_back(table, count, options);
      return *table;
    }
  }
  return spawn_by_row<false>(state, plan, prefab, options);
} catch (const std::bad_alloc&) {
  return detail::out_of_memory();
}

Result<ReplayReport> finish_and_run(detail::BufferRunner& runner, detail::Recording& commands) {
  const detail::OnFailure forget([&] { commands.clear(); });
  Result<ReplayReport> report = catching_bad_alloc([&]() -> Result<ReplayReport> {
    if (const Result<> checked = commands.finish(); !checked) return checked.error();
    return runner.replay_commands(commands.data(), {});
  });
  commands.clear();
  return report;
}

detail::Origins::Found find_origin(const detail::Structure& structure, Entity entity) {
  if (structure.origins == nullptr) {
    detail::throw_error({ErrorCode::invalid_argument,
                         "the world keeps no origins; call keep_origins() before spawning"});
  }
  return structure.origins->find(entity);
}

Error dead_entity_error(Entity entity) {
  return {ErrorCode::dead_entity,
          fmt::format("the entity {} is not alive", detail::entity_to_string(entity))};
}

}  // namespace

void detail::throw_missing(const EntityView& entities, Entity entity, const StoreView& store) {
  if (!entities.is_alive(entity)) {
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
      state_(std::make_unique<detail::WorldState>(registry_, dispatcher_of(events_))),
      entities_(state_->structure.entities),
      stores_(state_->structure.archetypes.store_views()) {
  const auto switch_over = [this](Entity entity, const std::byte* is_enabled) {
    set_enabled(entity, detail::load<bool>(is_enabled));
  };
  state_->runner.extensions.try_emplace(
      std::string(detail::set_enabled_extension),
      detail::Extension{registry_.find("bool").value(), switch_over});
}

// The singletons end while the world is whole, so that their destructors can use it.
World::~World() { state_->singletons.clear(); }

detail::WorldState& detail::state_of(World& world) { return *world.state_; }
const detail::WorldState& detail::state_of(const World& world) { return *world.state_; }
detail::Structure& structure_of(World& world) { return world.state_->structure; }
const detail::Structure& structure_of(const World& world) { return world.state_->structure; }
detail::BufferRunner& runner_of(World& world) { return world.state_->runner; }

// These two take the stencil's way where they can. All else, errors too, is for `spawn_in_full`.

Result<Entity> World::spawn(Prefab prefab) try {
  detail::WorldState& state = *state_;
  const detail::SpawnPlan* const plan = state.runner.plans.find(prefab);
  if (plan != nullptr && plan->can_stamp(state.structure)) [[likely]] {
    if (plan->data->parameter_table.always_given() != 0) return spawn(prefab, {});
    if (const Entity* made = stamp(state.structure, *plan, nullptr, 0, 0)) return *made;
  }
  return spawn(prefab, {});
} catch (const std::bad_alloc&) {
  return detail::out_of_memory();
}

Result<Entity> World::spawn(Prefab prefab, const SpawnOptions& options) {
  detail::WorldState& state = *state_;
  const detail::SpawnPlan* const plan = state.runner.plans.find(prefab);
  if (plan != nullptr && !state.structure.is_listened_to()) [[likely]] {
    if (plan->needs_no_row && plan->shortcuts != nullptr) [[likely]] {
      return plan->is_single_stencil ? spawn_by_shortcut<true>(state, *plan, prefab, options)
                                     : spawn_by_shortcut<false>(state, *plan, prefab, options);
    }
    if (plan->is_all_stencil) return spawn_by_row<false>(state, *plan, prefab, options);
    if (plan->is_stencil_and_origin) return spawn_by_row<true>(state, *plan, prefab, options);
  }
  return spawn_in_full(state.runner, prefab, options);
}

Result<Entity> World::spawn(const Buffer& buffer, const SpawnOptions& options) {
  return spawn_in_full<const Buffer&>(state_->runner, buffer, options);
}

Result<> World::spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args,
                           Entity parent, std::optional<std::uint64_t> seed) {
  return catching_bad_alloc([&] {
    return state_->runner.spawn(prefab, roots, {.parent = parent, .args = args, .seed = seed});
  });
}

std::uint64_t World::next_seed() const { return state_->structure.next_seed; }
void World::set_next_seed(std::uint64_t seed) { state_->structure.next_seed = seed; }

void World::keep_origins() {
  detail::expect(!state_->runner.is_replaying(), "keep_origins() was called during a replay");
  if (state_->structure.origins != nullptr) return;
  state_->structure.keep_origins();
  state_->runner.plans.keep_origins();
}

Origin World::origin(Entity entity) const {
  const auto [group, row, number] = find_origin(state_->structure, entity);
  if (group == nullptr) return {};
  return {detail::present_prefab(group->prefab), *row, group->path(number)};
}

Result<Entity> World::find(Entity entity, std::string_view path) const {
  const auto [group, row, number] = find_origin(state_->structure, entity);
  if (!is_alive(entity)) return dead_entity_error(entity);
  if (group == nullptr) {
    return Error{ErrorCode::not_found, fmt::format("the entity {} was not spawned from a prefab",
                                                   detail::entity_to_string(entity))};
  }
  const Result<std::uint32_t> found =
      detail::find_from(group->flat, path.starts_with('/') ? 0 : number, path);
  if (!found) return detail::about_prefab(group->prefab.name(), found.error());
  return row[*found];
}

Result<ReplayReport> World::replay(const Buffer& buffer, const SpawnOptions& options) {
  return catching_bad_alloc([&] { return state_->runner.replay(buffer, options); });
}

Result<ReplayReport> World::apply(Recorder& recorder) {
  if (recording_of(recorder).data().extensions.empty()) {
    return finish_and_run(state_->runner, recording_of(recorder));
  }
  // The commands are taken out meanwhile, so that an extension may record into the same recorder.
  detail::Recording commands(recorder.registry());
  std::swap(commands, recording_of(recorder));
  Result<ReplayReport> report = finish_and_run(state_->runner, commands);
  if (recorder.empty()) std::swap(commands, recording_of(recorder));
  return report;
}

Result<> World::add_extension(std::string_view name, detail::TypeKey key, std::string_view cpp_name,
                              std::function<void(Entity, const std::byte*)> handler) {
  const Type* type = find_by_key(registry_, key);
  if (type == nullptr) return unknown_type_error(registry_, cpp_name);
  if (state_->runner.extensions
          .try_emplace(std::string(name), detail::Extension{type, std::move(handler)})
          .second) {
    return {};
  }
  return Error{ErrorCode::already_exists,
               "the world has an extension " + detail::quote(name) + " already"};
}

Entity World::create_again(detail::TypeKey list, std::byte** places) {
  return state_->structure.create_again(list, places);
}

bool World::remove_extension(std::string_view name) {
  detail::expect(!state_->runner.is_replaying(), "an extension was removed during a replay");
  return name != detail::set_enabled_extension &&
         state_->runner.extensions.erase(std::string(name)) != 0;
}

Entity World::create_unfilled(detail::TypeKey list, std::span<detail::StoreView* const> stores,
                              std::byte** places) {
  return state_->structure.create(list, stores, places);
}

bool World::add_bytes(Entity entity, detail::StoreView& store, const std::byte* value) {
  if (!is_alive(entity)) return false;
  state_->structure.add(entity, static_cast<detail::Store&>(store), value);
  return true;
}

bool World::remove_from(Entity entity, detail::StoreView& store) {
  if (state_->structure.find(entity, static_cast<detail::Store&>(store)) == nullptr) return false;
  state_->structure.remove(entity, static_cast<detail::Store&>(store));
  return true;
}

std::size_t World::size() const { return state_->structure.entities.live_count(); }

void World::shrink_to_fit() {
  ++state_->structure.version;
  state_->runner.shrink_to_fit();
  if (!state_->runner.is_replaying() && !state_->structure.events.is_running()) {
    state_->runner.plans.streamed.release(state_->structure);
  }
  state_->structure.archetypes.shrink_to_fit();
  state_->structure.entities.shrink_to_fit();
  state_->structure.events.shrink_to_fit();
  if (state_->structure.origins != nullptr) state_->structure.origins->shrink_to_fit();
}

bool World::destroy(Entity entity) {
  if (!is_alive(entity)) return false;
  state_->structure.destroy(entity);
  return true;
}

std::vector<const Type*> World::components(Entity entity) const {
  std::vector<const Type*> types;
  if (!is_alive(entity)) return types;
  const detail::Archetypes& archetypes = state_->structure.archetypes;
  for (const detail::Store* store :
       archetypes[state_->structure.entities.find(entity)->archetype].stores) {
    if (store != &archetypes.disabled()) types.push_back(store->type);
  }
  for (const detail::Store* store : archetypes.gapped_in_use()) {
    if (store->gapped.find(entity.index) != nullptr) types.push_back(store->type);
  }
  std::sort(types.begin(), types.end(),
            [](const Type* left, const Type* right) { return left->detail.id < right->detail.id; });
  return types;
}

const std::byte* World::try_get(Entity entity, const Type& component) const {
  const detail::Store* store = state_->structure.archetypes.find_store(component);
  detail::expect(store != nullptr, "try_get() takes a component of the world's own registry");
  return state_->structure.find(entity, *store);
}

Result<> World::set_parent(Entity child, Entity parent) {
  if (!is_alive(child)) return dead_entity_error(child);
  if (parent && !is_alive(parent)) return dead_entity_error(parent);
  detail::Structure& structure = state_->structure;
  if (structure.entities.hierarchy.set_parent(child.index, parent.index)) {
    if (structure.differs_from_parent(child)) structure.follow_parent(child);
    return {};
  }
  return Error{ErrorCode::cycle,
               fmt::format("under {}, the entity {} would be its own ancestor",
                           detail::entity_to_string(parent), detail::entity_to_string(child))};
}

Entity World::parent(Entity child) const {
  const detail::EntityTable& entities = state_->structure.entities;
  return is_alive(child) ? entities.at(entities.hierarchy[child.index].parent) : Entity{};
}

bool World::set_enabled(Entity entity, bool is_enabled) {
  if (!is_alive(entity)) return false;
  state_->structure.set_enabled(entity, is_enabled);
  return true;
}

bool World::is_enabled(Entity entity) const { return state_->structure.is_enabled(entity); }

void World::set_singleton(detail::TypeKey key, std::shared_ptr<void> object) {
  state_->singletons.set(key, std::move(object));
}

void* World::get_singleton(detail::TypeKey key, std::string_view cpp_name) const {
  return state_->singletons.get(key, cpp_name);
}

void* World::find_singleton(detail::TypeKey key) const { return state_->singletons.find(key); }

Result<> World::run_events() {
  state_->runner.plans.drop_stale();
  const std::uint64_t retirements = pool_of(registry_).retirements.load(std::memory_order_acquire);
  if (detail::Origins* const origins = state_->structure.origins.get())
    origins->drop_old_versions(retirements);
  Result<> ran = state_->structure.events.run([this](Entity source) { return is_alive(source); });
  if (!state_->runner.is_replaying()) {
    state_->runner.plans.streamed.release_after(retirements, state_->structure);
  }
  return ran;
}

}  // namespace prefab
