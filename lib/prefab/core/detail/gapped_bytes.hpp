#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/core/detail/aligned_bytes.hpp>
#include <prefab/core/detail/reset_on_move.hpp>

namespace prefab::detail {

/// The type-erased core of `GappedVector`. Each page covers 64 indices and packs the values that
/// are present, so a lookup is a bit count and an insert moves at most 63 values.
class GappedBytes {
 public:
  static constexpr std::uint32_t page_size = 64;

  GappedBytes(std::size_t value_size, std::size_t alignment)
      : value_size_(value_size), alignment_(alignment) {}

  std::size_t size() const { return size_.value; }
  /// Past the last index that was ever present.
  std::size_t extent() const { return pages_.size() * page_size; }

  std::byte* find(std::uint32_t index) const {
    if (index / page_size >= pages_.size()) return nullptr;
    const Page& page = pages_[index / page_size];
    return (page.present & bit(index)) == 0 ? nullptr : place(page, index);
  }

  /// The value's place, uninitialized if it is new. Changes nothing if it throws.
  std::byte* insert(std::uint32_t index);
  /// Never allocates, and keeps the page's memory.
  bool erase(std::uint32_t index);
  /// Frees the pages that have no values.
  void shrink_to_fit();

  /// Takes the memory that `assign` needs, and changes no value.
  void reserve_for(const GappedBytes& other);
  /// Takes the values of another with the same type, and keeps its own memory.
  void assign(const GappedBytes& other) noexcept;

  /// The first index in [first, last) that has a value, or else `last`.
  std::size_t next_present(std::size_t first, std::size_t last) const {
    for (const std::size_t end = std::min(last, extent()); first < end;) {
      const std::uint64_t rest = pages_[first / page_size].present >> (first % page_size);
      if (rest != 0) return std::min(first + std::countr_zero(rest), last);
      first += page_size - first % page_size;
    }
    return last;
  }

  /// Calls `visit(first_index, values, count)` for each run, or part of one, in [first, last).
  template <class Visit>
  void each_run(std::size_t first, std::size_t last, Visit&& visit) const {
    last = std::min(last, extent());
    for (std::size_t index = first; index < last;) {
      const Page& page = pages_[index / page_size];
      const std::uint64_t rest = page.present >> (index % page_size);
      if (rest == 0) {
        index += page_size - index % page_size;
      } else if ((rest & 1U) == 0) {
        index += std::countr_zero(rest);
      } else {
        const auto start = static_cast<std::uint32_t>(index);
        const std::size_t count = std::min<std::size_t>(std::countr_one(rest), last - index);
        visit(start, place(page, start), count);
        index += count;
      }
    }
  }

 private:
  struct Page {
    std::uint64_t present = 0;
    AlignedBytes values;
    std::uint32_t capacity = 0;
  };

  void grow(Page& page, std::uint32_t capacity) const;
  static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << (index % page_size); }
  std::byte* place(const Page& page, std::uint32_t index) const {
    return page.values.data() + std::popcount(page.present & (bit(index) - 1)) * value_size_;
  }
  std::size_t bytes_from(const Page& page, std::uint32_t index) const {
    return std::popcount(page.present >> (index % page_size)) * value_size_;
  }

  std::vector<Page> pages_;
  std::size_t value_size_;
  std::size_t alignment_;
  ResetOnMove<std::size_t> size_;
};

}  // namespace prefab::detail
