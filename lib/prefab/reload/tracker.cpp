#include <prefab/reload/tracker.hpp>

#include <algorithm>
#include <bit>
#include <map>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/core/detail/catching_bad_alloc.hpp>
#include <prefab/reload/detail/newest_versions.hpp>
#include <prefab/reload/detail/patch.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace detail {

struct TrackerState {
  static constexpr std::size_t first_sweep = 64;

  World& world;
  NewestVersions newest{world.registry()};
  std::map<Entity, Instance> instances{};  ///< By root.
  std::size_t next_sweep = first_sweep;
};

namespace {

void drop_dead_instances(TrackerState& state) {
  std::erase_if(state.instances, [&](const auto& entry) {
    const std::vector<Entity>& entities = entry.second.entities;
    return std::none_of(entities.begin(), entities.end(),
                        [&](Entity entity) { return state.world.is_alive(entity); });
  });
  state.next_sweep = std::max(TrackerState::first_sweep, 2 * state.instances.size());
}

/// The version that is loaded now, if it takes these arguments.
Result<std::shared_ptr<const Version>> version_to_spawn(TrackerState& state, Prefab prefab,
                                                        const Arguments& args, std::size_t count,
                                                        std::optional<std::uint64_t> seed) {
  Result<std::shared_ptr<const Version>> version = state.newest.load(prefab);
  if (!version) return version;
  const Result<> fit = BoundSources().bind(data_of((*version)->buffer()), args, count,
                                           seed.value_or(state.world.next_seed()));
  if (!fit) return about_prefab(prefab.name(), fit.error());
  return version;
}

/// The arguments have been checked, and each has one value.
Result<Entity> spawn_tracked(TrackerState& state, Prefab prefab,
                             const std::shared_ptr<const Version>& version,
                             const SpawnOptions& options) {
  if (state.instances.size() >= state.next_sweep) drop_dead_instances(state);
  // All memory is taken before the spawn, so that no instance can go untracked.
  std::map<Entity, Instance> staged;
  Instance& instance =
      staged[{}] = {.prefab = prefab, .version = version, .parent = options.parent};
  instance.entities.resize(version->buffer().entity_count());
  for (const Argument& argument : options.args) {
    const std::size_t size = argument.parameter().type->size;
    instance.arguments.push_back(
        {argument.parameter(), {argument.values(), argument.values() + size}});
  }

  const std::span<Entity> entities =
      options.entities.empty() ? instance.entities : options.entities;
  instance.seed = options.seed.value_or(state.world.next_seed());
  Result<Entity> root =
      state.world.spawn(version->buffer(), {options.parent, options.args, entities, options.seed});
  if (!root) return about_prefab(prefab.name(), root.error());
  if (!options.entities.empty())
    std::copy_n(entities.begin(), instance.entities.size(), instance.entities.begin());
  // A version with no draws takes no seed, yet its instances must differ if a later one has some.
  if (!options.seed && data_of(version->buffer()).seed_count == 0) {
    instance.seed = std::bit_cast<std::uint64_t>(*root);
  }
  auto node = staged.extract(staged.begin());
  node.key() = instance.root = *root;
  if (*root) state.instances.insert(std::move(node));
  return root;
}

Arguments arguments_of_instance(const Arguments& all, std::size_t instance) {
  Arguments own;
  for (const Argument& argument : all) {
    const std::size_t offset =
        argument.is_shared() ? 0 : instance * argument.parameter().type->size;
    own.push_back(Argument::one(argument.parameter(), argument.values() + offset));
  }
  return own;
}

LeftAlone left_without_version(const Instance& instance, const Error& error) {
  if (error.code == ErrorCode::not_found) {
    return {LeftAlone::Reason::prefab_unloaded, instance.prefab, instance.root, "/", {}};
  }
  return {LeftAlone::Reason::version_refused, instance.prefab, instance.root, "/", error.message};
}

Result<> update_instances(TrackerState& state, const ReloadOptions& options, ReloadReport& report) {
  // Holding the old version keeps its address from being used again.
  std::map<std::shared_ptr<const Version>, Matching> matchings;
  for (auto& [root, instance] : state.instances) {
    const NewestVersions::Entry& newest = state.newest.at(instance.prefab);
    if (!newest.is_news) continue;
    if (!newest.version) {
      report.left_alone.push_back(left_without_version(instance, newest.version.error()));
      continue;
    }
    const std::shared_ptr<const Version>& target = *newest.version;
    if (instance.version == target) continue;
    Result<BoundSources> arguments = bind_kept_arguments(instance, *target);
    if (!arguments) {
      report.left_alone.push_back({LeftAlone::Reason::argument_refused, instance.prefab, root, "/",
                                   arguments.error().message});
      continue;
    }
    const Matching& matching =
        matchings.try_emplace(instance.version, *instance.version, *target).first->second;
    Result<> applied =
        Patch(state.world, instance, target, std::move(*arguments), matching, options, report)
            .apply();
    if (!applied) return applied;
  }
  return {};
}

}  // namespace
}  // namespace detail

Tracker::Tracker(World& world) : state_(new detail::TrackerState{world}) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

Result<Entity> Tracker::spawn(Prefab prefab, const SpawnOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<Entity> {
    const auto version = detail::version_to_spawn(*state_, prefab, options.args, 1, options.seed);
    if (!version) return version.error();
    return detail::spawn_tracked(*state_, prefab, *version, options);
  });
}

Result<> Tracker::spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args,
                             Entity parent, std::optional<std::uint64_t> seed) {
  return detail::catching_bad_alloc([&]() -> Result<> {
    const auto version = detail::version_to_spawn(*state_, prefab, args, roots.size(), seed);
    if (!version) return version.error();
    for (std::size_t index = 0; index < roots.size(); ++index) {
      const Result<Entity> root =
          detail::spawn_tracked(*state_, prefab, *version,
                                {parent, detail::arguments_of_instance(args, index), {}, seed});
      if (!root) return root.error();
      if (seed) *seed += std::max<std::uint64_t>(data_of((*version)->buffer()).seed_count, 1);
      roots[index] = *root;
    }
    return {};
  });
}

Result<ReloadReport> Tracker::update(const ReloadOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<ReloadReport> {
    ReloadReport report;
    if (!state_->newest.refresh()) return report;
    detail::drop_dead_instances(*state_);
    if (const Result<> updated = detail::update_instances(*state_, options, report); !updated)
      return updated.error();
    state_->newest.settle();
    return report;
  });
}

Result<Entity> Tracker::find(Entity root, std::string_view path) const {
  const auto found = state_->instances.find(root);
  if (found == state_->instances.end()) {
    return Error{ErrorCode::not_found, "the entity " + detail::entity_to_string(root) +
                                           " is not the root of a tracked instance"};
  }
  const detail::Instance& instance = found->second;
  const Result<std::uint32_t> number = instance.version->buffer().find(path);
  if (!number) return detail::about_prefab(instance.prefab.name(), number.error());
  return instance.entities[*number];
}

bool Tracker::forget(Entity root) { return state_->instances.erase(root) != 0; }

}  // namespace prefab
