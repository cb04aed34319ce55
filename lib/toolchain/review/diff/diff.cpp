#include <toolchain/review/diff/diff.hpp>

#include <algorithm>
#include <iterator>
#include <set>

#include <toolchain/review/diff/differ.hpp>
#include <toolchain/review/diff/lookalikes.hpp>
#include <toolchain/review/diff/soundness.hpp>
#include <toolchain/review/diff/type_diff.hpp>

namespace prefab::review {
namespace {

/// A prefab of the context counts for both sides, unless either defines that name itself. A bundle
/// was compiled with its context, so there it counts if the bundle has it.
Prefabs listed_prefabs(const Side& side, const Side& other) {
  Prefabs listed;
  for (const ResolvedPrefab* prefab : side.project.prefabs) {
    const ResolvedPrefab* theirs = other.project.find_prefab(prefab->name);
    const bool is_hidden =
        prefab->is_context && (theirs == nullptr || !(other.bundle || theirs->is_context));
    if (!prefab->is_abstract && !is_hidden) listed.push_back(prefab);
  }
  return listed;
}

const Project no_sources;
const ResolvedEntity empty_entity;

}  // namespace

Differ::Differ(Diff& diff, Notation notation, Differ* contents)
    : diff_(diff),
      notation_(notation),
      contents_(contents == nullptr ? *this : *contents),
      blame_(contents == nullptr ? no_sources : *diff.before, *diff.after, diff.rebases),
      values_(judge_, blame_, notation, diff.deltas) {}

void Differ::compare(const Prefabs& before, const Prefabs& after) {
  const Alignment alignment =
      align_definitions(std::vector<const Definition*>(before.begin(), before.end()),
                        std::vector<const Definition*>(after.begin(), after.end()));
  for (std::size_t index = 0; index < before.size(); ++index) {
    const std::size_t partner = alignment.new_of[index];
    if (partner == unpaired) {
      add_prefab(traced({.name = before[index]->name,
                         .kind = ChangeKind::removed,
                         .old_line = before[index]->where},
                        before[index]->syntax));
    } else if (before[index]->name != after[partner]->name) {
      judge_.renamed_prefabs.emplace(before[index]->name, after[partner]->name);
    }
  }
  const std::vector<Change> removals = std::exchange(changes_, {});
  for (std::size_t index = 0; index < after.size(); ++index) {
    if (alignment.old_of[index] == unpaired) {
      add_prefab(traced({.name = after[index]->name,
                         .kind = ChangeKind::added,
                         .new_line = after[index]->where,
                         .addition = contents_.describe(*after[index])},
                        after[index]->syntax));
    } else {
      compare_prefabs(*before[alignment.old_of[index]], *after[index]);
    }
  }
  std::vector<Change> others = std::exchange(changes_, {});
  diff_.changes.reserve(removals.size() + others.size());
  std::merge(removals.begin(), removals.end(), std::move_iterator(others.begin()),
             std::move_iterator(others.end()), std::back_inserter(diff_.changes),
             [](const Change& a, const Change& b) { return a.prefab < b.prefab; });
  contents_.describe_new_bases();
}

Delta Differ::traced(Delta delta, const EntitySyntax* entity) const {
  if (entity == nullptr || (delta.old_line && delta.new_line)) return delta;
  const bool is_added = delta.kind == ChangeKind::added;
  blame_.trace_to_operand(delta, is_added ? nullptr : entity->working,
                          is_added ? entity->working : nullptr);
  return delta;
}

void Differ::add_prefab(Delta delta) {
  const Delta* kept = keep(std::move(delta));
  changes_.push_back({kept->name, {}, kept, diff_.has_causes ? kept->cause() : Cause{}});
}

void Differ::add(const Delta* delta, const Places& at) {
  std::string path = delta->subject == Subject::parameter ? "" : at.after.path();
  if (delta->subject == Subject::child) path.append(path == "/" ? "" : "/").append(delta->name);
  changes_.push_back({prefab_->name, std::move(path), delta,
                      blame_.edit_behind(*delta, at.before, at.after, *prefab_)});
}

void Differ::compare_values(const Value& before, const Value& after, Delta head, const Places& at) {
  for (const Delta* delta :
       values_.compare({&before, &at.before}, {&after, &at.after}, std::move(head)))
    add(delta, at);
}

const Addition* Differ::describe(const ResolvedPrefab& prefab) {
  Addition& addition = diff_.additions.emplace_back(Addition{{}, prefab.bases});
  if (notation_ == Notation::json) return &addition;
  bases_.insert(bases_.end(), prefab.bases.begin(), prefab.bases.end());
  prefab_ = &prefab;
  addition.changes = changes_of([&] {
    compare_roots(prefab.inherited == nullptr ? empty_entity : *prefab.inherited, *prefab.root);
  });
  return &addition;
}

const Addition* Differ::describe(const Place& child, const ResolvedPrefab& prefab) {
  const ResolvedEntity& entity = *child.entity;
  const Addition*& known = described_[&entity];
  if (known != nullptr && !entity.is_dynamic) return known;
  Addition& addition = diff_.additions.emplace_back(Addition{child.path()});
  known = &addition;
  if (entity.declaration != nullptr) addition.bases = bases_in(*entity.declaration, *diff_.after);
  if (addition.bases.empty() && entity.instance_of != nullptr)
    addition.bases = {entity.instance_of};
  if (notation_ == Notation::json) return &addition;
  bases_.insert(bases_.end(), addition.bases.begin(), addition.bases.end());
  prefab_ = &prefab;
  const Place base{addition.bases.empty() ? &empty_entity : addition.bases.front()->root,
                   child.parent, child.child};
  addition.changes = changes_of([&] { compare_entities({base, child}); });
  return &addition;
}

void Differ::describe_new_bases() {
  for (std::set<const ResolvedPrefab*> seen; !bases_.empty();) {
    const ResolvedPrefab& base = *bases_.back();
    bases_.pop_back();
    if (!diff_.has_causes || !base.is_abstract || !diff_.is_new_prefab(base) ||
        !seen.insert(&base).second)
      continue;
    diff_.new_bases.push_back(keep({.name = base.name,
                                    .kind = ChangeKind::added,
                                    .new_line = base.where,
                                    .addition = describe(base)}));
  }
}

void Differ::compare_prefabs(const ResolvedPrefab& before, const ResolvedPrefab& after) {
  diff_.compared.push_back(prefab_ = &after);
  if (before.name != after.name) add_prefab(renaming({.name = after.name}, before, after));
  compare_roots(*before.root, *after.root);
  compare_loose_children();
}

void Differ::compare_roots(const ResolvedEntity& before, const ResolvedEntity& after) {
  const Place old_root{&before};
  const Place new_root{&after};
  compare_parameters({old_root, new_root});
  compare_entities({old_root, new_root});
}

void Differ::compare_loose_children() {
  const std::vector<Loose> removed = std::exchange(removed_, {});
  const std::vector<Loose> added = std::exchange(added_, {});
  if (added.empty()) return;
  const auto place_of = [](const Loose& child) { return &child.trail.end(); };
  const Alignment alignment = pair_resembling(keys_of<const Place*>(removed, place_of),
                                              keys_of<const Place*>(added, place_of));
  for (std::size_t index = 0; index < added.size(); ++index) {
    const Place& is = added[index].trail.end();
    if (alignment.old_of[index] == unpaired) {
      added[index].delta->addition = contents_.describe(is, *prefab_);
      continue;
    }
    const Place& was = removed[alignment.old_of[index]].trail.end();
    Addition& addition = diff_.additions.emplace_back(Addition{is.path(), {}, was.path()});
    if (is.entity->declaration != nullptr)
      addition.bases = bases_in(*is.entity->declaration, *diff_.after);
    added[index].delta->addition = &addition;
    const auto outer = std::exchange(judge_.moved_child, {addition.resembles, addition.path});
    addition.changes = changes_of([&] {
      compare_entities({was, is});
      compare_loose_children();
    });
    judge_.moved_child = outer;
  }
}

Diff compare_sides(const Side& before, const Side& after, Notation notation) {
  Diff diff{&before.project, &after.project, !before.bundle && !after.bundle};
  const Soundness old_side(before.project);
  const Soundness new_side(after.project);
  std::set<std::string_view> skipped;
  const auto sound_ones = [&](Prefabs prefabs) {
    std::erase_if(prefabs, [&](const ResolvedPrefab* prefab) {
      if (old_side.vouches_for_prefab(*prefab) && new_side.vouches_for_prefab(*prefab))
        return false;
      skipped.insert(prefab->name);
      return true;
    });
    return prefabs;
  };
  Differ contents(diff, notation, nullptr);
  Differ differ(diff, notation, &contents);
  differ.compare(sound_ones(listed_prefabs(before, after)),
                 sound_ones(listed_prefabs(after, before)));
  diff.skipped.assign(skipped.begin(), skipped.end());
  diff.types = compare_types(before, after, differ.judge(), [&](const TypeModel& type) {
    return old_side.vouches_for_type(type) && new_side.vouches_for_type(type);
  });
  return diff;
}

}  // namespace prefab::review
