// All of a world's storage that a game's own code reads inline. The classes that change it derive
// from these, and stay out of the public headers.
#pragma once

#include <cstddef>
#include <cstdint>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/entity.hpp>

namespace prefab {
struct Type;
}

namespace prefab::detail {

// Three archetypes that every world has. Only the last has rows.
inline constexpr std::uint32_t dead_archetype = 0;
/// Alive, with no row yet: a replay has reserved it, and will place it before it ends.
inline constexpr std::uint32_t unplaced_archetype = 1;
inline constexpr std::uint32_t empty_archetype = 2;

struct Slot {
  /// Moves its entity. It is one store, which is much of what a spawn does for each entity.
  PREFAB_INLINE void place(std::uint32_t new_archetype, std::uint32_t new_row) {
    store(reinterpret_cast<std::byte*>(&archetype), new_archetype | std::uint64_t{new_row} << 32U);
  }

  std::uint32_t generation = 0;  ///< In a free slot, that of its next entity.
  std::uint32_t archetype = dead_archetype;
  std::uint32_t row = 0;
};

/// Where each entity lives. Slot 0 is never alive: it is the null entity.
class EntityView {
 public:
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
  /// The entity at an index; null for 0. For a free slot it is one that is not alive yet.
  Entity at(std::uint32_t index) const { return {index, slots_[index].generation}; }
  /// Their indices in the hierarchy, or 0 for none.
  PREFAB_PURE std::uint32_t first_child(std::uint32_t index) const;
  PREFAB_PURE std::uint32_t next_sibling(std::uint32_t index) const;

  PREFAB_INLINE const Slot* slots() const { return slots_; }
  PREFAB_INLINE std::uint32_t slot_count() const { return slot_count_; }

 protected:
  EntityView() = default;

  Slot* slots_ = nullptr;
  std::uint32_t slot_count_ = 0;
};

/// Where the components of one type lie.
struct StoreView {
  /// The type's column in an archetype, or null if that has none. Never null for one that has.
  std::byte* column(std::uint32_t archetype) const {
    return archetype < column_count ? columns[archetype] : nullptr;
  }
  /// The component of the entity at `index`, whose slot this is, or null.
  std::byte* find(std::uint32_t index, const Slot& slot) const {
    std::byte* values = column(slot.archetype);
    if (values != nullptr) return values + std::size_t{slot.row} * size;
    return is_gapped ? find_gapped(index) : nullptr;
  }
  PREFAB_PURE std::byte* find_gapped(std::uint32_t index) const;

  std::byte** columns = nullptr;  ///< By archetype.
  std::uint32_t column_count = 0;
  std::uint32_t size = 0;
  bool is_gapped = false;
  const Type* type = nullptr;
};

/// The rows of one archetype.
struct ArchetypeView {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  Entity* entities = nullptr;
};

class Structure;

}  // namespace prefab::detail
