#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/core/detail/aligned_bytes.hpp>
#include <prefab/core/detail/forest.hpp>
#include <prefab/core/entity.hpp>

namespace prefab::detail {

// Three archetypes that every world has. Only the last has rows.
inline constexpr std::uint32_t dead_archetype = 0;
/// Alive, with no row yet: a replay has reserved it, and will place it before it ends.
inline constexpr std::uint32_t unplaced_archetype = 1;
inline constexpr std::uint32_t empty_archetype = 2;

/// Spare room is often memory that the heap has used before, and so stays resident. Doubling would
/// leave too much of it.
constexpr std::size_t grown_capacity(std::size_t capacity) { return capacity + capacity / 2; }

struct Slot {
  /// Moves its entity. It is one store, which is much of what a spawn does for each entity.
  void place(std::uint32_t new_archetype, std::uint32_t new_row) {
    store(reinterpret_cast<std::byte*>(&archetype), new_archetype | std::uint64_t{new_row} << 32U);
  }

  std::uint32_t generation = 0;  ///< In a free slot, that of its next entity.
  std::uint32_t archetype = dead_archetype;
  std::uint32_t row = 0;
};

/// Where each entity lives, its place in the hierarchy, and the handles to give out next.
///
/// The free list is a stack of ready-made handles, so the top n of it are at once the table that
/// turns a prefab's relative entities into real ones. A free slot's links are all zero.
class EntityTable {
 public:
  EntityTable();

  /// Null unless the generation matches. The slot may still be a dead one.
  const Slot* find(Entity entity) const {
    if (entity.index >= slot_count_) return nullptr;
    const Slot* slot = &slots_[entity.index];
    return slot->generation == entity.generation ? slot : nullptr;
  }
  bool is_alive(Entity entity) const {
    const Slot* slot = find(entity);
    return slot != nullptr && slot->archetype != dead_archetype;
  }
  bool is_unplaced(Entity entity) const {
    const Slot* slot = find(entity);
    return slot != nullptr && slot->archetype == unplaced_archetype;
  }
  /// The entity at an index; null for 0. For a free slot it is one that is not alive yet.
  Entity at(std::uint32_t index) const { return {index, slots_[index].generation}; }

  Slot* slots() { return slots_.data(); }
  const Slot* slots() const { return slots_.data(); }
  std::uint32_t slot_count() const { return slot_count_; }
  std::size_t live_count() const { return slot_count_ - 1 - free_count_ - retired_count_; }

  /// The next `count` handles, which stay free until `take`. May allocate.
  const Entity* peek(std::size_t count) {
    if (count > free_count_) [[unlikely]] {
      add_slots(count - free_count_);
    }
    return objects_at<Entity>(free_.data()) + (free_count_ - count);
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
      objects_at<Entity>(free_.data())[free_count_++] = {index, ++slot.generation};
    }
  }

  Forest hierarchy;

 private:
  void add_slots(std::size_t count);

  std::vector<Slot> slots_;
  std::uint32_t slot_count_ = 1;
  AlignedBytes free_;
  std::size_t free_count_ = 0;
  std::size_t capacity_ = 0;
  std::size_t retired_count_ = 0;
};

}  // namespace prefab::detail
