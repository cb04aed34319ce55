#include <toolchain/review/diff/diff.hpp>

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include <toolchain/review/diff/parameter_diff.hpp>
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
          .is_direct = true};
}

class Differ {
 public:
  Differ(Diff& diff, Notation notation)
      : diff_(diff),
        notation_(notation),
        blame_(*diff.before, *diff.after, diff.rebases),
        values_(judge_, blame_, notation) {}

  void compare(const Prefabs& before, const Prefabs& after) {
    const Alignment alignment =
        align_definitions(std::vector<const Definition*>(before.begin(), before.end()),
                          std::vector<const Definition*>(after.begin(), after.end()));
    for (std::size_t index = 0; index < before.size(); ++index) {
      const std::size_t partner = alignment.new_of[index];
      if (partner == unpaired) {
        add_prefab({.name = before[index]->name,
                    .kind = ChangeKind::removed,
                    .old_line = before[index]->where});
      } else if (before[index]->name != after[partner]->name) {
        judge_.renamed_prefabs.emplace(before[index]->name, after[partner]->name);
      }
    }
    const std::vector<Change> removals = std::exchange(diff_.changes, {});
    for (std::size_t index = 0; index < after.size(); ++index) {
      if (alignment.old_of[index] == unpaired) {
        add_prefab({.name = after[index]->name,
                    .kind = ChangeKind::added,
                    .new_line = after[index]->where});
      } else {
        compare_prefabs(*before[alignment.old_of[index]], *after[index]);
      }
    }
    std::vector<Change> others = std::exchange(diff_.changes, {});
    diff_.changes.reserve(removals.size() + others.size());
    std::merge(removals.begin(), removals.end(), std::move_iterator(others.begin()),
               std::move_iterator(others.end()), std::back_inserter(diff_.changes),
               [](const Change& a, const Change& b) { return a.prefab < b.prefab; });
  }

 private:
  /// One entity, on both sides.
  struct Places {
    const Place& before;
    const Place& after;
  };

  const Delta* keep(Delta delta) { return &diff_.deltas.emplace_back(std::move(delta)); }

  void add_prefab(Delta delta) {
    const Delta* kept = keep(std::move(delta));
    diff_.changes.push_back({kept->name, {}, kept, diff_.has_causes ? kept->cause() : Cause{}});
  }

  void add(const Delta* delta, const Places& at) {
    std::string path = delta->subject == Subject::parameter ? "" : at.after.path();
    if (delta->subject == Subject::child) path.append(path == "/" ? "" : "/").append(delta->name);
    diff_.changes.push_back({prefab_->name, std::move(path), delta,
                             blame_.edit_behind(*delta, at.before, at.after, *prefab_)});
  }

  void add(Delta delta, const Places& at) { add(keep(std::move(delta)), at); }

  /// What many entities inherit unchanged is compared once.
  void compare_values(const Value& before, const Value& after, Delta head, const Places& at) {
    const auto find_deltas = [&] {
      std::vector<const Delta*> deltas;
      for (Delta& delta :
           values_.compare({&before, &at.before}, {&after, &at.after}, std::move(head))) {
        deltas.push_back(keep(std::move(delta)));
      }
      return deltas;
    };
    if (before.is_dynamic || after.is_dynamic) {
      for (const Delta* delta : find_deltas()) add(delta, at);
      return;
    }
    const auto [known, is_new] = deltas_.try_emplace({&before, &after});
    if (is_new) known->second = find_deltas();
    for (const Delta* delta : known->second) add(delta, at);
  }

  /// The value of a whole component or event is for a person only.
  std::string outline(const Value& value, const Place& place) const {
    return notation_ == Notation::json ? "" : value_text(value, place, {.is_brief = true});
  }

  void compare_prefabs(const ResolvedPrefab& before, const ResolvedPrefab& after) {
    diff_.compared.push_back(prefab_ = &after);
    if (before.name != after.name) add_prefab(renaming({.name = after.name}, before, after));
    const Place old_root{before.root};
    const Place new_root{after.root};
    for (Delta& delta : compare_parameters(old_root, new_root, judge_, values_, notation_)) {
      add(std::move(delta), {old_root, new_root});
    }
    compare_entities({old_root, new_root});
  }

  void compare_entities(const Places& at) {
    const ResolvedEntity& before = *at.before.entity;
    const ResolvedEntity& after = *at.after.entity;
    if (equal_entities_.contains({&before, &after})) return;
    const std::size_t known_changes = diff_.changes.size();
    compare_components(at);
    compare_events(at);
    compare_children(at);
    if (diff_.changes.size() == known_changes && !after.children.empty() && !before.is_dynamic &&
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
  static Alignment align_events(const Places& at) {
    const auto before = at.before.entity->events.items();
    const auto after = at.after.entity->events.items();
    const auto type_of = [](const ResolvedEvent* event) { return event->value->type->name; };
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
      compare_values(*before[partner]->value, *is.value, {Subject::event, name}, at);
    }
  }

  void compare_children(const Places& at) {
    const auto before = at.before.entity->children_in_order();
    const auto after = at.after.entity->children_in_order();
    const auto name_of = [](const ResolvedChild* child) { return child->name; };
    Alignment alignment(before.size(), after.size());
    alignment.pair_equal(keys_of<std::string_view>(before, name_of),
                         keys_of<std::string_view>(after, name_of));
    const std::vector<bool> moved = alignment.moved();
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      const ResolvedChild& was = *before[index];
      add({.subject = Subject::child,
           .name = was.name,
           .kind = ChangeKind::removed,
           .old_line = was.where,
           .new_line = removal_in(at.after.entity->children, was.name)},
          at);
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
      const ResolvedChild& is = *after[index];
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) {
        add({.subject = Subject::child,
             .name = is.name,
             .kind = ChangeKind::added,
             .old_line = removal_in(at.before.entity->children, is.name),
             .new_line = is.where},
            at);
        continue;
      }
      if (moved[index]) add(reordering(Subject::child, is.name, partner, index, is.where), at);
      compare_entities({at.before.below(*before[partner]), at.after.below(is)});
    }
  }

  Diff& diff_;
  Notation notation_;
  Judge judge_;
  Blame blame_;
  ValueDiffer values_;
  const ResolvedPrefab* prefab_ = nullptr;  // The new form of the one at hand.
  std::unordered_map<std::pair<const Value*, const Value*>, std::vector<const Delta*>, PairHash>
      deltas_;
  std::unordered_set<std::pair<const ResolvedEntity*, const ResolvedEntity*>, PairHash>
      equal_entities_;
};

}  // namespace

Diff compare_sides(const Sides& sides, Notation notation) {
  Diff diff{&sides.before.project, &sides.after.project,
            !sides.before.bundle && !sides.after.bundle};
  Differ(diff, notation)
      .compare(listed_prefabs(sides.before, sides.after),
               listed_prefabs(sides.after, sides.before));
  return diff;
}

}  // namespace prefab::review
