// What a system can ask for. Its parameters declare all that it touches:
//
//   T&, const T&            a component of the entity, to write or to read
//   T*, const T*            the same, or null for an entity that lacks it
//   With<T>, Without<T>     only entities that have a component, or that lack it
//   Changed<T>              only those whose component has changed since the system last ran
//   Entity                  the entity
//   Recorder&               structural change, which is replayed once all systems have run
//
// and the types below, which are taken by value and are good until the system returns. A system
// that takes a component, a filter or the entity is called for each matching entity; any other is
// called once a frame.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <prefab/schedule/detail/frame.hpp>
#include <prefab/world/world.hpp>

namespace prefab {

/// What was passed to `Schedule::run`.
struct DeltaTime {
  float seconds = 0;
};

/// One of the world's singletons; `Singleton<const T>` only reads it. The system fails in a frame
/// in which the world has none.
template <class T>
class Singleton {
 public:
  explicit Singleton(T& object) : object_(&object) {}
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  T* object_;
};

/// This frame's input of one type, in order, less what earlier systems have marked as handled.
/// Items come from `Schedule::push_input` and from `push`, and last until the systems have run.
/// `Input<const T>` can only look.
template <class T>
class Input {
 public:
  /// Calls `visit(const T&)` for each item.
  template <class Visit>
  void each(Visit&& visit) const {
    for (std::size_t index = 0, count = queue_->size(); index < count; ++index) {
      if (!queue_->is_handled(index)) visit(queue_->at<Item>(index));
    }
  }

  /// The same, but an item for which `handle` returns true is kept from all later systems.
  template <class Handle>
  void consume(Handle&& handle) const {
    static_assert(!std::is_const_v<T>, "Input<const T> can only look; take Input<T> to consume");
    for (std::size_t index = 0, count = queue_->size(); index < count; ++index) {
      if (!queue_->is_handled(index) && handle(queue_->at<Item>(index))) queue_->mark(index);
    }
  }

  /// Adds an item for later systems.
  void push(const T& item) const {
    static_assert(!std::is_const_v<T>, "Input<const T> can only look; take Input<T> to push");
    queue_->push(item);
  }

 private:
  template <class, class>
  friend struct detail::Binder;
  using Item = std::remove_const_t<T>;

  explicit Input(detail::InputQueue& queue) : queue_(&queue) {}

  detail::InputQueue* queue_;
};

/// A second query, with the terms of `World::query`, for looking at other entities.
template <class... Terms>
class Join {
 public:
  /// As in `Query`.
  template <class Visit>
  void each(Visit&& visit) const {
    state_->query.each(visit);
  }
  template <class Visit>
  void each_span(Visit&& visit) const {
    state_->query.each_span(visit);
  }
  std::size_t count() const { return state_->query.count(); }

  /// One of the join's components, const if its term is, on any entity, whether or not that meets
  /// the other terms. Null if the entity is dead or lacks it.
  template <class T>
  auto* try_get(Entity entity) const {
    return state_->template lookup<T>().try_get(entity);
  }
  /// Throws `Exception` where `try_get` gives null.
  template <class T>
  auto& get(Entity entity) const {
    return state_->template lookup<T>().get(entity);
  }

 private:
  template <class, class>
  friend struct detail::Binder;
  explicit Join(detail::JoinState<Terms...>& state) : state_(&state) {}

  detail::JoinState<Terms...>* state_;
};

/// Which entities are alive, whose children they are and where they came from. None of that can
/// change while systems run.
class Hierarchy {
 public:
  explicit Hierarchy(const World& world) : world_(&world) {}
  bool is_alive(Entity entity) const { return world_->is_alive(entity); }
  bool is_enabled(Entity entity) const { return world_->is_enabled(entity); }
  Entity parent(Entity child) const { return world_->parent(child); }
  Children children(Entity parent) const { return world_->children(parent); }
  /// These need `World::keep_origins`.
  Origin origin(Entity entity) const { return world_->origin(entity); }
  Result<Entity> find(Entity entity, std::string_view path) const {
    return world_->find(entity, path);
  }

 private:
  const World* world_;
};

/// Raises events of the listed types, as `Events` does. An event that names an entity from
/// `Recorder::reserve` must be raised through that recorder instead, which patches it.
template <class... Types>
class EventOutput {
 public:
  template <class Event>
  void raise(const Event& event, Entity source = {}) const {
    push(output_->this_frame, event, source);
  }
  template <class Event>
  void raise_next_frame(const Event& event, Entity source = {}) const {
    push(output_->next_frame, event, source);
  }

 private:
  template <class, class>
  friend struct detail::Binder;
  explicit EventOutput(detail::ChunkOutput& output) : output_(&output) {}

  template <class Event>
  static void push(detail::EventQueue& queue, const Event& event, Entity source) {
    static_assert((std::is_same_v<Event, Types> || ...),
                  "a system raises only the events that its EventOutput<...> lists");
    detail::expect(!is_relative(source),
                   "an event's source is a relative entity; raise it with recorder.on(source)");
    queue.push(event, source);
  }

  detail::ChunkOutput* output_;
};

}  // namespace prefab
