#include <toolchain/review/owners.hpp>

#include <algorithm>

namespace prefab::review {

Owners::Owners(const Project& project) {
  for (const ResolvedPrefab* prefab : project.prefabs) owners_.push_back({prefab, false});
  for (const TypeModel* type : project.schema.definitions) owners_.push_back({type, true});
  std::sort(owners_.begin(), owners_.end(), [](const Owner& a, const Owner& b) {
    return a.definition->where < b.definition->where;
  });
}

const Owners::Owner& Owners::owner_of(Location where) const {
  const auto next =
      std::partition_point(owners_.begin() + 1, owners_.end(),
                           [&](const Owner& owner) { return owner.definition->where <= where; });
  return *(next - 1);
}

std::string line_text(const Project& project, Location where) {
  return printable(project.source_of(where).name) + ":" + std::to_string(project.line_of(where));
}

}  // namespace prefab::review
