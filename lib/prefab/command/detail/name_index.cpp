#include <prefab/command/detail/name_index.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

std::string_view take_name(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find('/'));
  text.remove_prefix(std::min(text.size(), name.size() + 1));
  return name;
}

}  // namespace

std::vector<std::string_view> split_names(const Flat& flat) {
  std::vector<std::string_view> names(flat.entity_count);
  std::string_view rest = flat.names;
  for (std::string_view& name : names) name = take_name(rest);
  return names;
}

std::vector<std::string> entity_paths(const Flat& flat) {
  const std::vector<std::string_view> names = split_names(flat);
  std::vector<std::string> paths(flat.entity_count);
  for (const auto [child, parent] : flat.links) {
    paths[child] = names[child].empty() ? fmt::format("{}/@{}", paths[parent], child)
                                        : fmt::format("{}/{}", paths[parent], names[child]);
  }
  for (const std::uint32_t root : flat.roots) paths[root] += '/';
  return paths;
}

Result<> check_paths_fit(const Flat& flat) {
  const std::vector<std::string_view> names = split_names(flat);
  std::vector<std::uint64_t> lengths(flat.entity_count);
  std::uint64_t total = 0;
  for (const auto [child, parent] : flat.links) {
    const std::size_t own =
        names[child].empty() ? 1 + std::to_string(child).size() : names[child].size();
    lengths[child] = lengths[parent] + 1 + own;
    total += lengths[child];
    if (total > std::uint64_t{1} << 30U) {
      return Error{ErrorCode::limit, "its entities' paths would pass the limit of 1 GiB"};
    }
  }
  return {};
}

NameIndex::NameIndex(const BufferData& flat_buffer) : has_entities_(flat_buffer.entity_count != 0) {
  const Flat& flat = *flat_buffer.flat;
  const std::vector<std::string_view> names = split_names(flat);
  children_.reserve(flat.links.size());
  std::vector<std::uint32_t> parents(flat.entity_count, no_entity);
  for (const auto [child, parent] : flat.links) {
    children_.push_back({parent, names[child], false, child});
    parents[child] = parent;
  }
  for (const OldNames::OfEntity& old : flat_buffer.old_names.of_entities)
    children_.push_back({parents[old.entity], old.name, true, old.entity});
  std::sort(children_.begin(), children_.end());
}

Result<std::uint32_t> NameIndex::find(std::uint32_t start, std::string_view path) const {
  if (!has_entities_) return Error{ErrorCode::not_found, "it has no entities"};
  std::uint32_t entity = start;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = take_name(rest);
    if (name.empty() || name == ".") continue;
    const auto found =
        std::lower_bound(children_.begin(), children_.end(), Child{entity, name, false, 0});
    if (found == children_.end() || found->parent != entity || found->name != name) {
      return Error{
          ErrorCode::not_found,
          fmt::format("there is no entity at {}: no child is called {}", quote(path), quote(name))};
    }
    entity = found->entity;
  }
  return entity;
}

}  // namespace prefab::detail
