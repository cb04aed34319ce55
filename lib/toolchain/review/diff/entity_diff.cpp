// Compares an entity's parameters, components, events and children.
#include <toolchain/review/diff/differ.hpp>

namespace prefab::review {
namespace {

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

}  // namespace

std::string Differ::outline(const Value& value, const Place& place) const {
  return notation_ == Notation::json ? "" : value_text(value, place, {.is_brief = true});
}

void Differ::compare_parameters(const Places& at) {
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

void Differ::compare_declarations(const FieldModel& was, const FieldModel& is, const Places& at) {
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

void Differ::compare_entities(const Places& at) {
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

void Differ::compare_components(const Places& at) {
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

Alignment Differ::align_events(const Places& at) const {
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

void Differ::compare_events(const Places& at) {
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

void Differ::compare_children(const Places& at) {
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

}  // namespace prefab::review
