// A spatial hash that needs no tuning. Each entry lies in one cell, by its centre, on the level
// whose cells are just larger than it. So a long wall costs no more than a bullet.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/play2d/detail/geometry.hpp>

namespace prefab::play2d::detail {

class Grid {
 public:
  /// A collider's bounding box, which must be finite.
  struct Entry {
    Entity entity;
    Vector centre;
    Vector reach;
    std::uint32_t layers = 0;
    friend bool operator==(const Entry&, const Entry&) = default;
  };

  /// Keeps the memory.
  void clear();
  /// Adds an entry, in place of any earlier one for its entity's slot.
  void put(const Entry& entry);
  bool holds(const Entry& entry) const;

  /// Appends, once each, the entities on any of `layers` whose boxes lie near the way of `mover`.
  void find(const Body& mover, Vector way, std::uint32_t layers, std::vector<Entity>& found) const;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr int level_count = 24;

  struct Cell {
    std::int32_t x = 0, y = 0;
    int level = 0;
    friend bool operator==(const Cell&, const Cell&) = default;
  };
  struct Node {
    Cell cell;
    std::uint32_t next = none;
    std::uint32_t previous = none;
    Entry entry;
  };
  struct Level {
    std::vector<std::uint32_t> nodes;
    Vector reach;  ///< The greatest of its entries'.
    std::uint32_t layers = 0;
  };
  struct Search;

  static Cell cell_of(const Entry& entry);
  std::size_t bucket_of(Cell cell) const;
  std::uint32_t node_of(Entity entity) const;
  void append(const Entry& entry, Cell cell);
  void link(std::uint32_t node);
  void unlink(std::uint32_t node);
  void search_level(int level, const Search& search) const;

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> buckets_;
  std::vector<std::uint32_t> node_by_slot_;  ///< Not cleared: `node_of` checks what it finds.
  std::array<Level, level_count> levels_;
  std::uint32_t levels_in_use_ = 0;
};

}  // namespace prefab::play2d::detail
