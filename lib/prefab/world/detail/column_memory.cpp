#include <prefab/world/detail/column_memory.hpp>

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

namespace prefab::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t most_rows_counted = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t largest_block = std::numeric_limits<std::ptrdiff_t>::max();

/// In a range, each column costs a page or two beyond its values, so small ones stay on the heap.
constexpr std::size_t least_column_in_a_range = std::size_t{16} << 10U;
/// Most of what a level fills at one go never grows again, and a range is slow to set up.
constexpr std::size_t largest_first_room_on_heap = std::size_t{1} << 20U;
constexpr std::size_t usual_range_rows = std::size_t{1} << 22U;
constexpr std::size_t usual_range_size = std::size_t{2} << 30U;
/// What a range commits at a time, for all its columns together.
constexpr std::size_t least_step = std::size_t{64} << 10U;
constexpr std::size_t longest_step = std::size_t{1} << 20U;

/// Columns start at different places in a page, or else one row of each would share a cache set.
std::size_t colour_of(std::size_t column) { return column * 5 % 64 * cache_line; }

/// A huge page is used only where all of it is committed. In a large column one more is worth it.
std::size_t committed_bytes(std::size_t bytes) {
  return align_up(bytes, bytes < 4 * huge_page_size ? AddressRange::granule : huge_page_size);
}

}  // namespace

void ColumnMemory::add_column(std::size_t value_size, bool seldom_full) {
  columns_.push_back({value_size, seldom_full});
  row_size_ += value_size;
}

template <class Visit>
std::size_t ColumnMemory::lay_out_range(std::size_t rows, const Visit& visit) {
  std::size_t start = 0;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    visit(columns_[index], start, colour_of(index));
    start += align_up(colour_of(index) + rows * columns_[index].value_size + slack, huge_page_size);
  }
  return start;
}

void ColumnMemory::commit(AddressRange& range, std::size_t range_rows, std::size_t from,
                          std::size_t to) {
  lay_out_range(range_rows, [&](const Part& part, std::size_t start, std::size_t colour) {
    const auto end_of = [&](std::size_t rows) {
      return rows == 0 ? 0 : committed_bytes(colour + rows * part.value_size + slack);
    };
    range.commit(start + end_of(from), end_of(to) - end_of(from));
    if (part.seldom_full) return;
    populate_pages(range.data() + start + colour + from * part.value_size,
                   (to - from) * part.value_size);
  });
}

ColumnMemory::Block ColumnMemory::grow(std::size_t used, std::size_t more) {
  // With 32-bit addresses, the bytes of that many rows may be more than a size can count.
  const std::size_t most_rows = std::min(most_rows_counted, largest_block / row_size_);
  if (more > most_rows - used) throw std::bad_alloc();
  const std::size_t needed = used + more;
  if (needed > range_rows_) {
    // Spare room is often memory that the heap has used before, and so stays resident. Doubling
    // would leave too much of it.
    const std::size_t spare = has_range() ? 0 : capacity_ / 2;
    return move_to(used, std::clamp(capacity_ + spare, needed, most_rows));
  }
  const std::size_t step = std::clamp(capacity_ * row_size_ / 16, least_step, longest_step);
  const std::size_t rows = std::clamp(capacity_ + step / row_size_, needed, range_rows_);
  commit(block_.range, range_rows_, capacity_, rows);
  capacity_ = static_cast<std::uint32_t>(rows);
  return {};
}

void ColumnMemory::shrink_to(std::size_t used) {
  if (used < capacity_) move_to(used, used);
}

ColumnMemory::Block ColumnMemory::move_to(std::size_t used, std::size_t rows) {
  const auto move_part = [used](Part& part, std::byte* to) {
    copy_bytes(to, part.values, used * part.value_size);
    part.values = to;
  };
  const std::size_t range_rows =
      std::min(std::max(rows * 4, std::min(usual_range_rows, usual_range_size / row_size_)),
               most_rows_counted);
  Block block;
  const bool is_first_room = capacity_ == 0;
  const bool may_stay = is_first_room && rows <= largest_first_room_on_heap / row_size_;
  if (!may_stay && rows * row_size_ >= least_column_in_a_range * columns_.size()) {
    block.range = AddressRange(lay_out_range(range_rows, [](auto&&...) {}));
  }
  if (block.range.data() != nullptr) {
    commit(block.range, range_rows, 0, rows);
    lay_out_range(range_rows, [&](Part& part, std::size_t start, std::size_t colour) {
      move_part(part, block.range.data() + start + colour);
    });
  } else if (rows != 0) {
    const auto footprint = [rows](const Part& part) {
      return align_up(rows * part.value_size + slack, cache_line);
    };
    std::size_t total = 0;
    for (const Part& part : columns_) total += footprint(part);
    block.heap = AlignedBytes(total, cache_line);
    prefer_huge_pages(block.heap.data(), total);
    if (is_first_room && total >= least_step) populate_pages(block.heap.data(), total);
    std::byte* next = block.heap.data();
    for (Part& part : columns_) move_part(part, std::exchange(next, next + footprint(part)));
  } else {
    for (Part& part : columns_) part.values = nullptr;
  }
  capacity_ = static_cast<std::uint32_t>(rows);
  range_rows_ = block.range.data() != nullptr ? range_rows : 0;
  return std::exchange(block_, std::move(block));
}

void ColumnMemory::discard_pages() noexcept {
  if (!has_range()) return;
  lay_out_range(range_rows_, [&](const Part& part, std::size_t start, std::size_t colour) {
    block_.range.discard(start, committed_bytes(colour + capacity_ * part.value_size + slack));
  });
}

}  // namespace prefab::detail
