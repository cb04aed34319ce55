#include <toolchain/language/resolve/resolve.hpp>

#include <fmt/format.h>

#include <unordered_set>

namespace prefab::toolchain {
namespace {

struct Dependency {
  ResolvedPrefab* prefab;
  Location where;
};

/// A depth-first search that keeps its own stack, since a chain of bases may be of any length.
class PrefabSorter {
 public:
  explicit PrefabSorter(Context& context) : context_(context) {}

  std::vector<ResolvedPrefab*> sort() {
    for (const ResolvedPrefab* prefab : context_.project.prefabs) {
      if (!depth_.contains(prefab)) search(*context_.project.prefab_names.at(prefab->name));
    }
    return std::move(order_);
  }

 private:
  static constexpr std::size_t finished = ~std::size_t{0};

  struct Visit {
    ResolvedPrefab* prefab;
    std::vector<Dependency> dependencies;
    std::size_t next = 0;
  };

  void collect(const EntitySyntax& entity, std::vector<Dependency>& found,
               std::unordered_set<const ResolvedPrefab*>& seen) const {
    for (const Name& name : entity.bases) {
      const auto base = context_.project.prefab_names.find(name.text);
      if (base != context_.project.prefab_names.end() && seen.insert(base->second).second)
        found.push_back({base->second, name.where});
    }
    for (const EntitySyntax& entry : entity.overrides) collect(entry, found, seen);
    for (const EntitySyntax& child : entity.children) collect(child, found, seen);
  }

  void enter(ResolvedPrefab& prefab) {
    depth_[&prefab] = stack_.size();
    std::unordered_set<const ResolvedPrefab*> seen;
    std::vector<Dependency>& found = stack_.emplace_back(Visit{&prefab}).dependencies;
    collect(*prefab.syntax, found, seen);
    for (const PrefabPatch& patch : prefab.patches) collect(*patch.syntax, found, seen);
    for (const Dependency& dependency : found) prefab.dependencies.push_back(dependency.prefab);
  }

  void search(ResolvedPrefab& start) {
    enter(start);
    while (!stack_.empty()) {
      Visit& visit = stack_.back();
      if (visit.next == visit.dependencies.size()) {
        depth_[visit.prefab] = finished;
        visit.prefab->rank = order_.size();
        order_.push_back(visit.prefab);
        stack_.pop_back();
        continue;
      }
      ResolvedPrefab& next = *visit.dependencies[visit.next++].prefab;
      if (const auto known = depth_.find(&next); known == depth_.end()) {
        enter(next);
      } else if (known->second != finished) {
        report_cycle(std::span(stack_).subspan(known->second));
      }
    }
  }

  void report_cycle(std::span<const Visit> cycle) {
    constexpr std::size_t most_shown = 20;
    const std::span<const Visit> shown = cycle.first(std::min(cycle.size(), most_shown));
    const auto edge = [](const Visit& visit) { return visit.dependencies[visit.next - 1]; };
    std::string path;
    for (const Visit& visit : shown) path.append(visit.prefab->name).append(" -> ");
    if (cycle.size() > most_shown) path += fmt::format("({} more) -> ", cycle.size() - most_shown);
    Problem& problem = context_.reporter.error(
        edge(cycle.front()).where,
        fmt::format("a cycle of 'extends': {}{}", path, cycle.front().prefab->name));
    problem.help("a prefab cannot hold itself; to spawn it later, name it in a 'prefab' field");
    for (const Visit& visit : shown.subspan(1)) {
      problem.note(edge(visit).where, fmt::format("'{}' uses '{}' here", visit.prefab->name,
                                                  edge(visit).prefab->name));
    }
  }

  Context& context_;
  std::vector<Visit> stack_;
  std::unordered_map<const ResolvedPrefab*, std::size_t> depth_;  // In the stack, or `finished`.
  std::vector<ResolvedPrefab*> order_;
};

}  // namespace

std::vector<ResolvedPrefab*> order_prefabs(Context& context) {
  return PrefabSorter(context).sort();
}

}  // namespace prefab::toolchain
