#include <prefab/play2d/detail/grid.hpp>

#include <algorithm>
#include <bit>

namespace prefab::play2d::detail {
namespace {

/// Cells are 2^-8 wide on level 0, and four times as wide on each next one.
constexpr int finest_exponent = -8;

double cell_size_of(int level) {
  return static_cast<double>(std::uint64_t{1} << (2 * level)) / (1 << -finest_exponent);
}

/// The first level whose cells are wider than this, which may be past the last.
int level_above(double width) {
  int exponent = finest_exponent;
  if (width > 0) std::frexp(width, &exponent);
  return std::max((exponent - finest_exponent + 1) / 2, 0);
}

std::int32_t cell_at(double coordinate, double size) {
  constexpr double limit = 1 << 30;
  return static_cast<std::int32_t>(std::floor(std::clamp(coordinate / size, -limit, limit)));
}

Vector greatest(Vector left, Vector right) {
  return {std::max(left.x, right.x), std::max(left.y, right.y)};
}

}  // namespace

void Grid::Search::consider(const Entry& entry) const {
  const Vector apart = entry.body.centre - (from + way * 0.5);
  const Vector both = entry.body.reach() + reach;
  if ((entry.marks & marks) != 0 && std::abs(apart.x) <= both.x + std::abs(way.x) / 2 &&
      std::abs(apart.y) <= both.y + std::abs(way.y) / 2) {
    visit(entry);
  }
}

std::pair<double, double> Grid::Search::span_between(double low, double high) const {
  const double first = way.y == 0 ? 0 : std::clamp((low - from.y) / way.y, 0.0, 1.0);
  const double last = way.y == 0 ? 1 : std::clamp((high - from.y) / way.y, 0.0, 1.0);
  return std::minmax({from.x + way.x * first, from.x + way.x * last});
}

void Grid::Table::fill(const std::vector<Entry>& entries, double size) {
  cell_size = size;
  links.clear();
  buckets.assign(std::bit_ceil(2 * entries.size()), none);
  for (std::uint32_t index = 0; index < entries.size(); ++index)
    place(index, entries[index].body.centre);
}

void Grid::Table::place(std::uint32_t index, Vector centre) {
  const Cell cell{cell_at(centre.x, cell_size), cell_at(centre.y, cell_size)};
  if (index == links.size()) {
    links.emplace_back();
  } else {
    const Link old = links[index];
    if (old.cell == cell) return;
    (old.previous == none ? buckets[bucket_of(old.cell)] : links[old.previous].next) = old.next;
    if (old.next != none) links[old.next].previous = old.previous;
  }
  std::uint32_t& head = buckets[bucket_of(cell)];
  links[index] = {cell, head, none};
  if (head != none) links[head].previous = index;
  head = index;
}

// Neighbours in a row get neighbouring buckets, which a search reads together.
std::size_t Grid::Table::bucket_of(Cell cell) const {
  const std::uint64_t row = static_cast<std::uint64_t>(cell.y) * 0x9E37'79B9'7F4A'7C15U;
  return (static_cast<std::size_t>(row >> 32U) + static_cast<std::uint32_t>(cell.x)) &
         (buckets.size() - 1);
}

void Grid::clear() {
  for (; levels_in_use_ != 0; levels_in_use_ &= levels_in_use_ - 1) {
    Level& level = levels_[std::countr_zero(levels_in_use_)];
    level.entries.clear();
    level.reach = {};
    level.marks = 0;
    level.filled.store(0, std::memory_order_relaxed);
  }
}

void Grid::put(const Entry& entry) {
  const Vector centre = entry.body.centre;
  const Vector reach = entry.body.reach();
  const int number = std::min(level_above(2 * std::max(reach.x, reach.y)), level_count - 1);
  Level& level = levels_[number];
  if (level.entries.empty()) level.low = level.high = centre;
  if (entry.entity.index >= by_slot_.size()) by_slot_.resize(entry.entity.index + std::size_t{1});
  Place& place = by_slot_[entry.entity.index];
  const Entry* earlier = entry_in_slot(entry.entity);
  const bool stays = earlier != nullptr && place.level == number;
  // If memory runs out below, no table is left half changed.
  std::uint32_t filled = level.filled.load(std::memory_order_relaxed);
  level.filled.store(0, std::memory_order_relaxed);
  if (stays) {
    level.entries[place.index] = entry;
  } else {
    level.entries.push_back(entry);
    // With no marks, it is never found again.
    if (earlier != nullptr) levels_[place.level].entries[place.index].marks = 0;
    place = {static_cast<std::uint32_t>(level.entries.size() - 1), number};
    if (std::has_single_bit(level.entries.size())) filled = 0;  // They need more buckets.
  }
  level.reach = greatest(level.reach, reach);
  level.low = {std::min(level.low.x, centre.x), std::min(level.low.y, centre.y)};
  level.high = greatest(level.high, centre);
  level.marks |= entry.marks;
  levels_in_use_ |= 1U << number;
  for (std::uint32_t rest = filled; rest != 0; rest &= rest - 1)
    level.tables[std::countr_zero(rest)].place(place.index, centre);
  level.filled.store(filled, std::memory_order_relaxed);
}

bool Grid::holds(const Entry& entry) const {
  const Entry* found = entry_in_slot(entry.entity);
  return found != nullptr && *found == entry;
}

const Grid::Entry* Grid::entry_in_slot(Entity entity) const {
  const Place place = entity.index < by_slot_.size() ? by_slot_[entity.index] : Place{};
  const std::vector<Entry>& entries = levels_[place.level].entries;
  const bool is_it =
      place.index < entries.size() && entries[place.index].entity.index == entity.index;
  return is_it ? &entries[place.index] : nullptr;
}

void Grid::search(const Search& search) const {
  for (std::uint32_t rest = levels_in_use_; rest != 0; rest &= rest - 1) {
    const int number = std::countr_zero(rest);
    if ((levels_[number].marks & search.marks) != 0) search_level(number, search);
  }
}

void Grid::search_level(int number, const Search& search) const {
  const Level& level = levels_[number];
  const auto count = static_cast<double>(level.entries.size());
  const Vector way{std::abs(search.way.x), std::abs(search.way.y)};
  // A stout search takes cells of its own size. A long, thin one takes cells that are about as wide
  // as the entries lie apart, so that it reads neither empty cells nor entries far to its sides.
  double width = 2 * std::min(search.reach.x, search.reach.y);
  const double length = std::max(2 * search.reach.x + way.x, 2 * search.reach.y + way.y);
  if (length > std::max(width, cell_size_of(number))) {
    const Vector room = level.high - level.low;
    const double apart = std::sqrt(room.x * room.y / count) + (room.x + room.y) / count;
    width = std::max(width, std::min(length, apart));
  }
  const int cell_level = std::clamp(level_above(width) - 1, number, level_count - 1);

  const double size = cell_size_of(cell_level);
  const Vector reach = search.reach + level.reach;
  const Vector body = reach * (2 / size) + Vector{1, 1};
  if (body.x * body.y + (way.x * body.y + way.y * body.x) / size >= count) {
    for (const Entry& entry : level.entries) search.consider(entry);
    return;
  }

  const Table& table = table_of(level, cell_level);
  const auto [low, high] = std::minmax({search.from.y, search.from.y + search.way.y});
  const std::int32_t first_row = cell_at(low - reach.y, size);
  const std::int32_t last_row = cell_at(high + reach.y, size);
  for (std::int32_t y = first_row; y <= last_row; ++y) {
    const auto [left, right] = search.span_between(y == first_row ? low : y * size - reach.y,
                                                   y == last_row ? high : (y + 1) * size + reach.y);
    for (std::int32_t x = cell_at(left - reach.x, size), last = cell_at(right + reach.x, size);
         x <= last; ++x) {
      const Table::Cell cell{x, y};
      for (std::uint32_t index = table.buckets[table.bucket_of(cell)]; index != none;
           index = table.links[index].next) {
        if (table.links[index].cell == cell) search.consider(level.entries[index]);
      }
    }
  }
}

const Grid::Table& Grid::table_of(const Level& level, int cell_level) const {
  const auto is_filled = [&] {
    return (level.filled.load(std::memory_order_acquire) >> cell_level & 1U) != 0;
  };
  if (!is_filled()) {
    const std::scoped_lock lock(filling_);
    if (!is_filled()) level.tables[cell_level].fill(level.entries, cell_size_of(cell_level));
    level.filled.fetch_or(1U << cell_level, std::memory_order_release);
  }
  return level.tables[cell_level];
}

}  // namespace prefab::play2d::detail
