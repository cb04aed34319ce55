// A flat buffer, matched to one world's archetypes. It is worked out at the first spawn, so that
// later ones look nothing up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>
#include <prefab/world/detail/stencil.hpp>
#include <prefab/world/detail/streamed_in_use.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

struct ColumnPlan {
  const Column* target;
  const std::byte* values;
  std::size_t bytes;         ///< Of one instance's rows.
  std::size_t period_bytes;  ///< Of `values`, which repeat to fill those.
  std::span<const std::uint32_t> entity_patches;
  std::span<const ParameterPatch> parameter_patches;
};

struct BlockPlan {
  Archetype* archetype;
  std::span<const std::uint32_t> entities;
  /// Its rows, and those of earlier blocks that differ from it only in gapped components.
  std::size_t rows_needed;
  std::vector<ColumnPlan> columns;
};

struct GappedPlan {
  Store* store;
  const FlatColumn* column;
  std::span<const std::uint32_t> entities;
};

/// One way in which a game passes arguments to a prefab.
struct Shortcut {
  ArgumentPattern pattern;
  Stencil stencil;  ///< For that pattern, if the plan needs no row.
  std::unique_ptr<Shortcut> next{};
};

struct SpawnPlan {
  SpawnPlan(const BufferData& flat_buffer, Archetypes& archetypes);

  /// Whether the stencil alone can make an instance, if there is room.
  PREFAB_INLINE bool can_stamp(const Structure& structure) const {
    return is_all_stencil && !structure.is_listened_to();
  }

  /// The same in a world that keeps origins, where `can_stamp` is never true.
  bool can_stamp_with_origin(const Structure& structure) const {
    return is_stencil_and_origin && !structure.is_listened_to();
  }

  /// Null unless the arguments fit one.
  PREFAB_INLINE const Shortcut* find_shortcut(const Arguments& arguments) const {
    const Shortcut* shortcut = shortcuts.get();
    while (shortcut != nullptr && !shortcut->pattern.fits(arguments))
      shortcut = shortcut->next.get();
    return shortcut;
  }
  /// As `ParameterTable::pack`, by a shortcut if there is one.
  PREFAB_INLINE bool pack(const Arguments& arguments, std::byte* row, std::uint64_t& given) const {
    for (const Shortcut* one = shortcuts.get(); one != nullptr; one = one->next.get()) {
      if (!one->pattern.pack(arguments, row)) continue;
      given = one->pattern.given();
      return true;
    }
    if (may_learn_shortcut(arguments)) learn_shortcut(arguments);
    return data->parameter_table.pack(arguments, row, given);
  }
  PREFAB_INLINE bool may_learn_shortcut(const Arguments& arguments) const {
    return shortcuts_left != 0 && !arguments.empty() && ArgumentPattern::can_be_learnt(arguments);
  }
  /// After that, adds one for these arguments if they are good and fit none yet.
  void learn_shortcut(const Arguments& arguments) const;

  const BufferData* data;
  std::size_t entity_count;
  mutable std::unique_ptr<Shortcut> shortcuts;
  mutable std::uint8_t shortcuts_left = 0;
  bool is_all_stencil = false;  ///< It has a stencil, and nothing outside the archetypes.
  bool is_stencil_and_origin = false;
  /// It is all stencil, and has no formulas. Those and origins take their arguments from a row.
  bool needs_no_row = false;
  bool is_single_stencil = false;  ///< It is all stencil, and that is single.
  std::optional<Stencil> stencil;
  const Flat* flat;
  std::span<const FlatLink> links;
  std::vector<BlockPlan> blocks;
  std::vector<GappedPlan> gapped;
  std::size_t event_bytes = 0;
  /// Some blocks differ only in gapped components, so their rows lie in turn in one archetype.
  bool shares_archetypes = false;
};

class PlanCache {
 public:
  PlanCache(const Registry& registry, Archetypes& archetypes)
      : registry_(registry), archetypes_(archetypes) {}

  /// The plan for the version of a prefab that is loaded now, if it has been made.
  const SpawnPlan* find(Prefab prefab) const {
    const PrefabSlot* slot = slot_of(prefab);
    if (slot == nullptr || slot->id >= by_prefab_.size()) return nullptr;
    const ForPrefab* entry = by_prefab_[slot->id].get();
    const bool is_current = entry != nullptr && entry->slot == slot &&
                            entry->version == slot->version.load(std::memory_order_acquire);
    return is_current ? &entry->plan : nullptr;
  }
  /// Valid until the next call of this, or of `drop_stale`.
  Result<const SpawnPlan*> make(Prefab prefab);

  /// What `find` or `make` last gave a plan for.
  PrefabVersion version_of(Prefab prefab) const {
    const ForPrefab& entry = *by_prefab_[slot_of(prefab)->id];
    return {prefab, entry.version, entry.flat};
  }

  /// Valid while the buffer lives. It must be flat, and of this registry.
  const SpawnPlan& of(const Buffer& flat);

  /// Lets go of prefabs that have been unloaded or replaced.
  void drop_stale();

  StreamedInUse streamed;
  /// Drops all plans, and from now on makes none that can be stamped without an origin.
  void keep_origins();

 private:
  struct ForPrefab {
    const PrefabSlot* slot;
    std::uint64_t version;
    SpawnPlan plan;
    Buffer flat;
  };
  struct ForBuffer {
    std::weak_ptr<const BufferData> flat;
    SpawnPlan plan;
  };

  SpawnPlan plan_for(const BufferData& flat);

  const Registry& registry_;
  Archetypes& archetypes_;
  bool keeps_origins_ = false;
  std::vector<std::unique_ptr<ForPrefab>> by_prefab_;  ///< By slot id.
  std::uint64_t retirements_seen_ = 0;
  std::unordered_map<const BufferData*, ForBuffer> by_buffer_;
  std::size_t sweep_at_ = 16;
};

Error foreign_buffer_error();

}  // namespace prefab::detail
