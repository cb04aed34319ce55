#include <prefab/command/detail/blueprint.hpp>

#include <algorithm>
#include <utility>

namespace prefab::detail {

Blueprint::Blueprint(Buffer flat_buffer)
    : buffer(std::move(flat_buffer)), families(buffer.entity_count()) {
  const Flat& flat = *data_of(buffer).flat;
  has_children = !flat.links.empty();
  top_down = flat.roots;
  for (const auto [child, parent] : flat.links) {
    const std::uint32_t previous = std::exchange(families[parent].last_child, child);
    (previous == no_entity ? families[parent].first_child : families[previous].next) = child;
    ++families[parent].child_count;
    families[child].parent = parent;
    families[child].previous = previous;
    top_down.push_back(child);
  }
  for (const FlatBlock& block : flat.blocks) {
    for (const FlatColumn& column : block.columns) {
      types.push_back(column.type);
      for (std::uint32_t row = 0; row < block.entities.size(); ++row) {
        components.push_back({block.entities[row], {column, row}});
      }
    }
  }
  for (const FlatEvent& event : flat.events) {
    types.push_back(event.value.type);
    events.push_back({event.source, {event.value, 0}});
  }
  std::sort(types.begin(), types.end(),
            [](const Type* left, const Type* right) { return left->name < right->name; });
  types.erase(std::unique(types.begin(), types.end()), types.end());
}

}  // namespace prefab::detail
