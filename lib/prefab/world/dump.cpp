#include <prefab/world/dump.hpp>

#include <algorithm>
#include <vector>

#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/structure.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace {

/// Deeper entities name their parent, or a long chain's text would grow with its square.
constexpr std::size_t deepest_indent = 32;

std::string heading_of(const World& world, Entity entity) {
  std::string text = detail::entity_to_string(entity);
  const Origin origin = structure_of(world).origins == nullptr ? Origin{} : world.origin(entity);
  if (origin.prefab) {
    const std::string name =
        std::string(origin.prefab.name()).append(origin.path == "/" ? "" : origin.path);
    const std::string quoted = detail::quote(name);
    text.append(" ").append(quoted.size() == name.size() + 2 ? name : quoted);
  }
  if (const Disabled* disabled = world.try_get<Disabled>(entity))
    text += disabled->by_itself() ? " (disabled)" : " (disabled from above)";
  return text;
}

void dump_tree(const World& world, Entity root, std::string& text) {
  const detail::EntityTable& entities = structure_of(world).entities;
  std::vector<Entity> above;
  for (std::uint32_t index = root.index; index != 0;
       index = entities.hierarchy.next_in_tree(index, root.index)) {
    const Entity entity = entities.at(index);
    while (!above.empty() && above.back() != world.parent(entity)) above.pop_back();
    const std::size_t indent = 2 * std::min(above.size(), deepest_indent);
    text.append(indent, ' ').append(heading_of(world, entity));
    if (above.size() > deepest_indent)
      text.append(" under ").append(detail::entity_to_string(above.back()));
    text += '\n';
    for (const Type* type : world.components(entity)) {
      text.append(indent + 2, ' ').append(type->name);
      if (type->size != 0)
        text.append(": ").append(detail::value_to_string(*type, world.try_get(entity, *type)));
      text += '\n';
    }
    above.push_back(entity);
  }
}

}  // namespace

std::string dump(const World& world, Entity entity) {
  if (!world.is_alive(entity)) return detail::entity_to_string(entity) + " is not alive\n";
  std::string text;
  dump_tree(world, entity, text);
  return text;
}

std::string dump(const World& world) {
  const detail::EntityTable& entities = structure_of(world).entities;
  std::string text;
  for (std::uint32_t index = 1; index < entities.slot_count(); ++index) {
    const Entity entity = entities.at(index);
    if (world.is_alive(entity) && !world.parent(entity)) dump_tree(world, entity, text);
  }
  return text;
}

}  // namespace prefab
