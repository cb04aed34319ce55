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
  for (const OldNames::OfEntity& old : data_of(buffer_).old_names.of_entities)
    parts_[old.entity].old_names.push_back(old.name);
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
  using Unpaired = std::multimap<std::pair<std::uint32_t, std::string_view>, std::uint32_t>;
  Unpaired by_name;
  Unpaired by_old_name;
  for (const std::uint32_t entity : old_version.top_down()) {
    const Version::Part& part = old_version[entity];
    by_name.emplace(std::pair(part.parent, part.name), entity);
    for (const std::string_view name : part.old_names)
      by_old_name.emplace(std::pair(part.parent, name), entity);
  }
  const auto pair = [&](std::uint32_t entity, std::string_view name, Unpaired& unpaired) {
    const std::uint32_t parent = new_version[entity].parent;
    const std::pair key(parent == no_entity ? no_entity : old_of_new[parent], name);
    auto found = unpaired.lower_bound(key);
    while (old_of_new[entity] == no_entity && found != unpaired.end() && found->first == key) {
      if (new_of_old[found->second] == no_entity) {
        old_of_new[entity] = found->second;
        new_of_old[found->second] = entity;
      }
      found = unpaired.erase(found);
    }
  };
  const auto pair_siblings = [&](std::span<const std::uint32_t> siblings) {
    for (const std::uint32_t entity : siblings) pair(entity, new_version[entity].name, by_name);
    for (const std::uint32_t entity : siblings) {
      for (const std::string_view name : new_version[entity].old_names) pair(entity, name, by_name);
      pair(entity, new_version[entity].name, by_old_name);
    }
  };
  pair_siblings(new_version.flat().roots);
  for (const std::uint32_t entity : new_version.top_down()) {
    if (old_of_new[entity] != no_entity) pair_siblings(new_version[entity].children);
  }
}

}  // namespace prefab::detail
