#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/command/prefab.hpp>
#include <prefab/core/result.hpp>
#include <prefab/event/events.hpp>
#include <prefab/schema/disabled.hpp>
#include <prefab/world/children.hpp>
#include <prefab/world/lookup.hpp>
#include <prefab/world/options.hpp>
#include <prefab/world/query.hpp>

namespace prefab {

class Library;
class Recorder;
class World;
namespace detail {
class BufferRunner;
struct WorldState;
// Here, and not beside `World`, where a game's own `state_of(world)` would find them too.
WorldState& state_of(World& world);
const WorldState& state_of(const World& world);
}  // namespace detail

/// Entities, their components and hierarchy, singletons, and a queue of events.
///
/// One thread at a time may change a world; while none does, any number may read it. A structural
/// change (spawn, replay, create, destroy, add, remove) invalidates every pointer to a component.
/// Naming a C++ type that is not one of the schema's components throws `Exception`.
class World {
 public:
  /// The library must outlive the world.
  explicit World(const Library& library);
  World(const Library&&) = delete;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  const Registry& registry() const { return registry_; }

  // Spawning is all or nothing: after any failure, out of memory included, the world is as it was.

  /// Makes an instance, and returns its root.
  Result<Entity> spawn(Prefab prefab);
  Result<Entity> spawn(Prefab prefab, const SpawnOptions& options);
  /// The same for a buffer that can be flattened.
  Result<Entity> spawn(const Buffer& buffer, const SpawnOptions& options = {});
  /// Makes one instance for each element of `roots`. An argument is one value for all of them, or a
  /// span with one for each. Instance k draws with `seed` plus k.
  Result<> spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args = {},
                      Entity parent = {}, std::optional<std::uint64_t> seed = {});

  /// The seed of the next spawn that has a `$random` or a `$pick`, and gives none. It starts at 0,
  /// and goes up by one for each such instance.
  std::uint64_t next_seed() const;
  void set_next_seed(std::uint64_t seed);

  /// From now on it remembers each instance of a `Prefab`, however that is spawned: its entities,
  /// version, arguments and seed. A `Tracker` then follows them all. Not to be called in a replay.
  void keep_origins();
  /// This and `find` throw `Exception` unless the world keeps origins.
  Origin origin(Entity entity) const;
  /// The entity at a path of its prefab, such as `left/barrel`: from `entity`, or with a `/` in
  /// front from the root of its instance. The game may have moved or destroyed it since.
  Result<Entity> find(Entity entity, std::string_view path) const;

  /// Runs any buffer. The parent, arguments, formulas and extensions are checked before anything
  /// changes. If memory runs out or an extension throws, the world is valid, but half changed.
  Result<ReplayReport> replay(const Buffer& buffer, const SpawnOptions& options = {});
  /// Replays what a recorder holds, and clears it. Unlike sealing, this keeps its memory for reuse.
  /// It fails, with nothing changed, where `Recorder::seal` would.
  Result<ReplayReport> apply(Recorder& recorder);

  /// Gives `EntityRecorder::extension` its meaning: `handler(entity, payload)` runs in the middle
  /// of the replay, sees all earlier commands applied, and may change the world.
  template <class Payload, class Handler>
  Result<> add_extension(std::string_view name, Handler handler) {
    return add_extension(
        name, detail::type_key<Payload>, detail::type_name<Payload>(),
        [call = std::move(handler)](Entity entity, const std::byte* payload) mutable {
          call(entity, detail::payload_as<Payload>(payload));
        });
  }

  /// Returns false if the game has added none of that name. Not to be called during a replay.
  bool remove_extension(std::string_view name);

  /// A real entity, at once, with these components. This and the other direct changes below throw
  /// `std::bad_alloc` if memory runs out, and leave the world valid.
  template <class... Components>
  Entity create(Components... components) {
    detail::require_not_disabled<Components...>();
    detail::TypeKey list = 1;
    ((list = (std::rotl(list, 23) + detail::type_key<Components>)*0x9E37'79B9'7F4A'7C15 | 1U), ...);
    std::array<std::byte*, sizeof...(Components)> places;
    Entity entity = create_again(list, places.data());
    if (entity.index == 0) [[unlikely]] {
      const std::array<detail::StoreView*, sizeof...(Components)> stores{
          &store_of<Components>()...};
      entity = create_unfilled(list, stores, places.data());
    }
    [[maybe_unused]] std::size_t next = 0;
    (fill(places[next++], components), ...);
    return entity;
  }
  /// Destroys an entity and all below it. Returns false if it was dead already.
  bool destroy(Entity entity);
  bool is_alive(Entity entity) const { return entities_.is_alive(entity); }
  /// How many entities are alive.
  std::size_t size() const;
  /// Gives back the memory that is kept for entities which are gone, as after unloading a level.
  /// This is a structural change, and takes about as long as copying the world.
  void shrink_to_fit();

  /// Adds a component, or overwrites it. Returns false if the entity is dead.
  template <class T>
  bool add(Entity entity, T component = {}) {
    detail::require_not_disabled<T>();
    return add_bytes(entity, store_of<T>(), detail::bytes_of(component));
  }
  /// Returns false if the entity is dead or lacks the component.
  template <class T>
  bool remove(Entity entity) {
    detail::require_not_disabled<T>();
    return remove_from(entity, store_of<T>());
  }

  template <class T>
  bool has(Entity entity) const {
    return try_get<T>(entity) != nullptr;
  }
  /// Throws `Exception` if the entity is dead or lacks the component.
  template <class T>
  T& get(Entity entity) {
    return lookup<T>().get(entity);
  }
  template <class T>
  const T& get(Entity entity) const {
    return lookup<T>().get(entity);
  }
  template <class T>
  T* try_get(Entity entity) {
    return lookup<T>().try_get(entity);
  }
  template <class T>
  const T* try_get(Entity entity) const {
    return lookup<T>().try_get(entity);
  }
  /// For many lookups of one type.
  template <class T>
  Lookup<T> lookup() {
    return {entities_, store_of<T>()};
  }
  template <class T>
  Lookup<const T> lookup() const {
    return {entities_, store_of<T>()};
  }

  /// For tools: the types of an entity's components, sorted by name, and the bytes of one or null.
  std::vector<const Type*> components(Entity entity) const;
  const std::byte* try_get(Entity entity, const Type& component) const;

  /// Each term is a component, const if it is only read, or an `Optional`, `With`, `Without` or
  /// `Changed`.
  template <class... Terms>
  Query<Terms...> query() {
    return Query<Terms...>(detail::QueryCore(
        structure_of(*this),
        {detail::Term{&store_of<typename detail::TermOf<Terms>::Component>(),
                      detail::TermOf<Terms>::need, detail::asks_for_changes<Terms>}...}));
  }

  /// Makes `child` the last child of `parent`, or with null a root. Fails if either is dead, or if
  /// `child` would become its own ancestor.
  Result<> set_parent(Entity child, Entity parent);
  /// Null for a root, and for a dead entity.
  Entity parent(Entity child) const;
  Children children(Entity parent) const { return {entities_, parent}; }

  /// Hides an entity and all below it from queries and systems, or shows them again: see
  /// `Disabled`. Those that were disabled by themselves stay so. This is a structural change, and
  /// so is a `set_parent` that enables or disables. Returns false if the entity is dead.
  bool set_enabled(Entity entity, bool is_enabled);
  /// Whether it is alive, and neither it nor anything above it is disabled.
  bool is_enabled(Entity entity) const;

  /// Makes the world's one object of any C++ type, in place of an earlier one. It never moves.
  template <class T, class... Arguments>
  T& emplace_singleton(Arguments&&... arguments) {
    share_singleton(std::shared_ptr<T>(new T{std::forward<Arguments>(arguments)...}));
    return singleton<T>();
  }
  /// The same with an object that has other owners too. With null it removes the singleton.
  template <class T>
  void share_singleton(std::shared_ptr<T> object) {
    static_assert(!std::is_const_v<T>, "a singleton is stored mutable; read it as const instead");
    set_singleton(detail::type_key<T>, std::move(object));
  }
  /// Throws `Exception` if there is none.
  template <class T>
  T& singleton() {
    return *static_cast<T*>(get_singleton(detail::type_key<T>, detail::type_name<T>()));
  }
  template <class T>
  const T& singleton() const {
    return *static_cast<T*>(get_singleton(detail::type_key<T>, detail::type_name<T>()));
  }
  template <class T>
  T* try_singleton() {
    return static_cast<T*>(find_singleton(detail::type_key<T>));
  }
  template <class T>
  const T* try_singleton() const {
    return static_cast<T*>(find_singleton(detail::type_key<T>));
  }

  Events& events() { return events_; }
  /// As `Events::subscribe`, for a plain function, which is given this world and the event's
  /// source.
  template <class Event>
  Subscription subscribe(void (*subscriber)(World&, const Event&, Entity source)) {
    return events_.subscribe<Event>([this, subscriber](const Event& event, Delivery& delivery) {
      subscriber(*this, event, delivery.source);
    });
  }
  /// Runs this frame's events, and all that they raise, and so ends the frame. Fails if a cascade
  /// passes its limit. If a subscriber throws, the later events wait for the next call.
  Result<> run_events();

 private:
  friend detail::Structure& structure_of(World& world);
  friend const detail::Structure& structure_of(const World& world);
  friend detail::WorldState& detail::state_of(World& world);
  friend const detail::WorldState& detail::state_of(const World& world);
  friend detail::BufferRunner& runner_of(World& world);

  template <class T>
  detail::StoreView& store_of() const {
    detail::require_copyable<T>();
    const Type* type = registry_.find<T>();
    if (type == nullptr || type->role != Role::component) [[unlikely]] {
      type = &detail::component_type(registry_, detail::type_key<T>, detail::type_name<T>());
    }
    return *stores_[type->detail.id];
  }

  // See `Structure::create`.
  Entity create_again(detail::TypeKey list, std::byte** places);
  Entity create_unfilled(detail::TypeKey list, std::span<detail::StoreView* const> stores,
                         std::byte** places);
  template <class T>
  static void fill([[maybe_unused]] std::byte* place, const T& value) {
    if constexpr (!std::is_empty_v<T>) new (place) T(value);
  }
  bool add_bytes(Entity entity, detail::StoreView& store, const std::byte* value);
  bool remove_from(Entity entity, detail::StoreView& store);

  void set_singleton(detail::TypeKey key, std::shared_ptr<void> object);
  void* get_singleton(detail::TypeKey key, std::string_view cpp_name) const;
  void* find_singleton(detail::TypeKey key) const;

  Result<> add_extension(std::string_view name, detail::TypeKey key, std::string_view cpp_name,
                         std::function<void(Entity, const std::byte*)> handler);

  const Registry& registry_;
  Events events_;
  std::unique_ptr<detail::WorldState> state_;
  const detail::EntityView& entities_;
  detail::StoreView* const* stores_;  ///< By type id.
};

}  // namespace prefab
