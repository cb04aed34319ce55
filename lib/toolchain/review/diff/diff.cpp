#include <toolchain/review/diff/diff.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_set>

#include <toolchain/review/diff/lookalikes.hpp>
#include <toolchain/review/diff/soundness.hpp>
#include <toolchain/review/diff/type_diff.hpp>
#include <toolchain/review/diff/value_diff.hpp>

namespace prefab::review {
namespace {

using Prefabs = std::vector<const ResolvedPrefab*>;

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

/// The line that removed what a map no longer has, if one did.
template <class Map>
Location removal_in(const Map& map, std::string_view name) {
  const auto* marker = map.find(name);
  return marker == nullptr ? Location{} : (*marker)->where;
}

Location removal_of(const ResolvedEvent& event, const ResolvedEntity& entity) {
  for (const ResolvedEvent* gone : entity.removed_events) {
    if (gone->value->type->name == event.value->type->name) return gone->removed;
  }
  return {};
}

Delta reordering(Subject subject, std::string_view name, std::size_t from, std::size_t to,
                 Location where) {
  return {.subject = subject,
          .name = name,
          .kind = ChangeKind::moved,
          .before = std::to_string(from),
          .after = std::to_string(to),
          .new_line = where,
          .is_direct = true,
          .offset = to > from ? '+' + std::to_string(to - from) : '-' + std::to_string(from - to)};
}

std::vector<const ResolvedParameter*> open_parameters(const ResolvedEntity& root) {
  std::vector<const ResolvedParameter*> parameters = root.parameters_in_order();
  std::erase_if(parameters, [](const auto* one) { return !stays_open(*one->value); });
  return parameters;
}

/// Pairs equal names, and then those that the `was` of either side connects.
Alignment align_children(const ResolvedEntity& before, const ResolvedEntity& after,
                         std::span<const ResolvedChild* const> old_ones,
                         std::span<const ResolvedChild* const> new_ones) {
  Alignment alignment(old_ones.size(), new_ones.size());
  const auto pair_as_known_to = [&](const ResolvedEntity* entity) {
    const auto name_of = [&](const ResolvedChild* child) {
      const ResolvedChild* known = entity == nullptr ? nullptr : entity->find_child(child->name);
      return (known == nullptr ? child : known)->name;
    };
    alignment.pair_equal(keys_of<std::string_view>(old_ones, name_of),
                         keys_of<std::string_view>(new_ones, name_of));
  };
  pair_as_known_to(nullptr);
  for (const ResolvedEntity* entity : {&after, &before}) {
    if (!entity->renamed_children.empty()) pair_as_known_to(entity);
  }
  return alignment;
}

const Project no_sources;
const ResolvedEntity empty_entity;

class Differ {
 public:
  /// `contents` finds what is in an addition, by comparing it with its bases. It has none itself.
  Differ(Diff& diff, Notation notation, Differ* contents)
      : diff_(diff),
        notation_(notation),
        contents_(contents == nullptr ? *this : *contents),
        blame_(contents == nullptr ? no_sources : *diff.before, *diff.after, diff.rebases),
        values_(judge_, blame_, notation, diff.deltas) {}

  Judge& judge() { return judge_; }

  void compare(const Prefabs& before, const Prefabs& after) {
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

 private:
  /// One entity, on both sides.
  struct Places {
    const Place& before;
    const Place& after;
  };

  /// A child that only one side has.
  struct Loose {
    Trail trail;
    Delta* delta;
  };

  bool is_within_one_side() const { return &contents_ == this; }

  Delta* keep(Delta delta) { return &diff_.deltas.emplace_back(std::move(delta)); }

  /// A prefab or a child that a loop or an `if` adds or drops is laid to the constant that decides.
  Delta traced(Delta delta, const EntitySyntax* entity) const {
    if (entity == nullptr || (delta.old_line && delta.new_line)) return delta;
    const bool is_added = delta.kind == ChangeKind::added;
    blame_.trace_to_operand(delta, is_added ? nullptr : entity->working,
                            is_added ? entity->working : nullptr);
    return delta;
  }

  void add_prefab(Delta delta) {
    const Delta* kept = keep(std::move(delta));
    changes_.push_back({kept->name, {}, kept, diff_.has_causes ? kept->cause() : Cause{}});
  }

  void add(const Delta* delta, const Places& at) {
    std::string path = delta->subject == Subject::parameter ? "" : at.after.path();
    if (delta->subject == Subject::child) path.append(path == "/" ? "" : "/").append(delta->name);
    changes_.push_back({prefab_->name, std::move(path), delta,
                        blame_.edit_behind(*delta, at.before, at.after, *prefab_)});
  }

  void add(Delta delta, const Places& at) { add(keep(std::move(delta)), at); }

  void compare_values(const Value& before, const Value& after, Delta head, const Places& at) {
    for (const Delta* delta :
         values_.compare({&before, &at.before}, {&after, &at.after}, std::move(head)))
      add(delta, at);
  }

  /// The changes that `find` adds, apart from all others.
  template <class Find>
  std::vector<Change> changes_of(const Find& find) {
    std::vector<Change> outer = std::exchange(changes_, {});
    find();
    return std::exchange(changes_, std::move(outer));
  }

  const Addition* describe(const ResolvedPrefab& prefab) {
    Addition& addition = diff_.additions.emplace_back(Addition{{}, prefab.bases});
    if (notation_ == Notation::json) return &addition;
    bases_.insert(bases_.end(), prefab.bases.begin(), prefab.bases.end());
    prefab_ = &prefab;
    addition.changes = changes_of([&] {
      compare_roots(prefab.inherited == nullptr ? empty_entity : *prefab.inherited, *prefab.root);
    });
    return &addition;
  }

  const Addition* describe(const Place& child, const ResolvedPrefab& prefab) {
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

  /// Nothing else would show what these bring into an addition.
  void describe_new_bases() {
    for (std::set<const ResolvedPrefab*> seen; !bases_.empty();) {
      const ResolvedPrefab& base = *bases_.back();
      bases_.pop_back();
      const auto was_there = [&](const Name& name) {
        return diff_.before->find_prefab(name.text) != nullptr;
      };
      if (!diff_.has_causes || !base.is_abstract || was_there({base.name}) ||
          std::ranges::any_of(base.was, was_there) || !seen.insert(&base).second)
        continue;
      diff_.new_bases.push_back(keep({.name = base.name,
                                      .kind = ChangeKind::added,
                                      .new_line = base.where,
                                      .addition = describe(base)}));
    }
  }

  /// The value of a whole component or event is for a person only.
  std::string outline(const Value& value, const Place& place) const {
    return notation_ == Notation::json ? "" : value_text(value, place, {.is_brief = true});
  }

  void compare_prefabs(const ResolvedPrefab& before, const ResolvedPrefab& after) {
    diff_.compared.push_back(prefab_ = &after);
    if (before.name != after.name) add_prefab(renaming({.name = after.name}, before, after));
    compare_roots(*before.root, *after.root);
    compare_loose_children();
  }

  void compare_roots(const ResolvedEntity& before, const ResolvedEntity& after) {
    const Place old_root{&before};
    const Place new_root{&after};
    compare_parameters({old_root, new_root});
    compare_entities({old_root, new_root});
  }

  /// Those that a spawn can set. `judge_` then follows their renames, and no other prefab's.
  void compare_parameters(const Places& at) {
    judge_.renamed_parameters = {};
    const auto before = open_parameters(*at.before.entity);
    const auto after = open_parameters(*at.after.entity);
    const auto declaration = [](const ResolvedParameter* one) { return one->declaration; };
    const Alignment alignment = align_definitions(keys_of<const Definition*>(before, declaration),
                                                  keys_of<const Definition*>(after, declaration));
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      const ResolvedParameter& was = *before[index];
      add({.subject = Subject::parameter,
           .name = was.declaration->name,
           .kind = ChangeKind::removed,
           .before = value_text(*was.value, at.before, {notation_}),
           .old_line = was.declaration->where},
          at);
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
      const ResolvedParameter& is = *after[index];
      Delta head{.subject = Subject::parameter, .name = is.declaration->name};
      if (alignment.old_of[index] == unpaired) {
        head.kind = ChangeKind::added;
        head.after = value_text(*is.value, at.after, {notation_});
        head.new_line = is.declaration->where;
        add(std::move(head), at);
        continue;
      }
      const ResolvedParameter& was = *before[alignment.old_of[index]];
      compare_declarations(*was.declaration, *is.declaration, at);
      compare_values(*was.value, *is.value, std::move(head), at);
    }
  }

  void compare_declarations(const FieldModel& was, const FieldModel& is, const Places& at) {
    if (was.name != is.name) judge_.renamed_parameters.emplace(was.name, is.name);
    const auto compare = [&](Aspect aspect, std::string old_text, std::string new_text) {
      if (old_text == new_text) return;
      add({.subject = Subject::parameter,
           .name = is.name,
           .aspect = aspect,
           .before = std::move(old_text),
           .after = std::move(new_text),
           .new_line = is.where,
           .is_direct = true},
          at);
    };
    compare(Aspect::name, std::string(was.name), std::string(is.name));
    if (!is.type->answers_to(was.type->name) && !was.type->answers_to(is.type->name))
      compare(Aspect::type, std::string(was.type->name), std::string(is.type->name));
    compare(Aspect::range, '{' + range_text(was.range, notation_) + '}',
            '{' + range_text(is.range, notation_) + '}');
  }

  /// Tells each added child as an edit of a removed one that is mostly the same, or else by itself.
  void compare_loose_children() {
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

  void compare_entities(const Places& at) {
    const ResolvedEntity& before = *at.before.entity;
    const ResolvedEntity& after = *at.after.entity;
    if ((&before == &after && !after.is_dynamic) || equal_entities_.contains({&before, &after}))
      return;
    const std::size_t known_changes = changes_.size();
    compare_components(at);
    compare_events(at);
    compare_children(at);
    if (changes_.size() == known_changes && !after.children.empty() && !before.is_dynamic &&
        !after.is_dynamic) {
      equal_entities_.emplace(&before, &after);
    }
  }

  void compare_components(const Places& at) {
    const auto before = at.before.entity->components_by_name();
    const auto after = at.after.entity->components_by_name();
    const auto type_of = [](const ResolvedComponent* component) { return component->type; };
    const Alignment alignment = align_definitions(keys_of<const Definition*>(before, type_of),
                                                  keys_of<const Definition*>(after, type_of));
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      const ResolvedComponent& was = *before[index];
      add({.subject = Subject::component,
           .name = was.type->name,
           .kind = ChangeKind::removed,
           .before = outline(*was.value, at.before),
           .old_line = was.added,
           .new_line = removal_in(at.after.entity->components, was.type->name)},
          at);
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
      const ResolvedComponent& is = *after[index];
      Delta head{.subject = Subject::component, .name = is.type->name};
      if (alignment.old_of[index] == unpaired) {
        head.kind = ChangeKind::added;
        head.after = outline(*is.value, at.after);
        head.old_line = removal_in(at.before.entity->components, is.type->name);
        head.new_line = is.added;
        add(std::move(head), at);
        continue;
      }
      const ResolvedComponent& was = *before[alignment.old_of[index]];
      if (was.type->name != is.type->name) add(renaming(head, *was.type, *is.type), at);
      compare_values(*was.value, *is.value, std::move(head), at);
    }
  }

  /// Equal events are paired first, and then what is left of each type.
  Alignment align_events(const Places& at) const {
    const auto before = at.before.entity->events.items();
    const auto after = at.after.entity->events.items();
    const auto type_of = [&](const ResolvedEvent* event) {
      std::string_view name = event->value->type->name;
      for (const Project* side : {diff_.before, diff_.after}) {
        if (const TypeModel* known = side->schema.find(name)) name = known->name;
      }
      return name;
    };
    const auto texts_of = [&](const Place& place) {
      return keys_of<std::string>(place.entity->events.items(), [&](const ResolvedEvent* event) {
        return std::string(type_of(event)) + value_text(*event->value, place);
      });
    };
    Alignment alignment(before.size(), after.size());
    alignment.pair_equal(views_of(texts_of(at.before)), views_of(texts_of(at.after)));
    alignment.pair_equal(keys_of<std::string_view>(before, type_of),
                         keys_of<std::string_view>(after, type_of));
    return alignment;
  }

  void compare_events(const Places& at) {
    const auto before = at.before.entity->events.items();
    const auto after = at.after.entity->events.items();
    if (before.empty() && after.empty()) return;
    const Alignment alignment = align_events(at);
    const std::vector<bool> moved = alignment.moved();
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      const ResolvedEvent& was = *before[index];
      add({.subject = Subject::event,
           .name = was.value->type->name,
           .kind = ChangeKind::removed,
           .before = value_text(*was.value, at.before, {notation_}),
           .old_line = was.where,
           .new_line = removal_of(was, *at.after.entity)},
          at);
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
      const ResolvedEvent& is = *after[index];
      const std::string_view name = is.value->type->name;
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) {
        add({.subject = Subject::event,
             .name = name,
             .kind = ChangeKind::added,
             .after = value_text(*is.value, at.after, {notation_}),
             .old_line = removal_of(is, *at.before.entity),
             .new_line = is.where},
            at);
        continue;
      }
      if (moved[index]) add(reordering(Subject::event, name, partner, index, is.where), at);
      if (const TypeModel& was = *before[partner]->value->type; was.name != name)
        add(renaming({Subject::event, name}, was, *is.value->type), at);
      compare_values(*before[partner]->value, *is.value, {Subject::event, name}, at);
    }
  }

  void compare_children(const Places& at) {
    const auto before = at.before.entity->children_in_order();
    const auto after = at.after.entity->children_in_order();
    const Alignment alignment = align_children(*at.before.entity, *at.after.entity, before, after);
    const std::vector<bool> moved = alignment.moved();
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      const ResolvedChild& was = *before[index];
      add(traced({.subject = Subject::child,
                  .name = was.name,
                  .kind = ChangeKind::removed,
                  .old_line = was.where,
                  .new_line = removal_in(at.after.entity->children, was.name)},
                 was.entity->declaration),
          at);
      if (!is_within_one_side()) removed_.push_back({Trail(at.before.below(was))});
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
      const ResolvedChild& is = *after[index];
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) {
        Delta* delta = keep(traced({.subject = Subject::child,
                                    .name = is.name,
                                    .kind = ChangeKind::added,
                                    .old_line = removal_in(at.before.entity->children, is.name),
                                    .new_line = is.where},
                                   is.entity->declaration));
        add(delta, at);
        if (is_within_one_side()) {
          delta->addition = describe(at.after.below(is), *prefab_);
        } else {
          added_.push_back({Trail(at.after.below(is)), delta});
        }
        continue;
      }
      if (const std::string_view old_name = before[partner]->name; old_name != is.name)
        add(renaming({Subject::child, is.name}, {old_name}, {is.name, is.where}), at);
      if (moved[index]) add(reordering(Subject::child, is.name, partner, index, is.where), at);
      compare_entities({at.before.below(*before[partner]), at.after.below(is)});
    }
  }

  Diff& diff_;
  Notation notation_;
  Differ& contents_;
  Judge judge_;
  Blame blame_;
  ValueDiffer values_;
  const ResolvedPrefab* prefab_ = nullptr;  // The new form of the one at hand.
  std::vector<Change> changes_;
  std::vector<Loose> removed_;  // Both are of the prefab at hand.
  std::vector<Loose> added_;
  std::unordered_map<const ResolvedEntity*, const Addition*> described_;
  std::vector<const ResolvedPrefab*> bases_;  // Of what has been described.
  std::unordered_set<std::pair<const ResolvedEntity*, const ResolvedEntity*>, PairHash>
      equal_entities_;
};

}  // namespace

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
