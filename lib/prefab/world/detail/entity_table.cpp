#include <prefab/world/detail/entity_table.hpp>

#include <algorithm>

namespace prefab::detail {

std::uint32_t EntityView::first_child(std::uint32_t index) const {
  return static_cast<const EntityTable*>(this)->hierarchy[index].first_child;
}

std::uint32_t EntityView::next_sibling(std::uint32_t index) const {
  return static_cast<const EntityTable*>(this)->hierarchy[index].next;
}

EntityTable::EntityTable() {
  memory_.add_column(sizeof(Slot));
  memory_.add_column(sizeof(Forest::Links));
  memory_.add_column(sizeof(Entity), true);
  memory_.grow(0, 64);
  find_columns();
  slots_[0] = {};
  hierarchy.data()[0] = {};
  slot_count_ = 1;
}

void EntityTable::find_columns() {
  slots_ = objects_at<Slot>(memory_.column(0));
  hierarchy.point_at(objects_at<Forest::Links>(memory_.column(1)));
  free_ = objects_at<Entity>(memory_.column(2));
}

void EntityTable::add_slots(std::size_t count) {
  if (count > memory_.capacity() - slot_count_) [[unlikely]] {
    memory_.grow(slot_count_, count);
    find_columns();
    populate_pages(free_ + free_count_, count * sizeof(Entity));
  }
  // The new handles go under the old ones, so that freed slots are still used first.
  if (free_count_ != 0) std::copy_backward(free_, free_ + free_count_, free_ + free_count_ + count);
  const std::uint32_t first = slot_count_;
  const std::uint32_t generation = first_generation_;
  Slot* const slots = slots_ + first;
  Forest::Links* const links = hierarchy.data() + first;
  Entity* const handles = free_;
  for (std::uint32_t index = 0; index < count; ++index) {
    slots[index] = {.generation = generation};
    links[index] = {};
    handles[index] = {first + index, generation};
  }
  slot_count_ += static_cast<std::uint32_t>(count);
  free_count_ += count;
}

void EntityTable::reset(std::span<const std::uint32_t> generations,
                        std::span<const std::uint32_t> free, std::size_t live_count,
                        std::uint32_t first_generation) {
  if (generations.size() > memory_.capacity()) {
    memory_.grow(slot_count_, generations.size() - slot_count_);
    find_columns();
  }
  slot_count_ = 0;
  for (const std::uint32_t generation : generations) {
    hierarchy.data()[slot_count_] = {};
    slots_[slot_count_++] = {.generation = generation};
  }
  free_count_ = 0;
  for (const std::uint32_t index : free) free_[free_count_++] = at(index);
  retired_count_ = slot_count_ - 1 - free_count_ - live_count;
  first_generation_ = first_generation;
}

void EntityTable::save(Image& image) const {
  image.slots.take(slots_, slot_count_);
  image.links.take(&hierarchy[0], slot_count_);
  image.free.take(free_, free_count_);
  image.retired_count = retired_count_;
  image.first_generation = first_generation_;
}

void EntityTable::reserve_for(const Image& image) {
  const std::size_t count = image.slots.size() / sizeof(Slot);
  if (count <= memory_.capacity()) return;
  memory_.grow(slot_count_, count - slot_count_);
  find_columns();
}

void EntityTable::restore(const Image& image) noexcept {
  image.slots.put_back(slots_);
  image.links.put_back(hierarchy.data());
  image.free.put_back(free_);
  slot_count_ = static_cast<std::uint32_t>(image.slots.size() / sizeof(Slot));
  free_count_ = image.free.size() / sizeof(Entity);
  retired_count_ = image.retired_count;
  first_generation_ = image.first_generation;
}

void EntityTable::shrink_to_fit() {
  // A slot that has spent half its generations stays, or all new ones would start out as old.
  const auto can_go = [](const Slot& slot) {
    return slot.archetype == dead_archetype && slot.generation <= last_generation / 2;
  };
  for (; slot_count_ > 1 && can_go(slots_[slot_count_ - 1]); --slot_count_) {
    first_generation_ = std::max(first_generation_, slots_[slot_count_ - 1].generation);
  }
  const auto is_gone = [this](Entity entity) { return entity.index >= slot_count_; };
  free_count_ = std::remove_if(free_, free_ + free_count_, is_gone) - free_;
  memory_.shrink_to(slot_count_);
  find_columns();
}

}  // namespace prefab::detail
