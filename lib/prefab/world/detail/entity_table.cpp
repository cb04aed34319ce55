#include <prefab/world/detail/entity_table.hpp>

#include <algorithm>
#include <limits>
#include <new>

#include <prefab/core/detail/platform.hpp>

namespace prefab::detail {

// Slot 0 is never alive: it is the null entity, and the hierarchy's "none".
EntityTable::EntityTable() : slots_(1) { hierarchy.resize(1); }

void EntityTable::add_slots(std::size_t count) {
  if (count > std::numeric_limits<std::uint32_t>::max() - slot_count_) throw std::bad_alloc();
  const std::size_t size = slot_count_ + count;
  if (size > capacity_) {
    const std::size_t capacity = std::max({size, grown_capacity(capacity_), std::size_t{64}});
    slots_.reserve(capacity);
    prefer_huge_pages(slots_.data(), capacity * sizeof(Slot));
    hierarchy.reserve(capacity);
    AlignedBytes free(capacity * sizeof(Entity), alignof(Entity));
    copy_bytes(free.data(), free_.data(), free_count_ * sizeof(Entity));
    free_ = std::move(free);
    capacity_ = capacity;
  }
  slots_.resize(size, {.generation = 1});
  hierarchy.resize(size);
  // The new handles go under the old ones, so that freed slots are still used first.
  auto* stack = objects_at<Entity>(free_.data());
  std::copy_backward(stack, stack + free_count_, stack + free_count_ + count);
  for (std::size_t index = 0; index < count; ++index) stack[index] = {slot_count_++, 1};
  free_count_ += count;
}

}  // namespace prefab::detail
