#include <prefab/world/detail/fold.hpp>

#include <algorithm>

#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

// A gapped component moves nothing, so it is changed at once, and only its events wait.
void Fold::change_gapped(Store& store, const std::byte* value, bool is_add) {
  const std::byte* present = store.gapped.find(entity_.index);
  const auto same_store = [&](const GappedBefore& before) { return before.store == &store; };
  if (structure_.is_listened_to() &&
      std::none_of(gapped_before_.begin(), gapped_before_.end(), same_store)) {
    gapped_before_.push_back({&store, present != nullptr,
                              present == nullptr ? nullptr : scratch.copy(present, store.size)});
  }
  if (is_add) {
    copy_bytes(structure_.archetypes.insert_gapped(store, entity_.index), value, store.size);
  } else if (present != nullptr) {
    for (GappedBefore& before : gapped_before_) {
      if (same_store(before)) before.value = scratch.copy(present, store.size);
    }
    store.gapped.erase(entity_.index);
  }
  if (is_add != (present != nullptr)) ++structure_.version;
}

void Fold::announce_gapped() {
  for (const GappedBefore& before : gapped_before_) {
    const bool is_present = before.store->gapped.find(entity_.index) != nullptr;
    if (is_present && !before.was_present) structure_.announce_added(entity_, *before.store);
    if (!is_present && before.was_present)
      structure_.announce_removed(entity_, *before.store, before.value);
  }
}

std::byte* Fold::writable(const Store& store) {
  if (!store.is_gapped && store.column(target_) == nullptr) return nullptr;
  const auto write = std::find_if(writes_.rbegin(), writes_.rend(),
                                  [&](const Write& one) { return one.store == &store; });
  if (write == writes_.rend()) return structure_.find(entity_, store);
  if (write->own_copy == nullptr)
    write->value = write->own_copy = scratch.copy(write->value, store.size);
  return write->own_copy;
}

bool Fold::set(const PackedCommand& command, const std::byte* value) {
  const Type& type = *command.type;
  std::byte* component = writable(structure_.archetypes.store(type));
  if (component == nullptr) return false;
  if (has(type, has_tag) && !find_part(type, component, command.offset, *command.part()))
    return false;
  copy_bytes(component + command.offset, value, command.number);
  return true;
}

void Fold::destroy() {
  // The gapped components go back to how they were, as the others still are.
  for (const GappedBefore& before : gapped_before_) {
    Store& store = *before.store;
    if (!before.was_present) {
      store.gapped.erase(entity_.index);
    } else if (store.gapped.find(entity_.index) == nullptr) {
      copy_bytes(structure_.archetypes.insert_gapped(store, entity_.index), before.value,
                 store.size);
    }
  }
  discard();
  structure_.destroy(entity_);
}

}  // namespace prefab::detail
