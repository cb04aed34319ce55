#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/core/detail/byte_copy.hpp>
#include <prefab/core/detail/forest.hpp>
#include <prefab/world/detail/column_memory.hpp>
#include <prefab/world/detail/view.hpp>

namespace prefab::detail {

/// Where each entity lives, its place in the hierarchy, and the handles to give out next.
///
/// The free list is a stack of ready-made handles, so the top n of it are at once the table that
/// turns a prefab's relative entities into real ones. A free slot's links are all zero.
class EntityTable : public EntityView {
 public:
  EntityTable();

  bool is_unplaced(Entity entity) const {
    const Slot* slot = find(entity);
    return slot != nullptr && slot->archetype == unplaced_archetype;
  }

  using EntityView::slots;
  Slot* slots() { return slots_; }
  std::size_t live_count() const { return slot_count_ - 1 - free_count_ - retired_count_; }

  /// The next `count` handles, which stay free until `take`. May allocate.
  const Entity* peek(std::size_t count) {
    if (count > free_count_) [[unlikely]] {
      add_slots(count - free_count_);
    }
    return free_ + (free_count_ - count);
  }
  /// The caller places them.
  void take(std::size_t count) { free_count_ -= count; }

  /// Marks an entity's slot dead, and frees it unless its generations are spent.
  void release(std::uint32_t index) {
    Slot& slot = slots_[index];
    slot.archetype = dead_archetype;
    if (slot.generation == last_generation) [[unlikely]] {
      ++retired_count_;
    } else {
      free_[free_count_++] = {index, ++slot.generation};
    }
  }

  /// Drops the free slots after the last one that is in use.
  void shrink_to_fit();

  std::span<const Entity> free_handles() const { return {free_, free_count_}; }
  std::uint32_t first_generation() const { return first_generation_; }
  /// Starts again with these slots, all dead and unlinked. The caller places the `live_count` that
  /// are neither free nor retired.
  void reset(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free,
             std::size_t live_count, std::uint32_t first_generation);

  struct Image {
    ByteCopy slots, links, free;
    std::size_t retired_count = 0;
    std::uint32_t first_generation = 0;
  };
  void save(Image& image) const;
  void reserve_for(const Image& image);
  void restore(const Image& image) noexcept;

  Forest hierarchy;

 private:
  void add_slots(std::size_t count);
  void find_columns();

  Entity* free_ = nullptr;
  std::size_t free_count_ = 0;
  std::size_t retired_count_ = 0;
  /// What a new slot starts with: above that of every handle to a slot that was dropped.
  std::uint32_t first_generation_ = 1;
  ColumnMemory memory_;
};

}  // namespace prefab::detail
