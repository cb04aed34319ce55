#include <prefab/reload/detail/version.hpp>

#include <map>
#include <utility>

#include <prefab/command/detail/name_index.hpp>

namespace prefab::detail {

Version::Version(Buffer flat_buffer)
    : FlatEntities(std::move(flat_buffer)), paths_(entity_paths(flat())) {}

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
