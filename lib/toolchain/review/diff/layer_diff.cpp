// A layer is compared with its bases under it, as a game that has loaded it sees them. That shows
// its own prefabs, and those of the project that its patches make change in another way.
#include <algorithm>
#include <set>
#include <tuple>

#include <toolchain/review/diff/diff.hpp>

namespace prefab::review {
namespace {

auto essence_of(const Change& change) {
  const Delta& delta = *change.delta;
  std::string items;
  for (const ItemChange& item : delta.items) items.append(item.text) += '\0';
  return std::tuple(change.prefab, change.path, delta.subject, delta.name, delta.field, delta.kind,
                    delta.aspect, delta.before, delta.after, std::move(items));
}

}  // namespace

std::vector<std::string> layer_names(std::span<const SideInput> sides) {
  std::set<std::string> names;
  for (const SideInput& side : sides) {
    for (const ListedLayer& layer : side.layers) names.insert(layer.name);
  }
  return {names.begin(), names.end()};
}

SideInput layer_of(const SideInput& side, std::string_view name) {
  const auto listed = std::ranges::find(side.layers, name, &ListedLayer::name);
  if (listed == side.layers.end()) return side;
  ProjectFile layer = read_layer(side.files ? *side.files : *disk(),
                                 {{}, side.input.paths, {}, side.bases}, *listed);
  return {{std::move(layer.sources)},
          side.files,
          side.name,
          std::move(layer.report),
          std::move(layer.bases)};
}

void leave_to_project(Diff& layer, const Diff& project) {
  std::set<decltype(essence_of(project.changes.front()))> shown;
  for (const Change& change : project.changes) shown.insert(essence_of(change));
  std::erase_if(layer.changes,
                [&](const Change& change) { return shown.contains(essence_of(change)); });
  std::set<std::string_view> types;
  for (const TypeChange& change : project.types) types.insert(change.type);
  std::erase_if(layer.types, [&](const TypeChange& change) { return types.contains(change.type); });
  const auto is_the_projects = [&](std::string_view name) {
    return project.after->find_prefab(name) != nullptr;
  };
  std::erase_if(layer.compared,
                [&](const ResolvedPrefab* prefab) { return is_the_projects(prefab->name); });
  std::erase_if(layer.new_bases, [&](const Delta* base) { return is_the_projects(base->name); });
}

}  // namespace prefab::review
