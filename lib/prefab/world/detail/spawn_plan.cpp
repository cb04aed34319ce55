#include <prefab/world/detail/spawn_plan.hpp>

#include <array>
#include <atomic>
#include <utility>

#include <prefab/event/detail/event_queue.hpp>
#include <prefab/schema/detail/pool.hpp>

namespace prefab::detail {
namespace {

/// They are tried in turn, so many would cost more than they save.
constexpr std::uint8_t most_shortcuts = 4;

}  // namespace

SpawnPlan::SpawnPlan(const BufferData& flat_buffer, Archetypes& archetypes)
    : data(&flat_buffer),
      entity_count(flat_buffer.entity_count),
      flat(&*flat_buffer.flat),
      links(flat->links) {
  std::unordered_map<const Archetype*, std::size_t> rows_needed;
  blocks.reserve(flat->blocks.size());
  for (const FlatBlock& block : flat->blocks) {
    std::vector<Store*> stores;
    for (const FlatColumn& column : block.columns) {
      Store& store = archetypes.store(*column.type);
      if (store.is_gapped) {
        gapped.push_back({&store, &column, block.entities});
      } else {
        stores.push_back(&store);
      }
    }
    Archetype& archetype = archetypes.with(std::move(stores));
    BlockPlan& planned = blocks.emplace_back(BlockPlan{
        &archetype, block.entities, rows_needed[&archetype] += block.entities.size(), {}});
    for (const FlatColumn& column : block.columns) {
      if (column.type->size == 0 || column.type->storage == Storage::gapped) continue;
      planned.columns.push_back({&archetype.columns[planned.columns.size()], column.values,
                                 block.entities.size() * column.type->size,
                                 std::size_t{column.period} * column.type->size,
                                 column.entity_patches, column.parameter_patches});
    }
  }
  shares_archetypes = rows_needed.size() != blocks.size();
  for (const FlatEvent& event : flat->events) {
    event_bytes += QueuedEvent::footprint(event.value.type->size);
  }
  stencil = Stencil::of(*this);
  is_all_stencil = stencil && event_bytes == 0 && gapped.empty() &&
                   (data->formulas.empty() || data->parameter_table.row_size() != 0);
}

void SpawnPlan::learn_shortcut(const Arguments& arguments) const {
  alignas(8) std::array<std::byte, ParameterTable::largest_row> row;
  std::uint64_t given = 0;
  if (find_shortcut(arguments) != nullptr ||
      !data->parameter_table.pack(arguments, row.data(), given))
    return;
  const ArgumentPattern pattern(data->parameter_table, arguments);
  std::unique_ptr<Shortcut>* last = &shortcuts;
  while (*last != nullptr) last = &(*last)->next;
  *last = std::make_unique<Shortcut>(
      Shortcut{pattern, needs_no_row ? stencil->for_pattern(pattern) : Stencil()});
  --shortcuts_left;
}

SpawnPlan PlanCache::plan_for(const BufferData& flat) {
  streamed.keep(flat);
  SpawnPlan plan(flat, archetypes_);
  if (keeps_origins_) std::swap(plan.is_all_stencil, plan.is_stencil_and_origin);
  if (plan.is_all_stencil || plan.is_stencil_and_origin) plan.shortcuts_left = most_shortcuts;
  plan.is_single_stencil = plan.is_all_stencil && plan.stencil->is_single();
  plan.needs_no_row = plan.is_all_stencil && flat.formulas.empty();
  return plan;
}

void PlanCache::keep_origins() {
  keeps_origins_ = true;
  by_prefab_.clear();
  by_buffer_.clear();
}

Result<const SpawnPlan*> PlanCache::make(Prefab prefab) {
  drop_stale();
  // The version is read first: if a reload comes between, the plan is only made once more.
  const PrefabSlot* slot = slot_of(prefab);
  const std::uint64_t version = slot == nullptr ? 0 : slot->version.load(std::memory_order_acquire);
  const Result<Buffer> buffer = prefab.buffer();
  if (!buffer) return buffer.error();
  if (&buffer->registry() != &registry_) return about_prefab(prefab.name(), foreign_buffer_error());
  const Result<Buffer> flat = buffer->flatten();
  if (!flat) return about_prefab(prefab.name(), flat.error());

  // What a prefab borrows is read again at each spawn, so its plan is never found to be current.
  const PrefabSlot* current_for = buffer->is_self_contained() ? slot : nullptr;
  if (slot->id >= by_prefab_.size()) by_prefab_.resize(slot->id + 1);
  by_prefab_[slot->id] =
      std::make_unique<ForPrefab>(ForPrefab{current_for, version, plan_for(data_of(*flat)), *flat});
  return &by_prefab_[slot->id]->plan;
}

const SpawnPlan& PlanCache::of(const Buffer& flat) {
  const BufferData* data = &data_of(flat);
  if (const auto found = by_buffer_.find(data); found != by_buffer_.end()) {
    if (!found->second.flat.expired()) return found->second.plan;
    by_buffer_.erase(found);
  }
  if (by_buffer_.size() >= sweep_at_) {
    std::erase_if(by_buffer_, [](const auto& entry) { return entry.second.flat.expired(); });
    sweep_at_ = by_buffer_.size() * 2 + 16;
  }
  return by_buffer_.emplace(data, ForBuffer{owner_of(flat), plan_for(*data)}).first->second.plan;
}

void PlanCache::drop_stale() {
  const std::uint64_t retirements = pool_of(registry_).retirements.load(std::memory_order_acquire);
  if (std::exchange(retirements_seen_, retirements) == retirements) return;
  for (std::unique_ptr<ForPrefab>& entry : by_prefab_) {
    if (entry && (entry->slot == nullptr || entry->version != entry->slot->version)) entry.reset();
  }
}

Error foreign_buffer_error() {
  return {ErrorCode::invalid_argument, "it belongs to another library than this world's"};
}

}  // namespace prefab::detail
