// What lies under a typed query: which archetypes match, and how terms become arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/core/detail/signature.hpp>
#include <prefab/world/detail/view.hpp>

namespace prefab {
template <class T>
struct Optional;
template <class T>
struct With;
template <class T>
struct Without;
template <class T>
struct Changed;
}  // namespace prefab

namespace prefab::detail {

enum class Need : std::uint8_t { required, optional, excluded };

struct Term {
  const StoreView* store;
  Need need;
  bool must_have_changed = false;
};

/// Which archetypes a query matches. The typed loops are in `Query`.
class QueryCore {
 public:
  QueryCore(const Structure& structure, std::vector<Term> terms);

  const Structure& structure() const { return *structure_; }
  const EntityView& entities() const { return *entities_; }
  const std::vector<Term>& terms() const { return terms_; }
  const StoreView& store(std::size_t term) const { return *terms_[term].store; }
  const std::vector<const ArchetypeView*>& matches() const { return matches_; }
  bool has_gapped() const { return has_gapped_; }
  /// A gapped type that is required, if any. Its entities are then the ones to go through.
  const StoreView* driver() const { return driver_; }

  /// Takes in the archetypes that are new, and returns how many positions there are to go through:
  /// rows, or with a driver entity indices.
  std::size_t refresh();

  Entity entity_at(std::size_t position) const;
  /// Whether the live entity at `index` has all that is required and nothing that is excluded.
  bool accepts(std::uint32_t index) const;
  /// With a driver: the first index in [first, last) that is accepted, or else `last`.
  std::size_t next_accepted(std::size_t first, std::size_t last) const;

  std::uint64_t version() const { return *version_; }
  PREFAB_INLINE void expect_unchanged(std::uint64_t version) const {
    if (*version_ != version) [[unlikely]] {
      panic_over_change();
    }
  }
  [[noreturn]] void throw_gapped() const;

 private:
  [[noreturn]] static void panic_over_change();

  const Structure* structure_;
  const EntityView* entities_;
  const std::uint64_t* version_;
  std::vector<Term> terms_;
  std::vector<const ArchetypeView*> matches_;
  std::uint32_t next_archetype_ = empty_archetype;
  bool has_gapped_ = false;
  const StoreView* driver_ = nullptr;
  const StoreView* hidden_;  ///< That of `Disabled`, or null if a term names it.
};

// What runs for each entity is forced inline and makes no tuple, so that a debug build pays for the
// callback and little else.

template <class T, Need TheNeed, bool IsPassed>
struct TermBase {
  static_assert(!std::is_reference_v<T> && !std::is_pointer_v<T>,
                "a query's term is the component's plain type: Health, or const Health to read it");
  using Component = T;
  static constexpr Need need = TheNeed;
  /// Whether the callback is handed it, and as what.
  static constexpr bool is_passed = IsPassed;
  using Given = std::conditional_t<TheNeed == Need::optional, T*, T&>;

  PREFAB_INLINE static Given at(std::byte* values, std::size_t row) {
    T* const typed = reinterpret_cast<T*>(values);
    if constexpr (std::is_empty_v<T>) row = 0;
    if constexpr (TheNeed == Need::optional) {
      return typed == nullptr ? nullptr : typed + row;
    } else {
      return typed[row];
    }
  }
  static std::span<T> span(std::byte* values, std::size_t count) {
    static_assert(!std::is_empty_v<T>, "a tag has no span; ask for With<Tag>");
    return {objects_at<T>(values), values == nullptr ? 0 : count};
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
template <class T>
struct TermOf<Changed<T>> : TermBase<const T, Need::required, false> {};

template <class Term>
inline constexpr bool asks_for_changes = false;
template <class T>
inline constexpr bool asks_for_changes<Changed<T>> = true;

/// A term that the callback is handed, and its place among all the terms.
template <class T, std::size_t Index>
struct PassedTerm : TermOf<T> {
  static constexpr std::size_t index = Index;
  using Column = std::byte*;
};

template <class... Passed>
struct PassedTerms {
  template <class T, std::size_t Index>
  auto operator+(PassedTerm<T, Index>) const {
    return std::conditional_t<TermOf<T>::is_passed, PassedTerms<Passed..., PassedTerm<T, Index>>,
                              PassedTerms>();
  }
};

template <class... Terms, std::size_t... Index>
auto passed_terms(std::index_sequence<Index...> /*terms*/) {
  return (PassedTerms<>() + ... + PassedTerm<Terms, Index>());
}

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
template <class... Rest, class Visit, class First>
PREFAB_INLINE void visit_with(Visit& visit, [[maybe_unused]] const First& first,
                              std::type_identity_t<Rest>... rest) {
  if constexpr (Signature<std::decay_t<Visit>>::is_known) {
    using Function = typename Signature<std::decay_t<Visit>>::Function;
    static_assert(!copies_a_written_term<Rest...>(std::type_identity<Function>()),
                  "the callback takes a copy of a component, so its writes would be lost; take T&, "
                  "or make the term const T");
  }
  if constexpr (std::is_invocable_v<Visit&, const First&, Rest...>) {
    visit(first, rest...);
  } else {
    static_assert(std::is_invocable_v<Visit&, Rest...>,
                  "the callback takes the entity (if it likes), and then the query's components in "
                  "order: T& for a required one, T* for an Optional, none for With, Without and "
                  "Changed");
    if constexpr (std::is_member_pointer_v<std::remove_cv_t<Visit>>) {
      std::invoke(visit, rest...);
    } else if constexpr (std::is_invocable_v<Visit&, Rest...>) {
      visit(rest...);
    }
  }
}

}  // namespace prefab::detail
