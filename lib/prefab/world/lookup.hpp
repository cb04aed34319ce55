#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <prefab/world/detail/structure.hpp>

namespace prefab {

namespace detail {
[[noreturn]] void throw_missing(const Structure& structure, Entity entity, const Store& store);
}

/// Finds one type of component by entity, without looking the type up each time. `T` may be const.
/// It stays valid as long as its world; what it finds, until the next structural change.
template <class T>
class Lookup {
 public:
  /// Null if the entity is dead or lacks the component.
  T* try_get(Entity entity) const {
    // All of these are read before the first branch, so that a caller's loop reads them only once.
    const detail::Slot* const slots = structure_->entities.slots();
    const std::uint32_t slot_count = structure_->entities.slot_count();
    std::byte* const* const columns = store_->columns.data();
    const std::uint32_t column_count = store_->column_count;
    if (entity.index >= slot_count) [[unlikely]] {
      return nullptr;
    }
    const detail::Slot slot = slots[entity.index];
    if (slot.generation != entity.generation) [[unlikely]] {
      return nullptr;
    }
    if (slot.archetype < column_count && columns[slot.archetype] != nullptr) [[likely]] {
      return detail::objects_at<T>(columns[slot.archetype]) + (std::is_empty_v<T> ? 0 : slot.row);
    }
    return store_->is_gapped ? detail::objects_at<T>(store_->gapped.find(entity.index)) : nullptr;
  }

  /// Throws `Exception` where `try_get` gives null.
  T& get(Entity entity) const {
    T* component = try_get(entity);
    if (component == nullptr) [[unlikely]] {
      detail::throw_missing(*structure_, entity, *store_);
    }
    return *component;
  }

 private:
  friend class World;
  Lookup(const detail::Structure& structure, const detail::Store& store)
      : structure_(&structure), store_(&store) {}

  const detail::Structure* structure_;
  const detail::Store* store_;
};

}  // namespace prefab
