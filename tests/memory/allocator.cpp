#include <memory/allocator.hpp>

#include <atomic>
#include <cstdlib>
#include <limits>
#include <new>

namespace memory {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
std::atomic<std::size_t> allocations{0};
std::atomic<std::size_t> limit{unlimited};

void* try_allocate(std::size_t size) noexcept {
  return allocations++ < limit ? std::malloc(size == 0 ? 1 : size) : nullptr;
}

void* allocate(std::size_t size) {
  void* block = try_allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

std::size_t count_allocations(const std::function<void()>& work) {
  const std::size_t before = allocations;
  work();
  return allocations - before;
}

bool run_out_after(std::size_t allowed, const std::function<void()>& work) {
  struct Restore {
    ~Restore() { limit = unlimited; }
  } const restore;
  limit = allocations + allowed;
  return count_allocations(work) > allowed;
}

}  // namespace memory

// Out of line, so that the compiler does not take `free` for a mismatch with `new`.
[[gnu::noinline]] void* operator new(std::size_t size) { return memory::allocate(size); }
[[gnu::noinline]] void* operator new[](std::size_t size) { return memory::allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return memory::try_allocate(size);
}
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return memory::try_allocate(size);
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete[](void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
[[gnu::noinline]] void operator delete[](void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
