#include <prefab/play2d/detail/grid.hpp>

#include <algorithm>
#include <bit>

namespace prefab::play2d::detail {
namespace {

/// Cells are 2^-8 wide on level 0, and four times as wide on each next one.
constexpr int finest_exponent = -8;

double cell_size(int level) {
  return static_cast<double>(std::uint64_t{1} << (2 * level)) / (1 << -finest_exponent);
}

std::int32_t cell_at(double coordinate, double size) {
  constexpr double limit = 1 << 30;
  return static_cast<std::int32_t>(std::floor(std::clamp(coordinate / size, -limit, limit)));
}

}  // namespace

struct Grid::Search {
  Vector from;
  Vector way;
  Vector reach;
  std::uint32_t layers;
  std::vector<Entity>& found;

  void consider(const Entry& entry) const {
    const Vector apart = entry.centre - (from + way * 0.5);
    if ((entry.layers & layers) != 0 &&
        std::abs(apart.x) <= entry.reach.x + reach.x + std::abs(way.x) / 2 &&
        std::abs(apart.y) <= entry.reach.y + reach.y + std::abs(way.y) / 2) {
      found.push_back(entry.entity);
    }
  }

  /// The least and greatest x on the part of the way whose y is between these two.
  std::pair<double, double> span_between(double low, double high) const {
    const double first = way.y == 0 ? 0 : std::clamp((low - from.y) / way.y, 0.0, 1.0);
    const double last = way.y == 0 ? 1 : std::clamp((high - from.y) / way.y, 0.0, 1.0);
    return std::minmax({from.x + way.x * first, from.x + way.x * last});
  }
};

void Grid::clear() {
  nodes_.clear();
  std::fill(buckets_.begin(), buckets_.end(), none);
  for (Level& level : levels_) {
    level.nodes.clear();
    level.reach = {};
    level.layers = 0;
  }
  levels_in_use_ = 0;
}

void Grid::put(const Entry& entry) {
  const Cell cell = cell_of(entry);
  const std::uint32_t node = node_of(entry.entity);
  if (node == none || nodes_[node].cell.level != cell.level) {
    append(entry, cell);
    if (node != none) nodes_[node].entry = {};  // On no layer, it is never found again.
  } else {
    nodes_[node].entry = entry;
    if (nodes_[node].cell != cell) {
      unlink(node);
      nodes_[node].cell = cell;
      link(node);
    }
  }
  Level& level = levels_[cell.level];
  level.reach = {std::max(level.reach.x, entry.reach.x), std::max(level.reach.y, entry.reach.y)};
  level.layers |= entry.layers;
  levels_in_use_ |= 1U << cell.level;
}

bool Grid::holds(const Entry& entry) const {
  const std::uint32_t node = node_of(entry.entity);
  return node != none && nodes_[node].entry == entry;
}

void Grid::find(const Body& mover, Vector way, std::uint32_t layers,
                std::vector<Entity>& found) const {
  const Search search{mover.centre, way, mover.reach(), layers, found};
  for (std::uint32_t rest = levels_in_use_; rest != 0; rest &= rest - 1) {
    const int level = std::countr_zero(rest);
    if ((levels_[level].layers & layers) != 0) search_level(level, search);
  }
}

void Grid::search_level(int level, const Search& search) const {
  const double size = cell_size(level);
  const Vector reach = search.reach + levels_[level].reach;
  const Vector way{std::abs(search.way.x) / size, std::abs(search.way.y) / size};
  const Vector body = reach * (2 / size) + Vector{1, 1};
  const double cell_count = body.x * body.y + way.x * body.y + way.y * body.x;
  if (cell_count >= static_cast<double>(levels_[level].nodes.size())) {
    for (const std::uint32_t node : levels_[level].nodes) search.consider(nodes_[node].entry);
    return;
  }

  const auto [low, high] = std::minmax({search.from.y, search.from.y + search.way.y});
  const std::int32_t first_row = cell_at(low - reach.y, size);
  const std::int32_t last_row = cell_at(high + reach.y, size);
  for (std::int32_t y = first_row; y <= last_row; ++y) {
    const auto [left, right] = search.span_between(y == first_row ? low : y * size - reach.y,
                                                   y == last_row ? high : (y + 1) * size + reach.y);
    for (std::int32_t x = cell_at(left - reach.x, size), last = cell_at(right + reach.x, size);
         x <= last; ++x) {
      const Cell cell{x, y, level};
      for (std::uint32_t node = buckets_[bucket_of(cell)]; node != none; node = nodes_[node].next) {
        if (nodes_[node].cell == cell) search.consider(nodes_[node].entry);
      }
    }
  }
}

Grid::Cell Grid::cell_of(const Entry& entry) {
  int exponent = finest_exponent;
  const double width = 2 * std::max(entry.reach.x, entry.reach.y);
  if (width > 0) std::frexp(width, &exponent);
  const int level = std::clamp((exponent - finest_exponent + 1) / 2, 0, level_count - 1);
  const double size = cell_size(level);
  return {cell_at(entry.centre.x, size), cell_at(entry.centre.y, size), level};
}

// Neighbours in a row get neighbouring buckets, which a search reads together.
std::size_t Grid::bucket_of(Cell cell) const {
  const std::uint64_t row = static_cast<std::uint64_t>(cell.y) * level_count + cell.level;
  return (((row * 0x9E37'79B9'7F4A'7C15U) >> 32U) + static_cast<std::uint32_t>(cell.x)) &
         (buckets_.size() - 1);
}

std::uint32_t Grid::node_of(Entity entity) const {
  const std::uint32_t node =
      entity.index < node_by_slot_.size() ? node_by_slot_[entity.index] : none;
  return node < nodes_.size() && nodes_[node].entry.entity.index == entity.index ? node : none;
}

void Grid::append(const Entry& entry, Cell cell) {
  if (entry.entity.index >= node_by_slot_.size())
    node_by_slot_.resize(entry.entity.index + std::size_t{1}, none);
  const auto added = static_cast<std::uint32_t>(nodes_.size());
  if (buckets_.size() <= 2 * nodes_.size()) {
    buckets_.assign(std::max<std::size_t>(64, 2 * buckets_.size()), none);
    for (std::uint32_t node = 0; node < added; ++node) link(node);
  }
  nodes_.push_back({.cell = cell, .entry = entry});
  link(added);
  node_by_slot_[entry.entity.index] = added;
  levels_[cell.level].nodes.push_back(added);
}

void Grid::link(std::uint32_t node) {
  std::uint32_t& head = buckets_[bucket_of(nodes_[node].cell)];
  nodes_[node].next = head;
  nodes_[node].previous = none;
  if (head != none) nodes_[head].previous = node;
  head = node;
}

void Grid::unlink(std::uint32_t node) {
  const Node& gone = nodes_[node];
  (gone.previous == none ? buckets_[bucket_of(gone.cell)] : nodes_[gone.previous].next) = gone.next;
  if (gone.next != none) nodes_[gone.next].previous = gone.previous;
}

}  // namespace prefab::play2d::detail
