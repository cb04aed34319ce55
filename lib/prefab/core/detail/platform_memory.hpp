// What the operating system can do for large blocks of memory.
#pragma once

#include <cstddef>
#include <utility>

namespace prefab::detail {

inline constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

/// Asks for a block of 4 MiB or more to get huge pages, where the system has them to give. With
/// small ones, finding the page costs a random access more than finding the data.
void prefer_huge_pages(void* block, std::size_t size);

/// Says that all of a block is about to be written. Where the system can map its pages in one call,
/// that takes a fraction of the time of a fault for each.
void populate_pages(void* block, std::size_t size);

/// Addresses that are set aside, and take no memory until parts of them are committed.
class AddressRange {
 public:
  /// Parts are multiples of this, which every page size divides.
  static constexpr std::size_t granule = std::size_t{64} << 10U;

  AddressRange() = default;
  /// A range that starts at a huge page. It is empty where addresses are scarce: the process has a
  /// limit on them, they have only 32 bits, or other ranges have had their share.
  explicit AddressRange(std::size_t size);
  AddressRange(AddressRange&& other) noexcept { swap(other); }
  AddressRange& operator=(AddressRange&& other) noexcept {
    swap(other);
    return *this;
  }
  ~AddressRange();

  std::byte* data() const { return data_; }

  /// Makes a part writable. Throws `std::bad_alloc`.
  void commit(std::size_t offset, std::size_t size);
  /// Gives a committed part's memory back. It stays writable, and its bytes become arbitrary.
  void discard(std::size_t offset, std::size_t size) noexcept;
  /// The same for good: the part reads as zeros from then on, and cannot be written.
  void retire(std::size_t offset, std::size_t size) noexcept;

 private:
  void swap(AddressRange& other) noexcept {
    std::swap(mapping_, other.mapping_);
    std::swap(mapped_size_, other.mapped_size_);
    std::swap(data_, other.data_);
  }

  void* mapping_ = nullptr;
  std::size_t mapped_size_ = 0;
  std::byte* data_ = nullptr;
};

}  // namespace prefab::detail
