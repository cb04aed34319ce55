#include <prefab/command/prefab.hpp>

#include <algorithm>
#include <new>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/stored_buffer.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {

Result<Buffer> Prefab::buffer() const try {
  if (!*this) return Error{ErrorCode::not_found, "the prefab handle is null"};
  const detail::StoredBuffer current = slot_of(detail::present_prefab(*this))->current();
  if (current.owner == nullptr) {
    return Error{ErrorCode::not_found, "the prefab " + detail::quote(name()) + " is not loaded"};
  }
  return detail::buffer_of(current);
} catch (const std::bad_alloc&) {
  return detail::out_of_memory();
}

Result<std::uint32_t> Prefab::find(std::string_view path) const {
  const Result<Buffer> current = buffer();
  if (!current) return current.error();
  Result<std::uint32_t> found = current->find(path);
  if (!found) return detail::about_prefab(name(), found.error());
  return found;
}

Prefab detail::present_prefab(Prefab prefab) {
  PrefabSlot* const renamed = slot_of(prefab)->renamed_to.load(std::memory_order_acquire);
  if (renamed == nullptr || slot_of(prefab)->current().owner != nullptr) return prefab;
  const StoredBuffer current = renamed->current();
  const BufferData* const data = data_if_built(current);
  const bool still_says_so =
      data != nullptr && std::ranges::count(data->old_names.of_prefab, prefab.name()) != 0;
  return still_says_so ? Prefab(PrefabRef(renamed)) : prefab;
}

Error detail::about_prefab(std::string_view name, const Error& error) {
  return {error.code, "in the prefab " + quote(name) + ": " + error.message};
}

}  // namespace prefab
