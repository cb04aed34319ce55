// Turns a query's terms into the arguments of its callback.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <prefab/core/detail/signature.hpp>
#include <prefab/world/detail/query_core.hpp>

namespace prefab {
template <class T>
struct Optional;
template <class T>
struct With;
template <class T>
struct Without;
}  // namespace prefab

namespace prefab::detail {

template <class T, Need TheNeed, bool IsPassed>
struct TermBase {
  static_assert(!std::is_reference_v<T> && !std::is_pointer_v<T>,
                "a query's term is the component's plain type: Health, or const Health to read it");
  using Component = T;
  static constexpr Need need = TheNeed;

  /// Each of these gives a tuple of what the callback takes for this term: one thing, or none.
  static auto at(std::byte* values, std::size_t row) {
    T* const typed = objects_at<T>(values);
    if constexpr (std::is_empty_v<T>) row = 0;
    if constexpr (!IsPassed) {
      return std::tuple<>();
    } else if constexpr (TheNeed == Need::optional) {
      return std::tuple<T*>(typed == nullptr ? nullptr : typed + row);
    } else {
      return std::tuple<T&>(typed[row]);
    }
  }
  static auto span(std::byte* values, std::size_t count) {
    if constexpr (IsPassed) {
      static_assert(!std::is_empty_v<T>, "a tag has no span; ask for With<Tag>");
      return std::tuple<std::span<T>>({objects_at<T>(values), values == nullptr ? 0 : count});
    } else {
      return std::tuple<>();
    }
  }
};

template <class T>
struct TermOf : TermBase<T, Need::required, true> {};
template <class T>
struct TermOf<Optional<T>> : TermBase<T, Need::optional, true> {};
template <class T>
struct TermOf<With<T>> : TermBase<T, Need::required, false> {};
template <class T>
struct TermOf<Without<T>> : TermBase<T, Need::excluded, false> {};

template <class Given, class Taken>
inline constexpr bool loses_writes = false;
template <class T>
inline constexpr bool loses_writes<T&, T> = !std::is_const_v<T> && !std::is_empty_v<T>;

/// Whether a function takes a copy of a component that it is given to write.
template <class... Given, class Returned, class... Taken>
constexpr bool copies_a_written_term(std::type_identity<Returned(Taken...)> /*function*/) {
  if constexpr (sizeof...(Taken) == sizeof...(Given)) {
    return (loses_writes<Given, Taken> || ...);
  } else if constexpr (sizeof...(Taken) == sizeof...(Given) + 1) {
    return copies_a_written_term<void, Given...>(std::type_identity<Returned(Taken...)>());
  } else {
    return false;
  }
}

/// Calls `visit(first, rest...)`, or without `first` if it does not take that.
template <class Visit, class First, class... Rest>
PREFAB_INLINE void visit_with(Visit& visit, const First& first, const std::tuple<Rest...>& rest) {
  if constexpr (Signature<std::decay_t<Visit>>::is_known) {
    using Function = typename Signature<std::decay_t<Visit>>::Function;
    static_assert(!copies_a_written_term<Rest...>(std::type_identity<Function>()),
                  "the callback takes a copy of a component, so its writes would be lost; take T&, "
                  "or make the term const T");
  }
  if constexpr (std::is_invocable_v<Visit&, const First&, Rest...>) {
    std::apply([&](Rest... each) { visit(first, each...); }, rest);
  } else {
    static_assert(std::is_invocable_v<Visit&, Rest...>,
                  "the callback takes the entity (if it likes), and then the query's components in "
                  "order: T& for a required one, T* for an Optional, none for With and Without");
    std::apply(visit, rest);
  }
}

}  // namespace prefab::detail
