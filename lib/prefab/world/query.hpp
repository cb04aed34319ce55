// Goes through the entities that have some components:
//
//   auto moving = world.query<Transform, const Velocity, Optional<const Boost>, Without<Frozen>>();
//   moving.each([](Transform& transform, const Velocity& velocity, const Boost* boost) { ... });
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <prefab/world/detail/changes.hpp>
#include <prefab/world/detail/implied_headers.hpp>
#include <prefab/world/detail/query_core.hpp>

namespace prefab {

/// Handed to the callback as a pointer that may be null, or as a span that may be empty.
template <class T>
struct Optional {};
/// Required, but not handed to the callback.
template <class T>
struct With {};
template <class T>
struct Without {};
/// As `With`, but only where the value is not what this query saw when it last ran, or the entity
/// is new to it. Of several such terms one is enough. What its own callback writes does not count.
template <class T>
struct Changed {};

/// Keep one and use it again: it remembers which archetypes match. It is valid as long as its
/// world. It passes over disabled entities, unless a term names `Disabled`.
///
/// A callback may write to components, but must make no structural change (create, destroy,
/// add or remove). That ends the program: at once in a debug build, else after the archetype.
template <class... Terms>
class Query {
 public:
  /// Calls `visit([Entity,] components...)` for each entity.
  template <class Visit>
  void each(Visit&& visit) {
    each_in(0, extent(), visit);
  }

  /// Calls `visit([span<const Entity>,] span<T>...)` for each archetype that has entities. Throws
  /// `Exception` if a term has gapped storage.
  template <class Visit>
  void each_span(Visit&& visit) {
    static_assert(!finds_changes, "what has changed lies in no span; use each()");
    if (core_.has_gapped()) core_.throw_gapped();
    core_.refresh();
    visit_spans(visit, Passed());
  }

  /// How many entities `each` would visit.
  std::size_t count() {
    const std::size_t all = extent();
    if (!finds_changes && !core_.has_gapped()) return all;
    std::size_t found = 0;
    if constexpr (finds_changes) changes_.is_counting = true;
    each_in(0, all, [&](Entity, auto&&...) { ++found; });
    if constexpr (finds_changes) changes_.is_counting = false;
    return found;
  }

  /// To split the work: `each` equals `each_in` over any ranges that cover [0, extent()) in order.
  /// Call `extent` first; then threads may run `each_in` at once, until the next structural change.
  std::size_t extent() {
    const std::size_t all = core_.refresh();
    if constexpr (finds_changes) changes_.begin(all);
    return all;
  }
  template <class Visit>
  void each_in(std::size_t first, std::size_t last, Visit&& visit) const {
    if constexpr (finds_changes) {
      if (first == 0 && last != 0) changes_.note_run();
    }
    visit_range(first, last, visit, Passed());
  }

 private:
  friend class World;
  using Passed = decltype(detail::passed_terms<Terms...>(std::index_sequence_for<Terms...>()));

  static constexpr bool finds_changes = (detail::asks_for_changes<Terms> || ...);

  explicit Query(detail::QueryCore core) : core_(std::move(core)), changes_(core_) {}

  friend const detail::QueryCore& core_of(const Query& query) { return query.core_; }
  friend auto& changes_of(Query& query) { return query.changes_; }

  template <class Visit, class... Each>
  void visit_spans(Visit& visit, detail::PassedTerms<Each...> /*passed*/) {
    const std::uint64_t version = core_.version();
    for (const detail::ArchetypeView* archetype : core_.matches()) {
      if (archetype->size == 0) continue;
      detail::visit_with<std::span<typename Each::Component>...>(
          visit, std::span<const Entity>(archetype->entities, archetype->size),
          Each::span(core_.store(Each::index).column(archetype->id), archetype->size)...);
      core_.expect_unchanged(version);
    }
  }

  template <class Visit, class... Each>
  void visit_range(std::size_t first, std::size_t last, Visit& visit,
                   detail::PassedTerms<Each...> /*passed*/) const {
    if (core_.driver() != nullptr) {
      for (; (first = core_.next_accepted(first, last)) != last; ++first) {
        visit_index<Each...>(static_cast<std::uint32_t>(first), visit);
      }
      return;
    }
    for (const detail::ArchetypeView* archetype : core_.matches()) {
      const std::size_t begin = first < archetype->size ? first : archetype->size;
      const std::size_t end = last < archetype->size ? last : archetype->size;
      first -= begin;
      last -= end;
      if (!finds_changes && !core_.has_gapped()) {
        visit_rows<Each...>(begin, end, visit, archetype->entities,
                            core_.store(Each::index).column(archetype->id)...);
        continue;
      }
      for (std::size_t row = begin; row < end; ++row) {
        const std::uint32_t index = archetype->entities[row].index;
        if (!core_.has_gapped() || core_.accepts(index)) visit_index<Each...>(index, visit);
      }
    }
  }

  template <class... Each, class Visit>
  PREFAB_INLINE void visit_rows(std::size_t row, std::size_t end, Visit& visit,
                                const Entity* entities, typename Each::Column... columns) const {
    const std::uint64_t version = core_.version();
    for (; row < end; ++row) {
      detail::visit_with<typename Each::Given...>(visit, entities[row], Each::at(columns, row)...);
#ifndef NDEBUG
      core_.expect_unchanged(version);
#endif
    }
    core_.expect_unchanged(version);
  }

  template <class... Each, class Visit>
  void visit_index(std::uint32_t index, Visit& visit) const {
    if constexpr (finds_changes) {
      if (!changes_.differs(core_.entities().at(index))) return;
    }
    const std::uint64_t version = core_.version();
    [[maybe_unused]] const detail::Slot& slot = core_.entities().slots()[index];
    detail::visit_with<typename Each::Given...>(
        visit, core_.entities().at(index),
        Each::at(core_.store(Each::index).find(index, slot), 0)...);
    core_.expect_unchanged(version);
    if constexpr (finds_changes) changes_.remember(core_.entities().at(index));
  }

  detail::QueryCore core_;
  mutable std::conditional_t<finds_changes, detail::Changes, detail::NoChanges> changes_;
};

}  // namespace prefab
