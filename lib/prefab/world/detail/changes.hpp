// How a query with `Changed` terms knows which entities to visit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <prefab/world/detail/view.hpp>

namespace prefab::detail {

class QueryCore;

/// What a query with `Changed` terms last saw of each entity. Nothing tells it of a write: it keeps
/// a copy and compares, so no way of writing gets past it, and no writer pays for it.
///
///   run   Health   the copy, and the run that last met it   the entity is
///   2     100      none                                     visited
///   3     100      100, run 2                               passed over
///   4     40       100, run 3                               visited
///   5     removed  40, run 4                                not met
///   6     40       40, run 4                                visited, as it is new to the query
class Changes {
 public:
  struct Memory {
    std::vector<std::byte> rows;  ///< By entity index: a head, and each store's value.
    std::uint32_t run = 2;
    bool has_run = false;
  };
  /// Those of a world that its snapshots hold, by a number that a move keeps. Either may end first.
  struct List {
    List() = default;
    List(const List&) = delete;
    List& operator=(const List&) = delete;
    ~List();

    std::vector<std::pair<std::uint64_t, Changes*>> members;
    std::uint64_t last_number = 0;
  };

  explicit Changes(const QueryCore& query);
  Changes(const Changes& other);
  Changes(Changes&& other) noexcept;
  Changes& operator=(Changes other) noexcept;
  ~Changes() { leave_snapshots(); }

  /// Starts a run, unless the last one never took place.
  void begin(std::size_t extent);
  void note_run() { memory.has_run = memory.has_run || !is_counting; }
  /// The next run finds all entities changed.
  void forget() { memory.run += 2; }
  void leave_snapshots() noexcept;

  // A save keeps only which entities it has seen as they are now.
  std::string watched_names() const;
  bool has_seen(Entity entity) const;
  /// As if it had just run, and seen nothing.
  void start_afresh();
  void take_as_seen(Entity entity);

  // Threads may call these at once, for different entities.
  bool differs(Entity entity);
  /// After the visit, so that what that wrote does not count.
  void remember(Entity entity);

  Memory memory;
  bool is_counting = false;  ///< Nothing is remembered meanwhile.

 private:
  struct Head {
    std::uint32_t generation;
    std::uint32_t run;
  };

  /// Whether the run `met` or a later one saw it as it is now. It has all the components.
  bool is_as_seen(Entity entity, std::uint32_t met) const;
  bool has_components(Entity entity) const;
  void join(List* list);
  void take_place_of(Changes& other) noexcept;

  const EntityView* entities_ = nullptr;
  std::vector<const StoreView*> stores_;
  std::size_t row_size_ = sizeof(Head);
  List* list_ = nullptr;
};

struct NoChanges {
  explicit NoChanges(const QueryCore& /*query*/) {}
  static void forget() {}
  static void leave_snapshots() {}
};

}  // namespace prefab::detail
