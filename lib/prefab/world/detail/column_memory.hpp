#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/core/detail/aligned_bytes.hpp>
#include <prefab/core/detail/platform_memory.hpp>

namespace prefab::detail {

/// The memory of some arrays of one length, which grow together: an archetype's, or the entities'.
///
/// Small arrays share a block of the heap, and are copied to a larger one. Copying large ones would
/// stall a frame, so they move once into a range of addresses with room for millions of rows:
///
///     | column 0: in use | committed | ...set aside... | column 1: in use | committed | ... |
///
/// There they grow where they are, a megabyte or less at a time. Where no range is to be had, they
/// stay on the heap.
///
/// At least `slack` bytes past the last row of each array may be written.
class ColumnMemory {
 public:
  static constexpr std::size_t slack = 64;

  struct Block {
    AlignedBytes heap;
    AddressRange range;
  };

  /// Only before it grows. The pages of a column that is `seldom_full` are mapped when first used.
  void add_column(std::size_t value_size, bool seldom_full = false);

  std::byte* column(std::size_t index) const { return columns_[index].values; }
  std::uint32_t capacity() const { return capacity_; }
  bool has_range() const { return block_.range.data() != nullptr; }

  /// Makes room for `more` rows after the `used` ones. If that moves them, it hands back where they
  /// were. Changes nothing if it throws.
  Block grow(std::size_t used, std::size_t more);
  /// Moves the `used` rows to where there is no room to spare.
  void shrink_to(std::size_t used);
  /// Gives the pages of a range back, and with them all the rows. The capacity stays.
  void discard_pages() noexcept;

 private:
  struct Part {
    std::size_t value_size;
    bool seldom_full;
    std::byte* values = nullptr;
  };

  Block move_to(std::size_t used, std::size_t rows);
  /// Calls `visit(part, start, colour)` for each column of a range with room for `rows`: its share
  /// begins at `start`, and its values `colour` bytes later. Returns the size of the range.
  template <class Visit>
  std::size_t lay_out_range(std::size_t rows, const Visit& visit);
  void commit(AddressRange& range, std::size_t range_rows, std::size_t from, std::size_t to);

  std::vector<Part> columns_;
  std::size_t row_size_ = 0;
  std::uint32_t capacity_ = 0;
  std::size_t range_rows_ = 0;  ///< How many rows the range has room for, if there is one.
  Block block_;
};

}  // namespace prefab::detail
