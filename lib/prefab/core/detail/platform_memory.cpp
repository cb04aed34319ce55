#include <prefab/core/detail/platform_memory.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <tuple>

#ifdef _WIN32
#include <prefab/core/detail/windows_api.hpp>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace prefab::detail {
namespace {

/// A quarter of the smallest 64-bit address space in use, that of phones with 39 bits.
constexpr std::uint64_t most_set_aside = std::uint64_t{128} << 30U;
std::atomic<std::uint64_t> set_aside{0};

#ifdef _WIN32

void* map_addresses(std::size_t size) {
  return VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS);
}
void unmap_addresses(void* mapping, std::size_t /*size*/) { VirtualFree(mapping, 0, MEM_RELEASE); }
bool commit_pages(void* pages, std::size_t size) {
  return VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}
void discard_pages(void* pages, std::size_t size) {
  VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE);
}
void retire_pages(void* pages, std::size_t size) {
  VirtualFree(pages, size, MEM_DECOMMIT);
  VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READONLY);
}

#else

void* map_addresses(std::size_t size) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return nullptr;
  void* mapping = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mapping == MAP_FAILED ? nullptr : mapping;
}
void unmap_addresses(void* mapping, std::size_t size) { munmap(mapping, size); }
bool commit_pages(void* pages, std::size_t size) {
  return mprotect(pages, size, PROT_READ | PROT_WRITE) == 0;
}
void discard_pages(void* pages, std::size_t size) { madvise(pages, size, MADV_DONTNEED); }
void retire_pages(void* pages, std::size_t size) {
  // If this fails, the pages merely stay as they are.
  std::ignore = mmap(pages, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

#endif

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  if (size < 2 * huge_page_size) return;
  std::align(huge_page_size, huge_page_size, block, size);
  madvise(block, size - size % huge_page_size, MADV_HUGEPAGE);  // Only advice, so it may fail.
#endif
}

void populate_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (size < 2 * page) return;
  std::align(page, 1, block, size);
  madvise(block, size, MADV_POPULATE_WRITE);  // Only advice, so it may fail.
#endif
}

AddressRange::AddressRange(std::size_t size) {
  if (sizeof(void*) < 8) return;
  std::size_t padded = size + huge_page_size;
  if (set_aside.fetch_add(padded) + padded <= most_set_aside) mapping_ = map_addresses(padded);
  if (mapping_ == nullptr) {
    set_aside -= padded;
    return;
  }
  mapped_size_ = padded;
  void* start = mapping_;
  data_ = static_cast<std::byte*>(std::align(huge_page_size, size, start, padded));
  prefer_huge_pages(data_, size);
}

AddressRange::~AddressRange() {
  if (mapping_ == nullptr) return;
  unmap_addresses(mapping_, mapped_size_);
  set_aside -= mapped_size_;
}

void AddressRange::commit(std::size_t offset, std::size_t size) {
  if (size != 0 && !commit_pages(data_ + offset, size)) throw std::bad_alloc();
}

void AddressRange::discard(std::size_t offset, std::size_t size) noexcept {
  discard_pages(data_ + offset, size);
}

void AddressRange::retire(std::size_t offset, std::size_t size) noexcept {
  retire_pages(data_ + offset, size);
}

}  // namespace prefab::detail
