#include <toolchain/review/diff/lookalikes.hpp>

#include <algorithm>
#include <unordered_map>

#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

void spell_out(const Place& place, std::string& text) {
  for (const ResolvedComponent* component : place.entity->components_by_name()) {
    text.append(component->type->name).append(value_text(*component->value, place));
  }
  for (const ResolvedEvent* event : place.entity->events) {
    text.append(event->value->type->name).append(value_text(*event->value, place));
  }
  for (const ResolvedChild* child : place.entity->children_in_order()) {
    text.append(json_string(child->name)) += '(';
    spell_out(place.below(*child), text);
    text += ')';
  }
}

}  // namespace

std::vector<std::pair<std::string_view, std::string_view>> find_lookalikes(const Diff& diff) {
  struct Names {
    std::vector<std::string_view> removed;
    std::vector<std::string_view> added;
  };
  Names all;
  for (const Change& change : diff.changes) {
    if (change.delta->subject != Subject::prefab) continue;
    if (change.delta->kind == ChangeKind::removed) all.removed.push_back(change.prefab);
    if (change.delta->kind == ChangeKind::added) all.added.push_back(change.prefab);
  }
  if (all.removed.empty() || all.added.empty()) return {};
  const auto values_of = [](const Project& project, std::string_view name) {
    std::string text;
    spell_out({project.find_prefab(name)->root}, text);
    return text;
  };
  std::unordered_map<std::string, Names> by_values;
  for (const std::string_view name : all.removed) {
    by_values[values_of(*diff.before, name)].removed.push_back(name);
  }
  for (const std::string_view name : all.added) {
    by_values[values_of(*diff.after, name)].added.push_back(name);
  }
  std::vector<std::pair<std::string_view, std::string_view>> pairs;
  for (const auto& [values, names] : by_values) {
    if (values.empty() || names.removed.size() != 1 || names.added.size() != 1) continue;
    pairs.emplace_back(names.removed.front(), names.added.front());
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

}  // namespace prefab::review
