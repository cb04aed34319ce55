#include <prefab/world/detail/streamed_in_use.hpp>

#include <algorithm>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/streamed_data.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {
namespace {

bool is_named_in(const Structure& structure, const StreamedData& data) {
  bool is_named = false;
  const auto search = [&](const Store& store, const std::byte* values, std::size_t count) {
    const bool can_name = has(*store.type, has_handle) || store.type->kind == Kind::opaque;
    is_named = is_named || (can_name && data.may_be_named_in({values, count * store.size}));
  };
  const Archetypes& archetypes = structure.archetypes;
  for (std::uint32_t id = empty_archetype; id < archetypes.count(); ++id) {
    for (const Column& column : archetypes[id].columns) {
      search(*column.store, column.values, archetypes[id].size);
    }
  }
  for (const Store* store : archetypes.gapped_in_use()) {
    store->gapped.each_run(0, store->gapped.extent(),
                           [&](std::uint32_t /*first*/, const std::byte* values,
                               std::size_t count) { search(*store, values, count); });
  }
  for (const EventQueue* queue : {&structure.events.this_frame, &structure.events.next_frame}) {
    is_named = is_named || data.may_be_named_in({queue->at(0), queue->byte_size()});
  }
  return is_named;
}

}  // namespace

void StreamedInUse::keep(const BufferData& data) { add_streamed_data(kept_, data); }

void StreamedInUse::release(const Structure& structure) {
  std::erase_if(kept_, [&](const std::shared_ptr<const StreamedData>& data) {
    return data->is_unloaded && !is_named_in(structure, *data);
  });
}

void StreamedInUse::release_after(std::uint64_t retirements, const Structure& structure) {
  if (std::exchange(retirements_, retirements) != retirements) release(structure);
}

}  // namespace prefab::detail
