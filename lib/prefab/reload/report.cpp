#include <prefab/reload/report.hpp>

#include <fmt/format.h>

#include <map>

#include <prefab/core/detail/counted.hpp>

namespace prefab {
namespace {

const char* explanation(LeftAlone::Reason reason) {
  using enum LeftAlone::Reason;
  switch (reason) {
    case field_changed: return "the game has changed it";
    case component_added: return "the game has added its own";
    case component_removed: return "the game has removed it";
    case entity_destroyed: return "the game has destroyed it or its parent";
    case entity_moved: return "the game has given it another parent";
    case children_sorted: return "the game has reordered its children";
    case argument_unused: return "the parameter is gone, so its argument is not used";
    case argument_refused:
    case version_refused: return "the old version stays";
    case prefab_unloaded: break;
  }
  return "the prefab is no longer loaded";
}

}  // namespace

std::string ReloadReport::to_string() const {
  std::string text =
      fmt::format("reloaded {}: fields set {}, components +{} -{}, entities +{} -{}\n",
                  detail::counted(instances, "instance"), fields_set, components_added,
                  components_removed, entities_added, entities_removed);
  std::map<std::string, std::size_t> counts;
  for (const LeftAlone& left : left_alone) {
    ++counts[fmt::format("{} {}{}{}: {}", left.prefab.name(), left.path,
                         left.subject.empty() ? "" : " ", left.subject, explanation(left.reason))];
  }
  for (const auto& [line, count] : counts) {
    text += fmt::format("left alone in {}: {}\n", detail::counted(count, "instance"), line);
  }
  return text;
}

}  // namespace prefab
