#include <prefab/reload/tracker.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/reload/detail/newest_versions.hpp>
#include <prefab/reload/detail/patch.hpp>
#include <prefab/schema/detail/converter.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/structure.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace detail {

struct TrackerState {
  static constexpr std::size_t first_sweep = 64;

  World& world;
  NewestVersions newest{world.registry()};
  std::map<Entity, Instance> instances{};  ///< By root.
  std::size_t next_sweep = first_sweep;
  /// As in `Instance`, for those that the world's origins hold.
  std::set<std::pair<Entity, const Type*>> games_components{};

  bool has_origins() const { return structure_of(world).origins != nullptr; }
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

std::vector<Instance> instances_in(const OriginGroup& group) {
  const auto version = std::make_shared<const Version>(group.flat);
  std::vector<Instance> instances;
  instances.reserve(group.rows);
  group.each_row([&](const Entity* row) {
    Instance& instance =
        instances.emplace_back(Instance{.prefab = group.prefab,
                                        .version = version,
                                        .root = *row,
                                        .parent = group.parent_of(row),
                                        .entities = {row, row + group.entity_count},
                                        .seed = group.seed_of(row)});
    for (const OriginGroup::Argument& argument : group.arguments) {
      const std::byte* const value = bytes_of(row[argument.cell]);
      instance.arguments.push_back(
          {argument.parameter, {value, value + argument.parameter.type->size}});
    }
  });
  return instances;
}

/// One call of `Tracker::update`.
class Update {
 public:
  Update(TrackerState& state, const ReloadOptions& options) : state_(state), options_(options) {}

  Result<ReloadReport> run() && {
    const bool is_news = state_.newest.refresh();
    if (is_news) {
      if (const Result<> updated = update_own_instances(); !updated) return updated.error();
    }
    if (Origins* const origins = structure_of(state_.world).origins.get()) {
      if (const Result<> updated = update_origins(*origins); !updated) return updated.error();
    }
    state_.newest.settle();
    return std::move(report_);
  }

 private:
  using Target = Result<std::shared_ptr<const Version>>;

  Result<> update_own_instances() {
    drop_dead_instances(state_);
    for (auto& [root, instance] : state_.instances) {
      const NewestVersions::Entry& newest = state_.newest.at(instance.prefab);
      if (!newest.is_news) continue;
      if (Result<> updated = update(instance, newest.version); !updated) return updated;
    }
    return {};
  }

  Result<> update_origins(Origins& origins) {
    // An update adds groups, and may drop those that it has emptied.
    for (std::size_t id = 0; id < origins.groups().size(); ++id) {
      const OriginGroup* const group = origins.groups()[id].get();
      if (group == nullptr || group->rows == 0) continue;
      const std::uint64_t loaded = slot_of(group->prefab)->version.load(std::memory_order_acquire);
      if (loaded == group->version || loaded == group->tracked_at) continue;
      if (Result<> updated = update_group(origins, *group); !updated) return updated;
      if (origins.groups()[id].get() == group) origins.groups()[id]->tracked_at = loaded;
    }
    return {};
  }

  Result<> update_group(Origins& origins, const OriginGroup& group) {
    if (!check_paths_fit(*data_of(group.flat).flat)) return {};
    const Target target = state_.newest.load(group.prefab);
    const std::uint64_t number = state_.newest.at(group.prefab).number;
    if (target && &data_of((*target)->buffer()) == &data_of(group.flat)) return {};
    std::erase_if(state_.games_components,
                  [&](const auto& each) { return !state_.world.is_alive(each.first); });
    for (Instance& instance : instances_in(group)) {
      for (const Entity entity : instance.entities) {
        auto& all = state_.games_components;
        for (auto own = all.lower_bound({entity, nullptr});
             own != all.end() && own->first == entity;)
          instance.games_components.insert(all.extract(own++));
      }
      const std::vector<Entity> before = instance.entities;
      Result<> updated = update(instance, target);
      state_.games_components.merge(instance.games_components);
      if (!updated) return updated;
      if (target && instance.version == *target) store_origin(origins, instance, number, before);
    }
    return {};
  }

  void store_origin(Origins& origins, const Instance& instance, std::uint64_t version,
                    std::span<const Entity> before) const {
    std::vector<ParameterId> given;
    std::vector<BoundArgument> values;
    for (const KeptArgument& argument : instance.arguments) {
      given.push_back(argument.parameter);
      values.push_back({argument.value.data(), 0});
    }
    // A child that the game has carried off may be no part of the new version.
    for (const Entity entity : before) {
      if (state_.world.is_alive(entity)) origins.release(entity.index);
    }
    origins.replace({instance.prefab, version, instance.version->buffer()}, instance.entities,
                    given, values, instance.parent, instance.seed);
  }

  Result<> update(Instance& instance, const Target& target) {
    if (!target) {
      report_.left_alone.push_back(left_without_version(instance, target.error()));
      return {};
    }
    if (instance.version == *target) return {};
    std::optional<Instance> retyped = with_retyped_arguments(instance, **target);
    Result<BoundSources> arguments = bind_kept_arguments(retyped ? *retyped : instance, **target);
    if (!arguments) {
      report_.left_alone.push_back({LeftAlone::Reason::argument_refused, instance.prefab,
                                    instance.root, "/", arguments.error().message});
      return {};
    }
    const Matching& matching =
        matchings_.try_emplace({instance.version, *target}, *instance.version, **target)
            .first->second;
    Result<> applied =
        Patch(state_.world, instance, *target, std::move(*arguments), matching, options_, report_)
            .apply();
    for (std::size_t index = 0; applied && retyped && index < instance.arguments.size(); ++index) {
      // The patch has brought the names up to date.
      instance.arguments[index].parameter.type = retyped->arguments[index].parameter.type;
      instance.arguments[index].value = std::move(retyped->arguments[index].value);
    }
    return applied;
  }

  /// A copy, if `version` has another type for any of its arguments. Those that the rules of
  /// migration can convert are converted, and binding refuses the others.
  std::optional<Instance> with_retyped_arguments(const Instance& instance, const Version& version) {
    const BufferData& data = data_of(version.buffer());
    std::optional<Instance> copy;
    for (std::size_t index = 0; index < instance.arguments.size(); ++index) {
      const auto& [old, value] = instance.arguments[index];
      const std::string_view name = present_parameter_name(data, old.name.view());
      const auto present = std::ranges::find_if(
          data.parameters, [&](const ParameterInfo& one) { return one.name == name; });
      if (present == data.parameters.end() || present->type == old.type) continue;
      const std::byte* const converted = convert(*old.type, value.data(), *present->type);
      if (converted == nullptr) continue;
      if (!copy) copy = instance;
      copy->arguments[index] = {*present, {converted, converted + present->type->size}};
    }
    return copy;
  }

  /// Null if it does not fit.
  const std::byte* convert(const Type& from, const std::byte* value, const Type& to) {
    const Registry& registry = state_.world.registry();
    if (!converter_)
      converter_.emplace(registry, registry, std::span<const MigrationHook>(), ~std::uint64_t{0});
    try {
      return converter_->convert(from, value, to);
    } catch (const Exception&) {
      return nullptr;
    }
  }

  TrackerState& state_;
  const ReloadOptions& options_;
  ReloadReport report_;
  std::optional<Converter> converter_;
  /// Holding the versions keeps their addresses from being used again.
  std::map<std::pair<std::shared_ptr<const Version>, std::shared_ptr<const Version>>, Matching>
      matchings_;
};

}  // namespace
}  // namespace detail

Tracker::Tracker(World& world) : state_(new detail::TrackerState{world}) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

Result<Entity> Tracker::spawn(Prefab prefab, const SpawnOptions& options) {
  if (state_->has_origins()) return state_->world.spawn(prefab, options);
  return detail::catching_bad_alloc([&]() -> Result<Entity> {
    const auto version = detail::version_to_spawn(*state_, prefab, options.args, 1, options.seed);
    if (!version) return version.error();
    return detail::spawn_tracked(*state_, prefab, *version, options);
  });
}

Result<> Tracker::spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args,
                             Entity parent, std::optional<std::uint64_t> seed) {
  if (state_->has_origins()) return state_->world.spawn_many(prefab, roots, args, parent, seed);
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
  return detail::catching_bad_alloc([&] { return detail::Update(*state_, options).run(); });
}

Result<Entity> Tracker::find(Entity root, std::string_view path) const {
  const auto found = state_->instances.find(root);
  if (found == state_->instances.end()) {
    if (state_->has_origins()) return state_->world.find(root, path);
    return Error{ErrorCode::not_found, "the entity " + detail::entity_to_string(root) +
                                           " is not the root of a tracked instance"};
  }
  const detail::Instance& instance = found->second;
  const Result<std::uint32_t> number = instance.version->buffer().find(path);
  if (!number) return detail::about_prefab(instance.prefab.name(), number.error());
  return instance.entities[*number];
}

bool Tracker::forget(Entity root) {
  if (state_->instances.erase(root) != 0) return true;
  if (!state_->has_origins()) return false;
  detail::Origins& origins = *structure_of(state_->world).origins;
  const auto [group, row, number] = origins.find(root);
  if (group == nullptr || number != 0) return false;
  for (const Entity entity : std::vector(row, row + group->entity_count)) {
    if (state_->world.is_alive(entity)) origins.release(entity.index);
  }
  return true;
}

}  // namespace prefab
