#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/command/detail/packed_command.hpp>
#include <prefab/core/detail/arena.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

/// Gathers adjacent commands on one live entity, so that it changes archetype once, and so that
/// lifecycle events tell of the net change.
class Fold {
 public:
  explicit Fold(Structure& structure) : structure_(structure) {}

  /// Memory that lasts until the next `flush`.
  Arena scratch;

  void begin(Entity entity) {
    entity_ = entity;
    target_ = structure_.entities.slots()[entity.index].archetype;
  }

  /// `value` must last until the next `flush`.
  void add(Store& store, const std::byte* value) {
    if (store.is_gapped) [[unlikely]] {
      change_gapped(store, value, true);
      return;
    }
    if (store.column(target_) == nullptr) target_ = structure_.archetypes.toggle(target_, store);
    if (store.size != 0) writes_.push_back({&store, value, nullptr});
  }

  void remove(Store& store) {
    if (store.is_gapped) [[unlikely]] {
      change_gapped(store, nullptr, false);
    } else if (store.column(target_) != nullptr) {
      target_ = structure_.archetypes.toggle(target_, store);
    }
  }

  /// Returns false if there is no such part to write to.
  bool set(const PackedCommand& command, const std::byte* value);

  /// Applies what was gathered. Does nothing if nothing was begun.
  PREFAB_INLINE void flush() {
    if (target_ == dead_archetype) return;
    const Slot& slot = structure_.entities.slots()[entity_.index];
    if (target_ == unplaced_archetype) target_ = empty_archetype;
    if (target_ != slot.archetype) structure_.move(entity_, target_);
    for (const Write& write : writes_) {
      if (std::byte* values = write.store->column(target_)) {
        copy_bytes(values + std::size_t{slot.row} * write.store->size, write.value,
                   write.store->size);
      }
    }
    if (!gapped_before_.empty()) [[unlikely]] {
      announce_gapped();
    }
    discard();
  }

  /// Destroys the entity in place of flushing.
  void destroy();

  void discard() {
    target_ = dead_archetype;
    writes_.clear();
    gapped_before_.clear();
    scratch.clear();
  }

 private:
  struct Write {
    const Store* store;
    const std::byte* value;
    std::byte* own_copy;  ///< Made for the first `set`.
  };
  struct GappedBefore {
    Store* store;
    bool was_present;
    const std::byte* value;
  };

  void change_gapped(Store& store, const std::byte* value, bool is_add);
  std::byte* writable(const Store& store);
  void announce_gapped();

  Structure& structure_;
  Entity entity_;
  std::uint32_t target_ = dead_archetype;
  std::vector<Write> writes_;
  std::vector<GappedBefore> gapped_before_;  ///< Kept only while anybody listens.
};

}  // namespace prefab::detail
