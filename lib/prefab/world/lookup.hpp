#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <prefab/world/detail/implied_headers.hpp>
#include <prefab/world/detail/view.hpp>

namespace prefab {

namespace detail {
[[noreturn]] void throw_missing(const EntityView& entities, Entity entity, const StoreView& store);
}

/// Finds one type of component by entity, without looking the type up each time. `T` may be const.
/// It stays valid as long as its world; what it finds, until the next structural change.
template <class T>
class Lookup {
 public:
  /// Null if the entity is dead or lacks the component.
  T* try_get(Entity entity) const {
    // All of these are read before the first branch, so that a caller's loop reads them only once.
    const detail::Slot* const slots = entities_->slots();
    const std::uint32_t slot_count = entities_->slot_count();
    std::byte* const* const columns = store_->columns;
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
    return store_->is_gapped ? detail::objects_at<T>(store_->find_gapped(entity.index)) : nullptr;
  }

  /// Throws `Exception` where `try_get` gives null.
  T& get(Entity entity) const {
    T* component = try_get(entity);
    if (component == nullptr) [[unlikely]] {
      detail::throw_missing(*entities_, entity, *store_);
    }
    return *component;
  }

 private:
  friend class World;
  Lookup(const detail::EntityView& entities, const detail::StoreView& store)
      : entities_(&entities), store_(&store) {}

  const detail::EntityView* entities_;
  const detail::StoreView* store_;
};

}  // namespace prefab
