#include <prefab/world/snapshot.hpp>

#include <algorithm>
#include <map>

#include <prefab/world/detail/world_state.hpp>
#include <prefab/world/world.hpp>

namespace prefab {

struct Snapshot::State {
  struct SingletonCopy {
    detail::SingletonCopier copier;
    std::shared_ptr<void> object;
  };

  explicit State(World& its_world) : world(its_world), parts(detail::state_of(its_world)) {}

  void expect_idle() const {
    detail::expect(!parts.structure.events.is_running() && !parts.runner.is_replaying(),
                   "a snapshot was used in a subscriber or an extension; do that between frames");
  }

  void save_changes() {
    const auto& queries = parts.structure.queries_for_changes.members;
    std::erase_if(changes, [&](const auto& copy) {
      return !std::ranges::binary_search(queries, copy.first, {},
                                         &std::pair<std::uint64_t, detail::Changes*>::first);
    });
    for (const auto& [number, query] : queries) changes[number] = query->memory;
  }

  void reserve_changes() const {
    for (const auto& [number, query] : parts.structure.queries_for_changes.members) {
      const auto copy = changes.find(number);
      if (copy != changes.end()) query->memory.rows.reserve(copy->second.rows.size());
    }
  }

  /// A query that is younger than the snapshot starts afresh.
  void restore_changes() const {
    for (const auto& [number, query] : parts.structure.queries_for_changes.members) {
      const auto copy = changes.find(number);
      if (copy == changes.end()) {
        query->forget();
      } else {
        query->memory = copy->second;
      }
    }
  }

  void save_singletons() {
    const std::vector<detail::SingletonCopier>& copiers = parts.singletons.copiers;
    singletons.resize(copiers.size());
    for (std::size_t index = 0; index < copiers.size(); ++index) {
      const detail::SingletonCopier& copier = copiers[index];
      const void* const object = parts.singletons.find(copier.key);
      if (singletons[index].copier.key == copier.key) {
        copier.assign(singletons[index].object.get(), object);
      } else {
        singletons[index] = {copier, copier.clone(object)};
      }
    }
  }

  void restore_singletons() const {
    for (const auto& [copier, copy] : singletons) {
      if (void* const object = parts.singletons.find(copier.key)) {
        copier.assign(object, copy.get());
      } else {
        parts.singletons.set(copier.key, copier.clone(copy.get()));
      }
      parts.singletons.add_copier(copier);
    }
  }

  World& world;
  detail::WorldState& parts;
  bool is_whole = false;
  detail::EntityTable::Image entities;
  detail::Archetypes::Image archetypes;
  detail::Dispatcher::Image events;
  detail::Origins::Image origins;
  std::uint64_t next_seed = 0;
  std::map<std::uint64_t, detail::Changes::Memory> changes;
  std::vector<SingletonCopy> singletons;
};

Snapshot::Snapshot(World& world) : state_(std::make_unique<State>(world)) { take(); }
Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

void Snapshot::take() {
  State& state = *state_;
  state.expect_idle();
  const detail::Structure& structure = state.parts.structure;
  state.is_whole = false;
  structure.entities.save(state.entities);
  structure.archetypes.save(state.archetypes);
  structure.events.save(state.events);
  if (structure.origins != nullptr) structure.origins->save(state.origins);
  state.next_seed = state.world.next_seed();
  state.save_changes();
  state.save_singletons();
  state.is_whole = true;
}

void Snapshot::restore() const {
  const State& state = *state_;
  state.expect_idle();
  if (!state.is_whole)
    detail::throw_error({ErrorCode::failed, "the snapshot holds nothing, since take() failed"});
  detail::Structure& structure = state.parts.structure;
  ++structure.version;
  structure.entities.reserve_for(state.entities);
  structure.archetypes.reserve_for(state.archetypes, structure.version);
  structure.events.reserve_for(state.events);
  if (structure.origins != nullptr) structure.origins->reserve_for(state.origins);
  state.reserve_changes();
  state.restore_singletons();

  // Nothing can throw from here on.
  structure.entities.restore(state.entities);
  structure.archetypes.restore(state.archetypes);
  structure.events.restore(state.events);
  if (structure.origins != nullptr) structure.origins->restore(state.origins);
  state.world.set_next_seed(state.next_seed);
  state.restore_changes();
}

void detail::include_in_snapshots(World& world, const SingletonCopier& copier) {
  Singletons& singletons = detail::state_of(world).singletons;
  singletons.get(copier.key, copier.name);
  singletons.add_copier(copier);
}

}  // namespace prefab
