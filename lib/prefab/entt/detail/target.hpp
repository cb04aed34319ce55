#pragma once

#include <algorithm>
#include <cstddef>
#include <entt/entity/registry.hpp>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/command/spawn_target.hpp>
#include <prefab/entt/family.hpp>
#include <prefab/entt/handles.hpp>

namespace prefab::detail {

/// An EnTT registry as a `SpawnTarget`, with a handler for each type that it takes. It keeps no
/// storage between calls, since a game may assign to its registry.
template <class EnttRegistry>
class EnttTarget final : public SpawnTarget {
 public:
  using Handle = typename EnttRegistry::entity_type;
  using Family = BasicEnttFamily<Handle>;

  explicit EnttTarget(EnttRegistry& registry) : registry_(registry) {}

  bool is_valid(Handle entity) const { return registry_.valid(entity); }

  /// `make(bytes)` gives the component to store.
  template <class Make>
  void on_component(const Type& type, Make make) {
    using Component = std::invoke_result_t<Make&, const std::byte*>;
    handler_of(type) = {};
    note_sharing(type_key<Component>);
    handler_of(type) = {
        .is_set = true, .stores = type_key<Component>, .has_listeners = listeners_of<Component>()};
    handler_of(type).add = [this, make = std::move(make)](const ValueBatch& batch) mutable {
      store_each(registry_.template storage<Component>(), batch.entities,
                 [&make, first = batch.first, stride = batch.stride](std::size_t index) {
                   return make(first + index * stride);
                 });
    };
  }
  void on_event(const Type& type, std::function<void(Handle, const std::byte*)> raise) {
    handler_of(type) = {.is_set = true, .raise = std::move(raise)};
  }
  void ignore(const Type& type) { handler_of(type) = {.is_set = true}; }

  template <class Hook>
  void on_family(Hook hook) {
    using Component = std::invoke_result_t<Hook&, const Family&>;
    hierarchy_stores_ = 0;
    if constexpr (std::is_void_v<Component>) {
      hierarchy_has_listeners_ = [] { return true; };
      link_ = [this, hook = std::move(hook)](const FamilyBatch& batch) mutable {
        for (std::size_t index = 0; index < batch.entities.size(); ++index) {
          const Family family = family_at(batch, index);
          if (registry_.valid(family.entity)) hook(family);
        }
      };
    } else {
      note_sharing(type_key<Component>);
      hierarchy_stores_ = type_key<Component>;
      hierarchy_has_listeners_ = listeners_of<Component>();
      link_ = [this, hook = std::move(hook)](const FamilyBatch batch) mutable {
        store_each(registry_.template storage<Component>(), batch.entities,
                   [&](std::size_t index) { return hook(family_at(batch, index)); });
      };
    }
  }

  Result<> check(const SpawnSummary& spawn) override {
    constexpr std::size_t most = entt::entt_traits<Handle>::entity_mask;
    if (spawn.entity_count > most - registry_.template storage<Handle>().free_list()) {
      return Error{ErrorCode::limit,
                   "the registry would pass its limit of " + std::to_string(most) + " entities"};
    }
    if (spawn.has_hierarchy && !link_) {
      return Error{ErrorCode::not_found,
                   "its entities have parents, so the spawner needs a hierarchy()"};
    }
    needs_care_ = needs_care_ || is_listened_to(registry_.template storage<Handle>()) ||
                  (link_ && hierarchy_has_listeners_());
    for (const Type* type : spawn.types) {
      if (type->detail.id >= handlers_.size() || !handlers_[type->detail.id].is_set) {
        return Error{ErrorCode::not_found,
                     "the spawner does not know " + type->name + "; name it in " +
                         (type->role == Role::event ? "event()" : "component()") + " or ignore()"};
      }
      const Handler& handler = handlers_[type->detail.id];
      needs_care_ = needs_care_ || (handler.has_listeners && handler.has_listeners());
    }
    return {};
  }

  // Left to itself, g++ stops inlining short of EnTT's inner functions, which halves their speed.
  PREFAB_FLATTEN void create(std::span<Entity> entities) override {
    auto& storage = registry_.template storage<Handle>();
    if (needs_care_) {
      for (Entity& entity : entities) entity = from_entt(storage.generate());
      return;
    }
    if (created_.size() < entities.size()) created_.resize(entities.size());
    const std::span<Handle> created(created_.data(), entities.size());
    storage.generate(created.begin(), created.end());
    std::transform(created.begin(), created.end(), entities.begin(),
                   [](Handle one) { return from_entt(one); });
  }

  void link(const FamilyBatch& families) override {
    if (link_) link_(families);
  }
  void add(const ValueBatch& components) override {
    if (const auto& add = handlers_[components.type.detail.id].add) add(components);
  }
  void raise(const Type& type, Entity source, const std::byte* event) override {
    if (const auto& raise = handlers_[type.detail.id].raise) raise(to_entt<Handle>(source), event);
  }
  void destroy(std::span<const Entity> entities) noexcept override {
    for (const Entity entity : entities) {
      if (registry_.valid(to_entt<Handle>(entity))) registry_.destroy(to_entt<Handle>(entity));
    }
  }

 private:
  struct Handler {
    bool is_set = false;
    TypeKey stores = 0;
    std::function<bool()> has_listeners{};
    std::function<void(const ValueBatch&)> add{};
    std::function<void(Handle, const std::byte*)> raise{};
  };

  Handler& handler_of(const Type& type) {
    if (type.detail.id >= handlers_.size()) handlers_.resize(type.detail.id + 1);
    return handlers_[type.detail.id];
  }

  /// A game may have turned a storage's signals off.
  template <class Storage>
  static bool is_listened_to(Storage& storage) {
    if constexpr (requires { storage.on_construct(); }) {
      return !storage.on_construct().empty();
    } else {
      return false;
    }
  }
  template <class Component>
  std::function<bool()> listeners_of() {
    return [this] { return is_listened_to(registry_.template storage<Component>()); };
  }

  /// Where two things become one component, the second may find the first there.
  void note_sharing(TypeKey component) {
    const auto stores_it = [&](const Handler& handler) { return handler.stores == component; };
    needs_care_ = needs_care_ || hierarchy_stores_ == component ||
                  std::any_of(handlers_.begin(), handlers_.end(), stores_it);
  }

  static Family family_at(const FamilyBatch& batch, std::size_t index) {
    const auto at = [index](std::span<const Entity> entities) {
      return to_entt<Handle>(entities[index]);
    };
    return {at(batch.entities),      at(batch.parents),           at(batch.first_children),
            at(batch.last_children), at(batch.previous_siblings), at(batch.next_siblings),
            batch.child_count};
  }

  /// Unlike `emplace`, `insert` does not look the new component up again; but it fills no holes.
  template <class Storage, class Component>
  static void store_new(Storage& storage, Handle entity, [[maybe_unused]] Component component) {
    if constexpr (std::is_void_v<typename Storage::value_type>) {
      storage.insert(&entity, &entity + 1);
    } else if constexpr (Storage::storage_policy == entt::deletion_policy::in_place) {
      storage.emplace(entity, std::move(component));
    } else {
      storage.insert(&entity, &entity + 1, std::make_move_iterator(&component));
    }
  }

  template <class Storage, class Make>
  void store_each(Storage& storage, std::span<const Entity> entities, Make make) {
    if (needs_care_) return store_with_care(storage, entities, make);
    store_blindly(storage, entities, std::move(make));
  }

  template <class Storage, class Make>
  PREFAB_FLATTEN static void store_blindly(Storage& storage, std::span<const Entity> entities,
                                           Make make) {
    for (std::size_t index = 0; index < entities.size(); ++index) {
      store_new(storage, to_entt<Handle>(entities[index]), make(index));
    }
  }

  template <class Storage, class Make>
  void store_with_care(Storage& storage, std::span<const Entity> entities, Make& make) {
    using Component = typename Storage::element_type;
    for (std::size_t index = 0; index < entities.size(); ++index) {
      const Handle entity = to_entt<Handle>(entities[index]);
      if (!registry_.valid(entity)) continue;
      if (!storage.contains(entity)) {
        store_new(storage, entity, make(index));
      } else if constexpr (!std::is_void_v<typename Storage::value_type>) {
        storage.patch(entity, [&](Component& component) { component = make(index); });
      }
    }
  }

  EnttRegistry& registry_;
  std::vector<Handler> handlers_;  ///< By the type's id.
  std::function<void(const FamilyBatch&)> link_;
  TypeKey hierarchy_stores_ = 0;
  std::function<bool()> hierarchy_has_listeners_;
  std::vector<Handle> created_;
  /// A new entity may be gone, or have a component already: the game's code runs in the middle of a
  /// spawn, or two types share a storage. It is never cleared, since spawns can nest.
  bool needs_care_ = false;
};

}  // namespace prefab::detail
