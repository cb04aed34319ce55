// Spawns baked prefabs into a plain `entt::registry`:
//
//   prefab::EnttSpawner spawner{library.registry(), registry};
//   spawner.components<game::Transform, game::Health>()
//       .component<Aim>("Target", &Aim::entity)
//       .hierarchy([](const prefab::EnttFamily& family) { return Parent{family.parent}; })
//       .event<game::PlaySound>(dispatcher);
//   const entt::entity ship = spawner.spawn(library.find("Ship").value()).value();
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <entt/signal/dispatcher.hpp>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <prefab/command/spawner.hpp>
#include <prefab/entt/detail/entt_version.hpp>
#include <prefab/entt/detail/members.hpp>
#include <prefab/entt/detail/target.hpp>
#include <prefab/entt/family.hpp>
#include <prefab/entt/handles.hpp>

namespace prefab {

/// Say once what becomes of each component and event, and then spawn. A prefab that has a type
/// which was not named is refused, so nothing is dropped in silence.
///
/// The functions that name types throw `Exception` if the schema does not match, and must not be
/// called during a spawn; naming a type again replaces what was said. The spawner owns their hooks,
/// which must not change the registry unless that is said below. Both registries, and each
/// dispatcher, must outlive it and stay where they are. One thread may use it at a time.
template <class EnttRegistry>
class BasicEnttSpawner {
 public:
  using Handle = typename EnttRegistry::entity_type;

  /// As `SpawnOptions`.
  struct Options {
    Handle parent = entt::null;
    /// An `entity` parameter takes `from_entt(handle)`.
    Arguments args{};
    /// If not empty, receives all the new entities by number: see `Prefab::find`.
    std::span<Handle> entities{};
    /// For its `$random` and `$pick`. A registry has no counter, so give each spawn its own.
    std::uint64_t seed = 0;
  };

  BasicEnttSpawner(const Registry& types, EnttRegistry& registry)
      : types_(types), target_(registry), spawner_(types) {}
  BasicEnttSpawner(const BasicEnttSpawner&) = delete;
  BasicEnttSpawner& operator=(const BasicEnttSpawner&) = delete;

  /// Stores these types of the schema as they are. Read an `entity` field with `to_entt`.
  template <class... Components>
  BasicEnttSpawner& components() {
    (component<Components>([](const Components& component) { return component; }), ...);
    return *this;
  }

  /// Stores what `convert(const Baked&)` returns, which may be any type that EnTT can hold.
  template <class Baked, std::invocable<const Baked&> Convert>
  BasicEnttSpawner& component(Convert convert) {
    target_.on_component(type_of<Baked>(Role::component),
                         [call = std::move(convert)](const std::byte* value) mutable {
                           return call(read<Baked>(value));
                         });
    return *this;
  }

  /// Stores the schema's component `name` as a `Component` of any layout. Name one member for each
  /// field, in the schema's order. Beside what `Schema::bind` takes, a member may be an EnTT handle
  /// for an `entity`, a `std::string` for a `string` or an `asset`, and a `std::vector` of any of
  /// these for a list or an array. Other members keep their values in `Component{}`.
  template <class Component, class... Members>
  BasicEnttSpawner& component(std::string_view name, Members... members) {
    const Type& type = with_role(types_.find(name).value(), Role::component);
    target_.on_component(type,
                         detail::member_by_member<Component, Handle>(
                             types_, type, std::index_sequence_for<Members...>(), members...));
    return *this;
  }

  /// Enqueues each such event on `dispatcher`, once the whole spawn is in place.
  template <class Event, class Dispatcher>
  BasicEnttSpawner& event(Dispatcher& dispatcher) {
    return event<Event>(dispatcher, [](const Event& event, Handle /*source*/) { return event; });
  }
  /// Enqueues what `convert(const Baked&, source)` returns instead.
  template <class Baked, class Dispatcher, std::invocable<const Baked&, Handle> Convert>
  BasicEnttSpawner& event(Dispatcher& dispatcher, Convert convert) {
    target_.on_event(
        type_of<Baked>(Role::event),
        [&dispatcher, call = std::move(convert)](Handle source, const std::byte* value) mutable {
          dispatcher.enqueue(call(read<Baked>(value), source));
        });
    return *this;
  }

  /// Leaves out the component or event `name`.
  BasicEnttSpawner& ignore(std::string_view name) {
    target_.ignore(*types_.find(name).value());
    return *this;
  }

  /// Calls `hook(const BasicEnttFamily&)` for every new entity, ahead of its components: parents
  /// first, and siblings in their order. What it returns is stored as a component. A hook that
  /// returns nothing may change the registry as it likes.
  template <class Hook>
  BasicEnttSpawner& hierarchy(Hook hook) {
    target_.on_family(std::move(hook));
    return *this;
  }

  /// Makes an instance, and returns its root. A construction signal sees the final value, in which
  /// every reference is to a valid entity; it may spawn, add components and destroy others. After
  /// an error nothing has been created, and after an exception the new entities are destroyed
  /// again.
  Result<Handle> spawn(Prefab prefab, const Options& options = {}) {
    Entity root;
    std::vector<Entity> entities(options.entities.size());
    std::transform(options.entities.begin(), options.entities.end(), entities.begin(),
                   from_entt<Handle>);  // Room that is not needed keeps what it holds.
    const Result<> spawned =
        run(prefab, {&root, 1}, options.args, options.parent, entities, options.seed);
    if (!spawned) return spawned.error();
    convert(entities, options.entities);
    return to_entt<Handle>(root);
  }

  /// Makes one instance for each element of `roots`, which is the fastest way to make many. An
  /// argument is one value for all of them, or a span with one for each. Instance k draws with
  /// `seed` plus k.
  Result<> spawn_many(Prefab prefab, std::span<Handle> roots, const Arguments& args = {},
                      Handle parent = entt::null, std::uint64_t seed = 0) {
    std::vector<Entity> memory = std::exchange(roots_, {});  // A signal may spawn again.
    if (memory.size() < roots.size()) memory.resize(roots.size());
    const std::span<Entity> own(memory.data(), roots.size());
    Result<> spawned = run(prefab, own, args, parent, {}, seed);
    if (spawned) convert(own, roots);
    roots_ = std::move(memory);
    return spawned;
  }

 private:
  Result<> run(Prefab prefab, std::span<Entity> roots, const Arguments& args, Handle parent,
               std::span<Entity> entities, std::uint64_t seed) {
    if (parent != entt::null && !target_.is_valid(parent)) {
      return detail::about_prefab(prefab.name(),
                                  {ErrorCode::dead_entity, "the parent is not valid"});
    }
    return spawner_.spawn(target_, prefab, roots, args, from_entt(parent), entities, seed);
  }

  static void convert(std::span<const Entity> entities, std::span<Handle> handles) {
    std::transform(entities.begin(), entities.end(), handles.begin(),
                   [](Entity one) { return to_entt<Handle>(one); });
  }

  template <class T>
  static T read([[maybe_unused]] const std::byte* value) {
    if constexpr (std::is_empty_v<T>) {
      return {};
    } else {
      return std::bit_cast<T>(detail::load<std::array<std::byte, sizeof(T)>>(value));
    }
  }

  template <class T>
  const Type& type_of(Role role) const {
    const Type* type = types_.template find<T>();
    if (type == nullptr) detail::throw_error(unknown_type_error(types_, detail::type_name<T>()));
    return with_role(type, role);
  }
  static const Type& with_role(const Type* type, Role role) {
    if (type->role == role) return *type;
    detail::throw_error(
        {ErrorCode::invalid_argument,
         type->name + (role == Role::event ? " is not an event" : " is not a component")});
  }

  const Registry& types_;
  detail::EnttTarget<EnttRegistry> target_;
  Spawner spawner_;
  std::vector<Entity> roots_;
};

using EnttSpawner = BasicEnttSpawner<entt::registry>;

}  // namespace prefab
