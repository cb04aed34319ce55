#include <prefab/compiler/detail/resolve/editor.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <prefab/compiler/detail/text.hpp>

namespace prefab::compiler::detail {
namespace {

bool is_name_of(std::string_view name, const Definition& definition) {
  return name == definition.name || std::any_of(definition.was.begin(), definition.was.end(),
                                                [&](const Name& old) { return old.text == name; });
}

/// Whether `ours` descends from the component that a writer saw, with no removal in between.
bool is_same_component(const ResolvedComponent* ours, const ResolvedComponent& seen) {
  for (const Adder* mine = ours == nullptr ? nullptr : ours->adders; mine != nullptr;
       mine = mine->earlier) {
    for (const Adder* theirs = seen.adders; theirs != nullptr; theirs = theirs->earlier) {
      if (mine->prefab == theirs->prefab) return true;
    }
  }
  return false;
}

bool removes_component(const Node& body, const TypeModel& type) {
  const Node* remove = body.find("remove");
  const Node* names = remove == nullptr ? nullptr : remove->find("components");
  if (names == nullptr) return false;
  const std::span<const Node> items = names->one_or_more();
  return std::any_of(items.begin(), items.end(),
                     [&](const Node& name) { return is_name_of(name.text(), type); });
}

void count_in(ResolvedEntity& entity, const Value& value) {
  entity.totals.values += value.weight;
  entity.totals.bytes += value.type->shape.size;
  entity.is_dynamic |= value.is_dynamic;
}

void count_out(ResolvedEntity& entity, const Value& value) {
  entity.totals.values -= value.weight;
  entity.totals.bytes -= value.type->shape.size;
}

}  // namespace

EntityEditor::EntityEditor(Context& context, ValueReader& values, Lineages& lineages,
                           const ResolvedPrefab& writer, Location combined_at)
    : context_(context),
      values_(values),
      lineages_(lineages),
      writer_(writer),
      combined_at_(combined_at),
      edition_(context.new_edition()) {}

const ResolvedEntity* EntityEditor::edit_root(ResolvedEntity root) {
  const Node& body = *writer_.body;
  const Node* extends = body.find("extends");
  const Target target{root, *writer_.inherited, extends == nullptr ? Location{} : extends->where,
                      static_cast<bool>(combined_at_)};
  own_root_ = target.is_replay ? writer_.root : &root;
  root.unsure |= own_root_->unsure;
  check_keys(root, body,
             {"extends", "with", "remove", "components", "override", "children", "events", "params",
              "abstract", "was", "doc"},
             "a prefab");
  section(target, body.find("params"), "'params'", unsure_parameters);
  declare_parameters(target);
  edit(target, body);
  apply_overrides(target, body.find("override"));
  add_own(target, body);
  return context_.arena.make(root);
}

Site EntityEditor::site(const Target& target) const {
  return {.root = own_root_, .path = path_, .is_replay = target.is_replay};
}

void EntityEditor::check_keys(ResolvedEntity& entity, const Node& body,
                              std::initializer_list<std::string_view> keys, std::string_view what) {
  if (context_.check_keys(body, keys, what)) return;
  if (!body.is(NodeKind::map)) entity.unsure = unsure_of_all;
  for (const Entry& entry : body.entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key.text()) != keys.end()) continue;
    const std::string_view meant = Suggestion(entry.key.text()).offer_all(keys).closest();
    entity.unsure |= meant == "components" ? unsure_components
                     : meant == "children" ? unsure_children
                     : meant == "events"   ? unsure_events
                                           : unsure_of_all;
  }
}

std::span<const Entry> EntityEditor::section(const Target& target, const Node* node,
                                             std::string_view key, Unsure part) {
  if (node != nullptr && !node->is(NodeKind::map) && node->size != 0 && !node->is_nothing()) {
    target.entity.unsure |= part;
  }
  return context_.section(node, key);
}

void EntityEditor::edit(const Target& target, const Node& body) {
  if (combined_at_) lineages_.count_replay();
  set_arguments(target, body.find("with"));
  if (const Node* remove = body.find("remove")) {
    target.entity.instance_of = nullptr;
    context_.check_keys(*remove, {"components", "events", "children"}, "'remove'");
    for (const Name& name : context_.names(remove->find("components"), "a component's name")) {
      remove_component(target, name);
    }
    for (const Name& name : context_.names(remove->find("events"), "an event's name")) {
      remove_events(target, name);
    }
    for (const Name& path : context_.names(remove->find("children"), "a child's path")) {
      edit_descendant(target, relative_path(path.text), {path, nullptr});
    }
  }
  const auto components =
      section(target, body.find("components"), "'components'", unsure_components);
  for (const Entry& entry : components) {
    const TypeModel* type = context_.find_type(name_of(entry.key), Role::component);
    if (type == nullptr) {
      target.entity.unsure |= unsure_components;
    } else if (!repeats_name(components, entry, *type)) {
      write_component(target, entry, *type, body);
    }
  }
}

void EntityEditor::add_own(const Target& target, const Node& body) {
  for (const Entry& entry : section(target, body.find("children"), "'children'", unsure_children)) {
    declare_child(target, entry);
  }
  const Node* events = body.find("events");
  if (events == nullptr || events->is_nothing()) return;
  if (!events->is(NodeKind::list) && !(events->is(NodeKind::map) && events->size == 0)) {
    target.entity.unsure |= unsure_events;
    context_.mismatch(*events, "a list for 'events'",
                      "start each with a dash, as in '- Name: {...}'");
  }
  for (const Node& item : events->items()) add_event(target, item);
}

bool EntityEditor::repeats_name(std::span<const Entry> entries, const Entry& entry,
                                const Definition& named) {
  if (named.was.empty()) return false;
  for (const Entry* earlier = entries.data(); earlier != &entry; ++earlier) {
    if (!is_name_of(earlier->key.text(), named)) continue;
    context_.reporter
        .error(entry.key.where,
               fmt::format("duplicate key: {} and {} are the same, so it is written twice",
                           quote(earlier->key.text()), quote(entry.key.text())))
        .note(earlier->key.where, "the first is here");
    return true;
  }
  return false;
}

void EntityEditor::clash_of_bases(std::string_view what, const Name& second, Location first) {
  context_.reporter
      .error(combined_at_,
             fmt::format("two bases each declare the {} {}", what, quote(second.text)))
      .help("rename one, or declare it in a base that both extend")
      .note(first, "one is declared here")
      .note(second.where, fmt::format("and the other here, in {}", quote(writer_.name)));
}

void EntityEditor::note_inheritance(Problem& problem, const Target& target) {
  if (target.extends) {
    problem.note(target.extends, "this is what it inherits from");
  } else if (problem.advice.empty()) {
    problem.help("it has no 'extends', so it inherits nothing");
  }
}

void EntityEditor::set_arguments(const Target& target, const Node* with) {
  const std::span<const Entry> entries = context_.section(with, "'with'");
  for (const Entry& entry : entries) {
    const Name name = name_of(entry.key);
    const ResolvedParameter* seen = target.seen.parameters.find(name.text);
    if (seen == nullptr) {
      if ((target.seen.unsure & unsure_parameters) != 0) continue;
      const auto offer = [&](Suggestion& suggestion) {
        for (const auto* other : target.seen.parameters_in_order())
          suggestion.offer(other->declaration->name);
      };
      note_inheritance(
          context_.unknown(
              name,
              fmt::format("'with' sets {}, but no such parameter is inherited", quote(name.text)),
              offer),
          target);
      continue;
    }
    const FieldModel& declaration = *seen->declaration;
    context_.check_renamed(name, declaration);
    const ResolvedParameter* ours = target.entity.parameters.find(declaration.name);
    if (repeats_name(entries, entry, declaration) || ours == nullptr ||
        ours->declaration != &declaration)
      continue;
    Site place = site(target);
    if (path_.empty()) place.closed = "a 'with' on a prefab's root sets defaults, so it";
    Value* value = values_.merge_field(declaration, *declaration.default_value, entry.value, place);
    value->overrode = ours->value;
    target.entity.is_dynamic = true;
    target.entity.parameters.set(declaration.name, {&declaration, value, ours->order},
                                 context_.arena, edition_);
  }
}

void EntityEditor::declare_parameters(const Target& target) {
  for (const FieldModel* declaration : writer_.own_parameters) {
    const ResolvedParameter parameter{declaration, declaration->default_value,
                                      target.entity.parameter_count++};
    declare_parameter_name(target, {declaration->name, declaration->where}, parameter);
    for (const Name& old : declaration->was) declare_parameter_name(target, old, parameter);
  }
}

void EntityEditor::declare_parameter_name(const Target& target, const Name& name,
                                          const ResolvedParameter& parameter) {
  const ResolvedParameter* other = target.entity.parameters.find(name.text);
  if (other == nullptr)
    return target.entity.parameters.set(name.text, parameter, context_.arena, edition_);
  const Location first = other->declaration->where;
  if (target.is_replay) {
    // If the writer's own name was taken too, that has been reported.
    const bool was_free =
        own_root_->parameters.find(name.text)->declaration == parameter.declaration;
    if (was_free && other->declaration != parameter.declaration)
      clash_of_bases("parameter", name, first);
  } else if (target.seen.parameters.find(name.text) == nullptr) {
    context_.defined_twice(name, first, "parameter");
  } else {
    Problem& problem = context_.reporter.error(
        name.where, fmt::format("the parameter {} is inherited, so it cannot be declared again",
                                quote(name.text)));
    note_inheritance(problem.help("to give it a new default, use 'with'"), target);
    problem.note(first, "it is declared here");
  }
}

void EntityEditor::set_component(ResolvedEntity& entity, ResolvedComponent component) {
  if (const auto* old = entity.components.find(component.type->name)) {
    component.overrode = *old;
    if ((*old)->value != nullptr) count_out(entity, *(*old)->value);
  }
  if (component.value != nullptr) count_in(entity, *component.value);
  component.writer = &writer_;
  entity.components.set(component.type->name, context_.arena.make(component), context_.arena,
                        edition_);
}

void EntityEditor::remove_component(const Target& target, const Name& name) {
  const TypeModel* type = context_.find_type(name, Role::component);
  if (type == nullptr) return;
  const ResolvedComponent* seen = target.seen.find_component(type->name);
  if (seen != nullptr && is_same_component(target.entity.find_component(type->name), *seen)) {
    return set_component(target.entity, {.type = type, .where = name.where, .added = seen->added});
  }
  if (target.is_replay || (target.seen.unsure & unsure_components) != 0) return;
  Problem& problem = context_.reporter.error(
      name.where, fmt::format("cannot remove the component {}: {}", quote(type->name),
                              seen == nullptr ? "it is not inherited" : "it is listed twice"));
  note_inheritance(problem, target);
  if (const auto* gone = target.entity.components.find(type->name)) {
    problem.note((*gone)->where, "it is already removed here");
  }
}

void EntityEditor::write_component(const Target& target, const Entry& entry, const TypeModel& type,
                                   const Node& body) {
  const ResolvedComponent* ours = target.entity.find_component(type.name);
  const ResolvedComponent* seen =
      removes_component(body, type) ? nullptr : target.seen.find_component(type.name);
  if (target.is_replay && seen != nullptr && !is_same_component(ours, *seen)) return;

  ResolvedComponent component =
      ours != nullptr
          ? *ours
          : ResolvedComponent{.type = &type, .value = type.default_value, .added = entry.key.where};
  // A call would hold its arguments to the ranges of fields that they may no longer end up in.
  if (component.value->is_dynamic && type.shape.has_range) target.entity.instance_of = nullptr;
  if (seen == nullptr) component.adders = context_.arena.make(Adder{&writer_, component.adders});
  component.value = values_.merge_fields(*component.value, entry.value, site(target));
  component.where = entry.key.where;
  set_component(target.entity, component);
}

void EntityEditor::remove_events(const Target& target, const Name& name) {
  const TypeModel* type = context_.find_type(name, Role::event);
  if (type == nullptr) return;
  SharedList<ResolvedEvent> kept;
  for (const ResolvedEvent* event : target.entity.events) {
    if (event->value->type != type) {
      kept.push_back(event, context_.arena);
      continue;
    }
    count_out(target.entity, *event->value);
    target.entity.removed_events.push_back(
        context_.arena.make(ResolvedEvent{event->value, event->where, name.where}), context_.arena);
  }
  if (kept.size() == target.entity.events.size() && !target.is_replay &&
      (target.seen.unsure & unsure_events) == 0) {
    note_inheritance(context_.reporter.error(
                         name.where, fmt::format("cannot remove the event {}: it is not inherited",
                                                 quote(type->name))),
                     target);
  }
  target.entity.events = kept;
}

void EntityEditor::add_event(const Target& target, const Node& item) {
  const bool has_fields = item.is(NodeKind::map) && item.size == 1;
  const Entry entry = has_fields ? item.entries().front() : Entry{item, {}};
  const TypeModel* type = nullptr;
  if (entry.key.is(NodeKind::scalar)) {
    type = context_.find_type(name_of(entry.key), Role::event);
  } else if (item.is(NodeKind::map)) {
    context_.reporter
        .error(item.where,
               fmt::format("an item of 'events' is exactly one event, but this has {} keys",
                           item.size))
        .help("start each event with its own dash, and indent its fields under its name");
  } else {
    context_.mismatch(item, "an event, as in '- Name: {...}'");
  }
  if (type == nullptr) {
    target.entity.unsure |= unsure_events;
    return;
  }
  const Value* value = values_.merge_fields(*type->default_value, entry.value, site(target));
  count_in(target.entity, *value);
  target.entity.events.push_back(
      context_.arena.make(ResolvedEvent{value, entry.key.where, {}, edition_}), context_.arena);
  target.entity.instance_of = nullptr;
}

}  // namespace prefab::compiler::detail
