#include <prefab/command/spawner.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include <prefab/command/detail/flat_entities.hpp>
#include <prefab/command/detail/flat_row.hpp>
#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab {
namespace detail {

/// A flat buffer's values, each with its patches found, in the order in which a target gets them.
struct Blueprint {
  struct Value {
    std::uint32_t entity;
    FlatRow row;
  };

  explicit Blueprint(Buffer flat_buffer) : entities(std::move(flat_buffer)) {
    for (const FlatBlock& block : entities.flat().blocks) {
      for (const FlatColumn& column : block.columns) {
        types.push_back(column.type);
        for (std::uint32_t row = 0; row < block.entities.size(); ++row) {
          components.push_back({block.entities[row], {column, row}});
        }
      }
    }
    for (const FlatEvent& event : entities.flat().events) {
      types.push_back(event.value.type);
      events.push_back({event.source, {event.value, 0}});
    }
    std::ranges::sort(types, {}, &Type::name);
    types.erase(std::unique(types.begin(), types.end()), types.end());
  }

  FlatEntities entities;
  std::vector<Value> components;
  std::vector<Value> events;
  std::vector<const Type*> types;  ///< Sorted by name.
};

/// One spawn's working memory. The vectors only grow.
struct SpawnScratch {
  BoundSources arguments;
  std::vector<Entity> entities;
  std::vector<Entity> nulls;
  std::vector<Entity> parents;
  std::vector<std::byte> values;
};

struct SpawnerState {
  struct Known {
    Prefab prefab;
    std::uint64_t version = 0;
    std::shared_ptr<const Blueprint> blueprint;
  };

  const Registry& registry;
  std::vector<Known> known;  ///< By the id of the prefab's slot.
  SpawnScratch scratch;
};

namespace {

/// Instances are made this many at a time: enough to spread the cost of each call to the target,
/// and few enough for their entities and staged values to stay in the cache.
constexpr std::size_t instances_at_once = 256;

Result<std::shared_ptr<const Blueprint>> blueprint_of(SpawnerState& state, Prefab prefab) {
  if (!prefab) return prefab.buffer().error();
  const PrefabSlot& slot = *slot_of(prefab);
  const std::uint64_t version = slot.version.load(std::memory_order_acquire);
  if (slot.id >= state.known.size()) state.known.resize(slot.id + 1);
  SpawnerState::Known& known = state.known[slot.id];
  if (known.prefab == prefab && known.version == version) return known.blueprint;

  const Result<Buffer> buffer = prefab.buffer();
  if (!buffer) return buffer.error();
  if (&buffer->registry() != &state.registry) {
    return about_prefab(prefab.name(), {ErrorCode::invalid_argument, "it is of another library"});
  }
  const Result<Buffer> flat = buffer->flatten();
  if (!flat) return about_prefab(prefab.name(), flat.error());
  // What a prefab borrows is read again at each spawn, so its blueprint is never found again.
  known = {buffer->is_self_contained() ? prefab : Prefab(), version,
           std::make_shared<const Blueprint>(*flat)};
  return known.blueprint;
}

template <class T>
T* room_for(std::vector<T>& items, std::size_t count) {
  if (items.size() < count) items.resize(count);
  return items.data();
}

/// One spawn, once it has been checked.
class Spawning {
 public:
  Spawning(SpawnTarget& target, const Blueprint& blueprint, SpawnScratch& scratch,
           std::size_t count, Entity parent)
      : target_(target),
        blueprint_(blueprint),
        scratch_(scratch),
        count_(count),
        each_(blueprint.entities.top_down().size()) {
    room_for(scratch_.entities, count * each_);
    room_for(scratch_.nulls, std::min(count, instances_at_once));
    scratch_.parents.assign(std::min(count, instances_at_once), parent);
  }

  void run(std::span<Entity> roots, std::span<Entity> entities) {
    std::size_t started = 0;
    const OnFailure undo([&] { target_.destroy({scratch_.entities.data(), started * each_}); });
    for (std::size_t first = 0; first < count_; first += instances_at_once) {
      const InstanceValues instances = instances_from(first);
      const std::span<Entity> own(scratch_.entities.data() + first * each_,
                                  instances.count * each_);
      std::fill(own.begin(), own.end(), Entity{});
      started += instances.count;
      target_.create(own);
      link(instances);
      for (const auto& [entity, row] : blueprint_.components)
        target_.add(batch(instances, entity, row));
      hand_back(instances, roots, entities);
    }
    for (std::size_t first = 0; first < count_ && !blueprint_.events.empty();
         first += instances_at_once) {
      raise(instances_from(first));
    }
  }

 private:
  InstanceValues instances_from(std::size_t first) const {
    return {scratch_.entities.data() + first * each_, std::min(instances_at_once, count_ - first),
            scratch_.arguments.data(), first};
  }

  /// The entity with this number, in each instance.
  std::span<const Entity> entities_at(const InstanceValues& instances, std::uint32_t number) const {
    return {
        number == no_entity ? scratch_.nulls.data() : instances.entities + number * instances.count,
        instances.count};
  }

  void link(const InstanceValues& instances) {
    const auto at = [&](std::uint32_t number) { return entities_at(instances, number); };
    for (const std::uint32_t entity : blueprint_.entities.top_down()) {
      const FlatEntities::Part& part = blueprint_.entities[entity];
      const std::span<const Entity> outside(scratch_.parents.data(), instances.count);
      const bool is_leaf = part.children.empty();
      target_.link({at(entity), part.parent == no_entity ? outside : at(part.parent),
                    at(is_leaf ? no_entity : part.children.front()),
                    at(is_leaf ? no_entity : part.children.back()), at(part.previous_sibling),
                    at(part.next_sibling), static_cast<std::uint32_t>(part.children.size())});
    }
  }

  ValueBatch batch(const InstanceValues& instances, std::uint32_t entity, const FlatRow& row) {
    const Type& type = row.type();
    if (row.needs_no_patch(instances))
      return {type, entities_at(instances, entity), row.baked(), 0};
    std::byte* const values = room_for(scratch_.values, instances.count * type.size);
    row.write(instances, values);
    return {type, entities_at(instances, entity), values, type.size};
  }

  void raise(const InstanceValues& instances) {
    std::size_t size = 0;
    for (const Blueprint::Value& event : blueprint_.events) size += event.row.type().size;
    std::byte* const staged = room_for(scratch_.values, size * instances.count);
    std::byte* next = staged;
    for (const auto& [source, row] : blueprint_.events) {
      row.write(instances, next);
      next += row.type().size * instances.count;
    }
    for (std::size_t index = 0; index < instances.count; ++index) {
      next = staged;
      for (const auto& [source, row] : blueprint_.events) {
        target_.raise(row.type(), entities_at(instances, source)[index],
                      next + index * row.type().size);
        next += row.type().size * instances.count;
      }
    }
  }

  void hand_back(const InstanceValues& instances, std::span<Entity> roots,
                 std::span<Entity> entities) const {
    const std::span<const Entity> firsts = entities_at(instances, each_ == 0 ? no_entity : 0);
    std::copy(firsts.begin(), firsts.end(), &roots[instances.first]);
    for (std::uint32_t number = 0; number < each_ && !entities.empty(); ++number) {
      std::size_t instance = instances.first;
      for (const Entity entity : entities_at(instances, number))
        entities[instance++ * each_ + number] = entity;
    }
  }

  SpawnTarget& target_;
  const Blueprint& blueprint_;
  SpawnScratch& scratch_;
  std::size_t count_;
  std::size_t each_;
};

Result<> check_room(std::span<Entity> entities, std::size_t needed) {
  if (entities.empty() || entities.size() >= needed) return {};
  return Error{ErrorCode::invalid_argument,
               fmt::format("there is room for {} to be handed back, but it makes {}",
                           counted(entities.size(), "entity", "entities"), needed)};
}

}  // namespace
}  // namespace detail

Spawner::Spawner(const Registry& registry) : state_(new detail::SpawnerState{registry}) {}
Spawner::Spawner(Spawner&&) noexcept = default;
Spawner& Spawner::operator=(Spawner&&) noexcept = default;
Spawner::~Spawner() = default;

Result<> Spawner::spawn(SpawnTarget& target, Prefab prefab, std::span<Entity> roots,
                        const Arguments& args, Entity parent, std::span<Entity> entities,
                        std::uint64_t seed) {
  const auto found = detail::blueprint_of(*state_, prefab);
  if (!found) return found.error();
  const detail::Blueprint& blueprint = **found;
  // It is taken out meanwhile, because the target may start another spawn.
  detail::SpawnScratch scratch = std::exchange(state_->scratch, {});
  const std::size_t count =
      detail::size_of_many(roots.size(), blueprint.entities.top_down().size());
  Result<> checked = detail::check_room(entities, count);
  if (checked)
    checked =
        scratch.arguments.bind(data_of(blueprint.entities.buffer()), args, roots.size(), seed);
  if (checked)
    checked =
        target.check({blueprint.types, count, !blueprint.entities.flat().links.empty() || parent});
  if (checked)
    detail::Spawning(target, blueprint, scratch, roots.size(), parent).run(roots, entities);
  state_->scratch = std::move(scratch);
  if (!checked) return detail::about_prefab(prefab.name(), checked.error());
  return {};
}

}  // namespace prefab
