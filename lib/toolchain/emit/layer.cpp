#include <toolchain/emit/layer.hpp>

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/emit/fingerprints.hpp>
#include <toolchain/language/file_system.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;

/// Compares the project with its bases alone.
class LayerPlanner {
 public:
  LayerPlanner(const Project& project, const Project& below)
      : project_(project), below_(below), after_(project), before_(below) {}

  LayerPlan plan(bool keeps_sources) {
    for (const ResolvedPrefab* prefab : project_.prefabs) {
      const ResolvedPrefab* earlier = baked_in(below_, prefab->name);
      const bool is_same =
          earlier != nullptr && before_.of_result(*earlier) == after_.of_result(*prefab);
      if (!prefab->is_abstract && !is_same) plan_.held.push_back(prefab);
    }
    for (const ResolvedPrefab* prefab : below_.prefabs) {
      if (!prefab->is_abstract && baked_in(project_, prefab->name) == nullptr)
        plan_.record.removed.emplace_back(prefab->name);
    }
    find_reached();
    give(keeps_sources);
    for (const std::string_view name : project_.absent_targets) needed_.emplace(Of::prefab, name);
    Premises premises = before_.premises_of(needed_prefabs());
    premises.merge(after_.premises_of(reached_templates()));
    for (const auto& [of, name] : premises) {
      if (before_.of({of, name}) != 0) needed_.emplace(of, name);
    }
    for (const Key& key : needed_)
      plan_.record.needs.push_back({key.first, std::string(key.second), before_.of(key)});
    return std::move(plan_);
  }

 private:
  using Of = Fingerprint::Of;
  using Key = Fingerprints::Key;

  static const ResolvedPrefab* baked_in(const Project& project, std::string_view name) {
    const ResolvedPrefab* prefab = project.find_prefab(name);
    return prefab == nullptr || prefab->is_abstract || prefab->name != name ? nullptr : prefab;
  }

  std::vector<const ResolvedPrefab*> needed_prefabs() const {
    std::vector<const ResolvedPrefab*> prefabs;
    for (const Key& key : needed_) {
      if (key.first == Of::prefab && before_.of(key) != 0)
        prefabs.push_back(below_.find_prefab(key.second));
    }
    return prefabs;
  }

  /// Those of the bases in which a patch may have brought in lines that the bases drop.
  std::vector<const ResolvedPrefab*> reached_templates() const {
    std::vector<const ResolvedPrefab*> prefabs;
    for (const ResolvedPrefab* prefab : project_.prefabs) {
      const Key key{Of::prefab, prefab->name};
      if (prefab->syntax->is_template && project_.is_in_base(prefab->where) &&
          before_.of(key) != after_.of(key))
        prefabs.push_back(prefab);
    }
    return prefabs;
  }

  /// A patch was worked out for all that builds on its target, so that must be just the same.
  void find_reached() {
    std::vector<Key> waiting;
    for (const DefinitionSyntax& patch : project_.declarations) {
      if (!patch.is_patch || patch.definition == nullptr || project_.is_in_base(patch.name.where))
        continue;
      waiting.emplace_back(patch.section == Section::prefabs ? Of::prefab : Of::constant,
                           patch.definition->name);
    }
    while (!waiting.empty()) {
      const Key key = waiting.back();
      waiting.pop_back();
      if (!needed_.insert(Fingerprints::users_key(key)).second) continue;
      need_with_inputs(key);
      waiting.insert(waiting.end(), before_.users_of(key).begin(), before_.users_of(key).end());
    }
  }

  /// A prefab's fingerprint covers the prefabs behind it, and a constant's covers only itself.
  void need_with_inputs(Key start) {
    for (std::vector<Key> waiting{start}; !waiting.empty();) {
      const Key key = waiting.back();
      waiting.pop_back();
      if (before_.of(key) != 0) needed_.insert(key);
      if ((key != start && key.first == Of::prefab) || !followed_.insert(key).second) continue;
      waiting.insert(waiting.end(), after_.used_by(key).begin(), after_.used_by(key).end());
    }
  }

  void give(bool keeps_sources) {
    std::set<Key> keys;
    for (const Fingerprints* side : {&before_, &after_}) {
      for (const auto& [key, value] : side->all()) {
        if (before_.of(key) != after_.of(key)) keys.insert(key);
      }
    }
    for (const Key& key : keys) {
      const bool is_of_users = prefab::detail::adds_up(key.first);
      const Of subject = key.first == Of::users_of_prefab ? Of::prefab : Of::constant;
      if (!is_of_users) need_with_inputs(key);
      if (!keeps_sources && before_.of({is_of_users ? subject : key.first, key.second}) == 0)
        continue;
      plan_.record.gives.push_back({key.first, std::string(key.second),
                                    after_.of(key) - (is_of_users ? before_.of(key) : 0)});
    }
  }

  const Project& project_;
  const Project& below_;
  const Fingerprints after_;
  const Fingerprints before_;
  std::set<Key> needed_;
  std::set<Key> followed_;
  LayerPlan plan_;
};

}  // namespace

LayerPlan plan_layer(const Project& project, bool keeps_sources) {
  const Project nothing;
  return LayerPlanner(project, project.below ? *project.below : nothing).plan(keeps_sources);
}

std::vector<prefab::detail::KeptSource> sources_to_keep(const Project& project) {
  std::vector<prefab::detail::KeptSource> kept;
  std::vector<fs::path> paths;
  for (std::uint32_t file = 1; file <= project.sources.size(); ++file) {
    const auto& source = project.sources[file - 1];
    if (source == nullptr || project.base_files.contains(file)) continue;
    kept.push_back({{}, project.tables.contains(file), std::string(source->bytes())});
    std::error_code no_folder;
    paths.push_back(
        (fs::current_path(no_folder) / prefab::detail::from_utf8(source->name)).lexically_normal());
  }
  fs::path top = paths.empty() ? fs::path() : paths.front().parent_path();
  for (const fs::path& path : paths) {
    while (top.has_relative_path() && !lies_in(path, top)) top = top.parent_path();
  }
  for (std::size_t index = 0; index < kept.size(); ++index)
    kept[index].name = prefab::detail::to_utf8(paths[index].lexically_relative(top));
  return kept;
}

}  // namespace prefab::toolchain
