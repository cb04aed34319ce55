// A spatial hash that needs no tuning.
//
// Entries are sorted by size into levels, each four times as coarse as the last, so a long wall
// costs no more than a bullet. A search looks at each level through a table of cells that suit both
// the entries and itself, and the first search to want a table makes it. Take pickups that are
// points, on level 0, and monsters 32 wide, on level 7:
//
//   a search by    for pickups uses cells of    for monsters uses cells of
//   a point        1/256                        64
//   a monster      16                           64
//   a blast, 300   256                          256
//
// So no search reads more than a few cells of a level, or many entries that lie far from it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include <prefab/play2d/detail/geometry.hpp>

namespace prefab::play2d::detail {

/// Any number of threads may search it, while none changes it.
class Grid {
 public:
  struct Entry {
    Entity entity;
    Body body;                ///< It must be finite.
    std::uint64_t marks = 0;  ///< A search finds only the entries that have one of its marks.
    friend bool operator==(const Entry&, const Entry&) = default;
  };

  /// Keeps the memory.
  void clear();
  /// Adds an entry, in place of any earlier one for its entity's slot.
  void put(const Entry& entry);
  bool holds(const Entry& entry) const;

  /// Calls `visit(const Entry&)` once for each whose bounding box lies near the way of `mover`.
  template <class Visit>
  void find(const Body& mover, Vector way, std::uint64_t marks, const Visit& visit) const {
    search({mover.centre, way, mover.reach(), marks, std::cref(visit)});
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr int level_count = 24;

  struct Search {
    void consider(const Entry& entry) const;
    /// The least and greatest x on the part of the way whose y is between these two.
    std::pair<double, double> span_between(double low, double high) const;

    Vector from;
    Vector way;
    Vector reach;
    std::uint64_t marks;
    std::function<void(const Entry&)> visit;
  };

  /// One level's entries, each in the cell that holds its centre.
  struct Table {
    struct Cell {
      std::int32_t x = 0, y = 0;
      friend bool operator==(const Cell&, const Cell&) = default;
    };
    struct Link {
      Cell cell;
      std::uint32_t next = none;
      std::uint32_t previous = none;
    };

    void fill(const std::vector<Entry>& entries, double size);
    /// `index` is that of an entry that it has, or the next one.
    void place(std::uint32_t index, Vector centre);
    std::size_t bucket_of(Cell cell) const;

    double cell_size = 0;
    std::vector<Link> links;  ///< By entry.
    std::vector<std::uint32_t> buckets;
  };

  struct Level {
    std::vector<Entry> entries;
    Vector reach;      ///< The greatest of its entries'.
    Vector low, high;  ///< Around their centres.
    std::uint64_t marks = 0;
    /// By the level whose cells they have. Only those in `filled` are up to date.
    mutable std::array<Table, level_count> tables;
    mutable std::atomic<std::uint32_t> filled = 0;
  };

  struct Place {
    std::uint32_t index = none;
    int level = 0;
  };

  const Entry* entry_in_slot(Entity entity) const;
  void search(const Search& search) const;
  void search_level(int number, const Search& search) const;
  const Table& table_of(const Level& level, int cell_level) const;

  std::array<Level, level_count> levels_;
  std::uint32_t levels_in_use_ = 0;
  std::vector<Place> by_slot_;  ///< Not cleared: `entry_in_slot` checks what it finds.
  mutable std::mutex filling_;
};

}  // namespace prefab::play2d::detail
