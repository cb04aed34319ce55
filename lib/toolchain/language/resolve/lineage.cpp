#include <toolchain/language/resolve/lineage.hpp>

#include <algorithm>

#include <toolchain/language/resolve/editor.hpp>

namespace prefab::toolchain {

ResolvedEntity Inheritance::entity() const {
  ResolvedEntity start = *lineage->entity;
  if (!is_complete) start.unsure = unsure_of_all;
  return start;
}

Lineages::Lineages(Context& context, ValueReader& values)
    : context_(context),
      values_(values),
      nothing_(context.arena.make(Lineage{context.arena.make(ResolvedEntity{})})),
      unknown_(context.arena.make(ResolvedEntity{.unsure = unsure_of_all})) {}

Inheritance Lineages::inherit(const EntitySyntax& entity, const ResolvedPrefab& writer) {
  Inheritance result{nothing_};
  result.is_complete = entity.unsure != unsure_of_all;
  for (const Name& name : entity.bases) {
    const ResolvedPrefab* base = context_.find_prefab(name);
    if (base == nullptr || base->rank >= writer.rank || base->root == unknown_) {
      result.is_complete = false;
      continue;
    }
    result.bases.push_back(base);
    result.lineage =
        result.lineage == nothing_ ? own_[base->rank] : extend(result.lineage, *base, name.where);
  }
  return result;
}

void Lineages::add(const ResolvedPrefab& prefab, const Lineage& inherited) {
  own_.push_back(followed_by(inherited, prefab, *prefab.root));
}

void Lineages::abandon(ResolvedPrefab& prefab) {
  prefab.root = unknown_;
  own_.push_back(nullptr);
}

Lineage* Lineages::followed_by(const Lineage& lineage, const ResolvedPrefab& prefab,
                               const ResolvedEntity& entity) {
  Lineage* next = context_.arena.make(Lineage{&entity, lineage.applied});
  next->applied.set(prefab.name, true, context_.arena, context_.new_edition());
  return next;
}

const Lineage* Lineages::reapply(const Lineage& lineage, const ResolvedPrefab& ancestor,
                                 Location where) {
  if (!exhausted_ && reapplied_ > context_.options.read.limits.entities / 4) {
    exhausted_ = true;
    context_.reporter.error(where, "combining bases takes more steps than the limit allows")
        .help("list the base with the most ancestors first, or raise --max-entities");
  }
  if (exhausted_) return followed_by(lineage, ancestor, *unknown_);
  EntityEditor editor(context_, values_, *this, ancestor, where);
  const ResolvedEntity* entity = editor.edit_root(*lineage.entity);
  for (const PrefabPatch& patch : ancestor.patches) entity = editor.patch_root(*entity, patch);
  Lineage* next = followed_by(lineage, ancestor, *entity);
  next->unchecked_since = std::min(lineage.unchecked_since, editor.unchecked_since());
  return next;
}

const Lineage* Lineages::extend(const Lineage* lineage, const ResolvedPrefab& base,
                                Location where) {
  struct Visit {
    const ResolvedPrefab* prefab;
    const Lineage* start;
    std::size_t next_base = 0;
  };
  std::vector<Visit> steps;
  const auto enter = [&](const ResolvedPrefab& prefab) {
    if (lineage->applied.find(prefab.name) != nullptr) return;
    if (const auto known = extended_.find({lineage, &prefab}); known != extended_.end()) {
      lineage = known->second;
    } else {
      steps.push_back({&prefab, lineage});
    }
  };
  enter(base);
  while (!steps.empty() && !exhausted_) {
    Visit& step = steps.back();
    if (step.next_base < step.prefab->bases.size()) {
      enter(*step.prefab->bases[step.next_base++]);
      continue;
    }
    lineage = reapply(*lineage, *step.prefab, where);
    extended_.emplace(std::pair(step.start, step.prefab), lineage);
    steps.pop_back();
  }
  return steps.empty() ? lineage : followed_by(*lineage, base, *unknown_);
}

}  // namespace prefab::toolchain
