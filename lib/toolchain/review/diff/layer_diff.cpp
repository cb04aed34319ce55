// A layer is compared with its bases under it, as a game that has loaded it sees them. That shows
// its own prefabs, and those of the project that its patches make change in another way.
#include <algorithm>
#include <set>
#include <tuple>

#include <toolchain/review/diff/diff.hpp>
#include <toolchain/review/diff/lookalikes.hpp>

namespace prefab::review {
namespace {

/// What an added prefab, child or component holds, which a patch may alter.
std::string content_of(const Change& change, const Project& after) {
  const Delta& delta = *change.delta;
  const bool is_component = delta.subject == Subject::component && delta.field.empty();
  if (delta.kind != ChangeKind::added || (!is_component && delta.addition == nullptr)) return {};
  const Trail trail(*after.find_prefab(change.prefab)->root, change.path);
  const Place& place = trail.end();
  if (is_component) return value_text(*place.entity->find_component(delta.name)->value, place);
  std::string text;
  for (const ResolvedParameter* parameter : place.entity->parameters_in_order())
    text.append(value_text(*parameter->value, place)) += '\0';
  spell_out(place, text);
  return text;
}

auto essence_of(const TypeChange& change) {
  return std::tuple(change.type, change.member, change.kind, change.aspect, change.before,
                    change.after);
}

auto essence_of(const Change& change, const Diff& diff) {
  const Delta& delta = *change.delta;
  std::string items;
  for (const ItemChange& item : delta.items) items.append(item.text) += '\0';
  return std::tuple(change.prefab, change.path, delta.subject, delta.name, delta.field, delta.kind,
                    delta.aspect, delta.before, delta.after, std::move(items),
                    content_of(change, *diff.after));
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
                                 {{}, side.input.paths, {}, side.bases, side.layers}, *listed);
  return {{std::move(layer.sources)}, side.files, side.name,     std::move(layer.report),
          std::move(layer.bases),     {},         side.workspace};
}

void leave_to_project(Diff& layer, const Diff& project) {
  // Each stands for one of the layer's: a patch may add the same event as the project does.
  std::multiset<decltype(essence_of(project.changes.front(), project))> shown;
  for (const Change& change : project.changes) shown.insert(essence_of(change, project));
  std::erase_if(layer.changes, [&](const Change& change) {
    return !shown.extract(essence_of(change, layer)).empty();
  });
  std::set<decltype(essence_of(project.types.front()))> types;
  for (const TypeChange& change : project.types) types.insert(essence_of(change));
  std::erase_if(layer.types,
                [&](const TypeChange& change) { return types.contains(essence_of(change)); });
  const auto is_the_projects = [&](std::string_view name) {
    return project.after->find_prefab(name) != nullptr;
  };
  std::erase_if(layer.compared,
                [&](const ResolvedPrefab* prefab) { return is_the_projects(prefab->name); });
  std::erase_if(layer.new_bases, [&](const Delta* base) { return is_the_projects(base->name); });
}

}  // namespace prefab::review
