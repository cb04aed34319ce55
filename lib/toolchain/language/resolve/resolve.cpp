#include <toolchain/language/resolve/resolve.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/resolve/check.hpp>
#include <toolchain/language/resolve/editor.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool is_deeper_than(const ResolvedEntity& entity, std::size_t levels) {
  bool deeper = false;
  if (entity.height <= levels) return deeper;
  entity.children.for_each([&](std::string_view, const ResolvedChild* child) {
    deeper = deeper || (child->entity != nullptr &&
                        (levels == 0 || is_deeper_than(*child->entity, levels - 1)));
  });
  return deeper;
}

class Resolver {
 public:
  explicit Resolver(Context& context)
      : context_(context), values_(context), lineages_(context, values_) {}

  void run() {
    const std::vector<ResolvedPrefab*> order = order_prefabs(context_);
    context_.project.dependency_order.assign(order.begin(), order.end());
    for (ResolvedPrefab* prefab : order) {
      if (const Progress& progress = context_.options.read.progress)
        progress("resolving", prefab->rank, order.size());
      resolve(*prefab);
    }
    context_.templates->check_structure();
    list_uses();
    // The checks walk expanded prefabs, so they wait until the sizes are known to be in bounds.
    if (!check_total()) return;
    PrefabChecker checker(context_);
    for (const auto& [prefab, since] : to_check_) checker.check(*prefab, since);
  }

 private:
  void list_uses() {
    for (const Context::WrittenPath& written : context_.written_paths) use_children(written);
    std::vector<Use>& uses = context_.project.uses;
    std::sort(uses.begin(), uses.end());
    uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
  }

  void use_children(const Context::WrittenPath& written) {
    std::vector<const ResolvedEntity*> way{written.writer->root};
    const auto descend = [&](std::string_view name) {
      const ResolvedChild* child = way.back() == nullptr ? nullptr : way.back()->find_child(name);
      way.push_back(child == nullptr ? nullptr : child->entity);
      return child;
    };
    if (!written.path.text.starts_with('/')) {
      for (const std::string_view name : written.start) descend(name);
    }
    for (std::string_view rest = written.path.text; !rest.empty();) {
      const std::string_view name = take_until(rest, '/');
      if (name == "..") way.pop_back();
      if (name.empty() || name == "." || name == "..") continue;
      if (const ResolvedChild* child = descend(name)) {
        context_.use(NameKind::child, {name, written.path.where}, {child->name, child->where},
                     name != child->name);
      }
    }
  }

  void resolve(ResolvedPrefab& prefab) {
    const Temporarily in_round(context_.round, prefab.syntax->round);
    const Inheritance inheritance = lineages_.inherit(*prefab.syntax, prefab);
    prefab.bases = inheritance.bases;
    prefab.inherited = context_.arena.make(inheritance.entity());
    EntityEditor editor(context_, values_, lineages_, prefab);
    prefab.root = editor.edit_root(*prefab.inherited);
    for (PrefabPatch& patch : prefab.patches) {
      patch.seen = prefab.root;
      prefab.root = editor.patch_root(*prefab.root, patch);
    }
    if (!check_size(prefab.root->totals, prefab, "") || !check_depth(prefab)) {
      too_large_ = true;
      return lineages_.abandon(prefab);
    }
    lineages_.add(prefab, *inheritance.lineage);
    // What an abstract prefab only inherits was checked in its base, and it is not expanded.
    const Edition since = std::min(inheritance.lineage->unchecked_since, editor.unchecked_since());
    to_check_.emplace_back(&prefab, prefab.is_abstract ? since : 0);
  }

  bool check_size(const Totals& totals, const ResolvedPrefab& prefab, std::string_view among) {
    const auto fits = [&](std::uint64_t count, std::uint64_t limit, std::string_view unit) {
      if (count <= limit) return true;
      context_.reporter
          .error(prefab.where, fmt::format("{}{} expands to {} {}, over the limit of {}",
                                           quote(prefab.name), among, count, unit, limit))
          .help(fmt::format("nesting multiplies; if this size is meant, raise --max-{}", unit));
      return false;
    };
    const Limits& limits = context_.options.read.limits;
    return fits(totals.entities, limits.entities, "entities") &&
           fits(totals.values, limits.values, "values") &&
           fits(totals.bytes, limits.bytes, "bytes");
  }

  bool check_depth(const ResolvedPrefab& prefab) {
    if (!is_deeper_than(*prefab.root, max_child_depth)) return true;
    context_.reporter.error(
        prefab.where, fmt::format("the children of {} nest deeper than the limit of {} levels",
                                  quote(prefab.name), max_child_depth));
    return false;
  }

  bool check_total() {
    Totals sum{.entities = 0};
    for (const auto& [prefab, since] : to_check_) {
      if (prefab->is_abstract) continue;
      sum.entities += prefab->root->totals.entities;
      sum.values += prefab->root->totals.values;
      sum.bytes += prefab->root->totals.bytes;
      if (too_large_ ? sum.entities > context_.options.read.limits.entities
                     : !check_size(sum, *prefab, ", with the prefabs before it,")) {
        return false;
      }
    }
    return true;
  }

  Context& context_;
  ValueReader values_;
  Lineages lineages_;
  std::vector<std::pair<const ResolvedPrefab*, Edition>> to_check_;
  bool too_large_ = false;
};

}  // namespace

void resolve_prefabs(Context& context) { Resolver(context).run(); }

}  // namespace prefab::toolchain
