// The edits that add, merge and remove components and events.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/resolve/editor.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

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

bool removes_component(const EntitySyntax& body, const TypeModel& type) {
  return body.removals != nullptr &&
         std::any_of(body.removals->components.begin(), body.removals->components.end(),
                     [&](const Name& name) { return type.answers_to(name.text); });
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
  if (target.is_reapplied || (target.seen.unsure & unsure_components) != 0) return;
  Problem& problem = context_.reporter.error(
      name.where, fmt::format("cannot remove the component {}: {}", quote(type->name),
                              seen == nullptr ? "it is not inherited" : "it is listed twice"));
  note_inheritance(problem, target);
  if (const auto* gone = target.entity.components.find(type->name)) {
    problem.note((*gone)->where, "it is already removed here");
  }
}

void EntityEditor::write_component(const Target& target, const Entry& entry, const TypeModel& type,
                                   const EntitySyntax& body) {
  const ResolvedComponent* ours = target.entity.find_component(type.name);
  const ResolvedComponent* seen =
      removes_component(body, type) ? nullptr : target.seen.find_component(type.name);
  if (target.is_reapplied && seen != nullptr && !is_same_component(ours, *seen)) return;
  if (seen != nullptr && entry.value.is(NodeKind::null)) {
    context_.reporter
        .warning(entry.value.where,
                 fmt::format("null does not remove the inherited {}", quote(type.name)))
        .help(fmt::format("write 'remove: {{components: [{}]}}', or to keep it, {{}}", type.name));
  }

  ResolvedComponent component =
      ours != nullptr
          ? *ours
          : ResolvedComponent{.type = &type, .value = type.default_value, .added = entry.key.where};
  // A call would hold its arguments to the ranges of fields that they may no longer end up in.
  if (component.value->is_dynamic && type.shape.has_range) target.entity.instance_of = nullptr;
  if (seen == nullptr) component.adders = context_.arena.make(Adder{&writer_, component.adders});
  Site here = site(target).without_base("this component is not inherited");
  if (seen != nullptr || (target.seen.unsure & unsure_components) != 0) here.base = component.value;
  here.key = key_below(0, type);
  component.value = values_.merge_fields(*component.value, entry.value, here);
  component.where = entry.key.where;
  set_component(target.entity, component);
}

void EntityEditor::write_components(const Target& target, const EntitySyntax& body) {
  const TypeModel* above = nullptr;
  for (const Entry& entry : body.components) {
    const Name name = name_of(entry.key);
    const bool is_stray_field = above != nullptr && above->members.contains(name.text) &&
                                context_.project.schema.find(name.text) == nullptr;
    const TypeModel* type = is_stray_field ? nullptr : context_.find_type(name, Role::component);
    if (is_stray_field) {
      context_.reporter.error(name.where, "unknown component " + quote(name.text))
          .help(indentation_hint(name.text, above->name));
    }
    if (type == nullptr) {
      target.entity.unsure |= unsure_components;
      continue;
    }
    above = type;
    if (!repeats_name(body.components, entry, *type)) write_component(target, entry, *type, body);
  }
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
  if (kept.size() == target.entity.events.size() && !target.is_reapplied &&
      (target.seen.unsure & unsure_events) == 0) {
    note_inheritance(context_.reporter.error(
                         name.where, fmt::format("cannot remove the event {}: it is not inherited",
                                                 quote(type->name))),
                     target);
  }
  target.entity.events = kept;
}

void EntityEditor::add_event(const Target& target, const Entry& entry) {
  const TypeModel* type = context_.find_type(name_of(entry.key), Role::event);
  if (type == nullptr) {
    target.entity.unsure |= unsure_events;
    return;
  }
  Site here = site(target).without_base("an event is always new, and inherits nothing");
  here.key = key_below(0, *type);
  const Value* value = values_.merge_fields(*type->default_value, entry.value, here);
  count_in(target.entity, *value);
  target.entity.events.push_back(
      context_.arena.make(ResolvedEvent{value, entry.key.where, {}, edition_}), context_.arena);
  target.entity.instance_of = nullptr;
}

}  // namespace prefab::toolchain
