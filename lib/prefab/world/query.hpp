// Goes through the entities that have some components:
//
//   auto moving = world.query<Transform, const Velocity, Optional<const Boost>, Without<Frozen>>();
//   moving.each([](Transform& transform, const Velocity& velocity, const Boost* boost) { ... });
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <prefab/world/detail/query_terms.hpp>

namespace prefab {

/// Handed to the callback as a pointer that may be null, or as a span that may be empty.
template <class T>
struct Optional {};
/// Required, but not handed to the callback.
template <class T>
struct With {};
template <class T>
struct Without {};

/// Keep one and use it again: it remembers which archetypes match. It is valid as long as its
/// world. A callback may write to components, but must make no structural change (create, destroy,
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
    if (core_.has_gapped()) core_.throw_gapped();
    core_.refresh();
    visit_spans(visit, std::index_sequence_for<Terms...>());
  }

  std::size_t count() {
    if (!core_.has_gapped()) return extent();
    std::size_t found = 0;
    each([&](Entity, auto&&...) { ++found; });
    return found;
  }

  /// To split the work: `each` equals `each_in` over any ranges that cover [0, extent()) in order.
  /// Call `extent` first; then threads may run `each_in` at once, until the next structural change.
  std::size_t extent() { return core_.refresh(); }
  template <class Visit>
  void each_in(std::size_t first, std::size_t last, Visit&& visit) const {
    visit_range(first, last, visit, std::index_sequence_for<Terms...>());
  }

 private:
  friend class World;
  explicit Query(detail::QueryCore core) : core_(std::move(core)) {}

  template <class Visit, std::size_t... Index>
  void visit_spans(Visit& visit, std::index_sequence<Index...> /*terms*/) {
    const std::uint64_t version = core_.structure().version;
    for (const detail::Archetype* archetype : core_.matches()) {
      if (archetype->size == 0) continue;
      detail::visit_with(visit, std::span<const Entity>(archetype->entities, archetype->size),
                         std::tuple_cat(detail::TermOf<Terms>::span(
                             core_.store(Index).column(archetype->id), archetype->size)...));
      core_.expect_unchanged(version);
    }
  }

  template <class Visit, std::size_t... Index>
  void visit_range(std::size_t first, std::size_t last, Visit& visit,
                   std::index_sequence<Index...> terms) const {
    const std::uint64_t version = core_.structure().version;
    if (const detail::Store* driver = core_.driver()) {
      driver->gapped.each_run(first, last, [&](std::uint32_t start, std::byte*, std::size_t count) {
        for (std::uint32_t index = start; index < start + count; ++index)
          visit_index(index, visit, terms);
      });
      return;
    }
    for (const detail::Archetype* archetype : core_.matches()) {
      const std::size_t begin = std::min<std::size_t>(first, archetype->size);
      const std::size_t end = std::min<std::size_t>(last, archetype->size);
      first -= begin;
      last -= end;
      const Entity* const entities = archetype->entities;
      if (core_.has_gapped()) {
        for (std::size_t row = begin; row < end; ++row)
          visit_index(entities[row].index, visit, terms);
        continue;
      }
      [[maybe_unused]] const std::array<std::byte*, sizeof...(Terms)> columns{
          core_.store(Index).column(archetype->id)...};
      for (std::size_t row = begin; row < end; ++row) {
        detail::visit_with(visit, entities[row],
                           std::tuple_cat(detail::TermOf<Terms>::at(columns[Index], row)...));
#ifndef NDEBUG
        core_.expect_unchanged(version);
#endif
      }
      core_.expect_unchanged(version);
    }
  }

  template <class Visit, std::size_t... Index>
  void visit_index(std::uint32_t index, Visit& visit,
                   std::index_sequence<Index...> /*terms*/) const {
    if (!core_.accepts(index)) return;
    const detail::Structure& structure = core_.structure();
    const std::uint64_t version = structure.version;
    [[maybe_unused]] const detail::Slot& slot = structure.entities.slots()[index];
    detail::visit_with(
        visit, structure.entities.at(index),
        std::tuple_cat(detail::TermOf<Terms>::at(core_.store(Index).find(index, slot), 0)...));
    core_.expect_unchanged(version);
  }

  detail::QueryCore core_;
};

}  // namespace prefab
