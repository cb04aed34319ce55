#include <prefab/reload/detail/version.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/name_index.hpp>

namespace prefab::detail {

const FlatColumn* Version::Part::find(const Type& component) const {
  const auto found =
      std::find_if(components.begin(), components.end(),
                   [&](const FlatColumn& column) { return column.type == &component; });
  return found == components.end() ? nullptr : &*found;
}

Version::Version(Buffer flat_buffer)
    : buffer_(std::move(flat_buffer)),
      parts_(buffer_.entity_count()),
      top_down_(flat().roots),
      paths_(entity_paths(flat())) {
  const std::vector<std::string_view> names = split_names(flat());
  for (const auto [child, parent] : flat().links) {
    parts_[child].name = names[child];
    parts_[child].parent = parent;
    parts_[parent].children.push_back(child);
    top_down_.push_back(child);
  }
  for (const FlatBlock& block : flat().blocks) {
    for (std::uint32_t row = 0; row < block.entities.size(); ++row) {
      parts_[block.entities[row]].components = block.columns;
      parts_[block.entities[row]].row = row;
    }
  }
}

const Flat& Version::flat() const { return *data_of(buffer_).flat; }

Matching::Matching(const Version& old_version, const Version& new_version)
    : old_of_new(new_version.buffer().entity_count(), no_entity),
      new_of_old(old_version.buffer().entity_count(), no_entity) {
  // By parent and name. A multimap keeps those with equal keys in their order.
  std::multimap<std::pair<std::uint32_t, std::string_view>, std::uint32_t> unpaired;
  for (const std::uint32_t entity : old_version.top_down()) {
    unpaired.emplace(std::pair(old_version[entity].parent, old_version[entity].name), entity);
  }
  for (const std::uint32_t entity : new_version.top_down()) {
    const std::uint32_t parent = new_version[entity].parent;
    if (parent != no_entity && old_of_new[parent] == no_entity) continue;
    const std::pair key(parent == no_entity ? no_entity : old_of_new[parent],
                        new_version[entity].name);
    const auto found = unpaired.lower_bound(key);
    if (found == unpaired.end() || found->first != key) continue;
    old_of_new[entity] = found->second;
    new_of_old[found->second] = entity;
    unpaired.erase(found);
  }
}

}  // namespace prefab::detail
