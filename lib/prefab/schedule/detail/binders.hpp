// One binder for each kind of parameter: it says what the parameter touches, and makes its
// argument.
#pragma once

#include <array>
#include <tuple>
#include <type_traits>

#include <prefab/schedule/detail/access_rules.hpp>
#include <prefab/schedule/parameters.hpp>

namespace prefab::detail {

template <class T>
constexpr KeyedAccess access_to(Resource resource) {
  return {{resource, std::is_const_v<T> ? Use::read : Use::write, type_name<T>()},
          &find_type_key<T>};
}

template <class Term>
constexpr KeyedAccess term_access(Resource resource) {
  KeyedAccess access = access_to<ComponentOf<Term>>(resource);
  access.is_optional = TermOf<Term>::need == Need::optional;
  if (!is_passed<Term>)
    access.use = TermOf<Term>::need == Need::excluded ? Use::without : Use::with;
  if (asks_for_changes<Term>) access.use = Use::changed;
  return access;
}

/// A binder's `prepare` runs once a frame, before any system. Its `bind` runs once for each chunk,
/// on any thread, and gives the argument, unless that comes from the entity's row.
struct BinderBase {
  /// Its term in the system's own query, if it has one.
  using Terms = std::tuple<>;
  /// Whether it takes the next of the values that this query hands over.
  static constexpr bool takes_column = false;
  static constexpr bool is_entity = false;

  explicit BinderBase(Frame& /*frame*/) {}
  static void prepare(Frame& /*frame*/) {}
  static void forget_changes() {}
  static std::nullptr_t bind(Frame& /*frame*/, ChunkOutput& /*output*/) { return nullptr; }
};

template <class Term>
struct TermBinder : BinderBase {
  using BinderBase::BinderBase;
  using Terms = std::tuple<Term>;
  static constexpr bool takes_column = is_passed<Term>;
  static constexpr std::array accesses{term_access<Term>(Resource::component)};

  static auto bind(Frame& /*frame*/, ChunkOutput& /*output*/) {
    return std::conditional_t<takes_column, std::nullptr_t, Term>{};
  }
};

/// This is the case of a component.
template <class Parameter, class Plain>
struct Binder : TermBinder<std::remove_reference_t<Parameter>> {
  using TermBinder<std::remove_reference_t<Parameter>>::TermBinder;
  static_assert(!std::is_same_v<Plain, World> && !std::is_same_v<Plain, Events>,
                "a system cannot take the world or its events: ask for Recorder&, "
                "EventOutput<...>, Join<...>, Singleton<T> or Hierarchy");
  static_assert(!std::is_arithmetic_v<Plain>,
                "a number is not a component: for the frame's time, take prefab::DeltaTime");
  static_assert(
      std::is_arithmetic_v<Plain> || std::is_lvalue_reference_v<Parameter>,
      "a system takes a component as T& to write it or const T& to read it, not by value");
  static_assert(std::is_trivially_copyable_v<Plain> || std::is_same_v<Plain, World> ||
                    std::is_same_v<Plain, Events>,
                "this parameter is not trivially copyable, so it is no component: for a singleton, "
                "take Singleton<T>");
};

template <class Parameter, class T>
struct Binder<Parameter, T*> : TermBinder<Optional<T>> {
  using TermBinder<Optional<T>>::TermBinder;
};
template <class Parameter, class T>
struct Binder<Parameter, Optional<T>> : TermBinder<With<T>> {
  using TermBinder<With<T>>::TermBinder;
  static_assert(!std::is_same_v<T, T>,
                "a system takes an optional component as T* to write it or const T* to read it; "
                "Optional<T> is for queries and joins");
};
template <class Parameter, class T>
struct Binder<Parameter, With<T>> : TermBinder<With<T>> {
  using TermBinder<With<T>>::TermBinder;
};
template <class Parameter, class T>
struct Binder<Parameter, Without<T>> : TermBinder<Without<T>> {
  using TermBinder<Without<T>>::TermBinder;
};

template <class Parameter, class T>
struct Binder<Parameter, Changed<T>> : TermBinder<Changed<T>> {
  using TermBinder<Changed<T>>::TermBinder;
};

template <class Parameter>
struct Binder<Parameter, Entity> : BinderBase {
  using BinderBase::BinderBase;
  static_assert(!std::is_same_v<Parameter, Entity&>, "a system takes its Entity by value");
  static constexpr bool is_entity = true;
  static constexpr std::array accesses{KeyedAccess{{Resource::entity}}};
};

template <class Parameter>
struct Binder<Parameter, DeltaTime> : BinderBase {
  using BinderBase::BinderBase;
  static constexpr std::array accesses{KeyedAccess{{Resource::delta_time}}};
  static DeltaTime bind(Frame& frame, ChunkOutput& /*output*/) { return {frame.delta_seconds}; }
};

template <class Parameter>
struct Binder<Parameter, Hierarchy> : BinderBase {
  using BinderBase::BinderBase;
  static constexpr std::array accesses{KeyedAccess{{Resource::hierarchy}}};
  static Hierarchy bind(Frame& frame, ChunkOutput& /*output*/) { return Hierarchy(frame.world); }
};

template <class Parameter>
struct Binder<Parameter, Recorder> : BinderBase {
  using BinderBase::BinderBase;
  static_assert(std::is_same_v<Parameter, Recorder&>, "a system takes its recorder as Recorder&");
  static constexpr std::array accesses{KeyedAccess{{Resource::recorder, Use::write}}};
  static Recorder& bind(Frame& /*frame*/, ChunkOutput& output) { return output.recorder; }
};

template <class Parameter, class... Types>
struct Binder<Parameter, EventOutput<Types...>> : BinderBase {
  using BinderBase::BinderBase;
  static constexpr std::array<KeyedAccess, sizeof...(Types)> accesses{
      access_to<Types>(Resource::event)...};
  static auto bind(Frame& /*frame*/, ChunkOutput& output) { return EventOutput<Types...>(output); }
};

template <class Parameter, class T>
struct Binder<Parameter, Singleton<T>> : BinderBase {
  using BinderBase::BinderBase;
  static constexpr std::array accesses{access_to<T>(Resource::singleton)};
  void prepare(Frame& frame) { object = &frame.world.singleton<std::remove_const_t<T>>(); }
  auto bind(Frame& /*frame*/, ChunkOutput& /*output*/) const { return Singleton<T>(*object); }

  T* object = nullptr;
};

template <class Parameter, class T>
struct Binder<Parameter, Input<T>> : BinderBase {
  explicit Binder(Frame& frame) : BinderBase(frame), queue(&frame.inputs[type_key<T>]) {}
  static constexpr std::array accesses{access_to<T>(Resource::input)};
  auto bind(Frame& /*frame*/, ChunkOutput& /*output*/) const { return Input<T>(*queue); }

  InputQueue* queue;
};

template <class Parameter, class... Joined>
struct Binder<Parameter, Join<Joined...>> : BinderBase {
  explicit Binder(Frame& frame) : BinderBase(frame), state(frame.world) {
    if (!frame.ends_frame) changes_of(state.query).leave_snapshots();
  }
  static constexpr std::array<KeyedAccess, sizeof...(Joined)> accesses{
      term_access<Joined>(Resource::joined_component)...};
  /// Once it has taken in the new archetypes, a query is only read, so chunks can share it.
  void prepare(Frame& /*frame*/) { state.query.extent(); }
  void forget_changes() { changes_of(state.query).forget(); }
  auto bind(Frame& /*frame*/, ChunkOutput& /*output*/) { return Join<Joined...>(state); }

  JoinState<Joined...> state;
};

}  // namespace prefab::detail
