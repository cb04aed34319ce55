#include <toolchain/language/resolve/check.hpp>

#include <fmt/format.h>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

void PrefabChecker::check(const ResolvedPrefab& prefab, Edition since) {
  prefab_ = &prefab;
  since_ = since;
  check_entity({prefab.root});
  if (prefab.is_abstract) return;
  for (const ResolvedParameter* parameter : prefab.root->parameters_in_order()) {
    if (!stays_open(*parameter->value)) warn_of_fixed(*parameter);
  }
}

void PrefabChecker::warn_of_fixed(const ResolvedParameter& parameter) {
  context_.reporter
      .warning(
          parameter.value->where,
          fmt::format("this fixes the parameter {}: a baked default cannot name an entity, so a "
                      "spawn can no longer set it",
                      quote(parameter.declaration->name)))
      .help("to say so outright, write the path in the fields that use the parameter");
}

void PrefabChecker::check_entity(const Place& place) {
  const ResolvedEntity& entity = *place.entity;
  if (!entity.is_dynamic) return;
  const Round* own = (place.parent == nullptr ? prefab_->syntax : entity.declaration)->round;
  const Temporarily in_round(context_.round, own != nullptr ? own : context_.round);
  entity.parameters.for_each(
      [&](std::string_view, const ResolvedParameter& parameter) {
        const Ranged range{parameter.declaration, nullptr};
        check_value(*parameter.value, place, &range);
      },
      since_);
  entity.components.for_each(
      [&](std::string_view, const ResolvedComponent* component) {
        if (component->value != nullptr) check_value(*component->value, place, nullptr);
      },
      since_);
  const auto events = entity.events.items();
  for (auto event = events.rbegin(); event != events.rend() && (*event)->edition >= since_;
       ++event) {
    check_value(*(*event)->value, place, nullptr);
  }
  entity.children.for_each(
      [&](std::string_view, const ResolvedChild* child) {
        if (child->entity != nullptr) check_entity(place.below(*child));
      },
      since_);
}

void PrefabChecker::check_value(const Value& value, const Place& place, const Ranged* ranges) {
  if (!value.is_dynamic) return;
  if (value.form != Form::literal) {
    // An abstract prefab's arguments are not final.
    if (prefab_->is_abstract || value.is_tainted) return;
    if (value.form == Form::computed) {
      check_formula(value, place);
    } else if (ranges != nullptr) {
      check_argument(follow(value, place), ranges, value);
    }
  } else if (value.is_path) {
    if (!value.is_tainted) check_path(value, place);
  } else {
    for_each_part(value, [&](const Value& part, const FieldModel* field) {
      const Ranged inner{field, ranges};
      check_value(part, place, field != nullptr && field->range ? &inner : ranges);
    });
  }
}

/// The ranges inside the argument's own type hold wherever it is written, so they are not repeated.
void PrefabChecker::check_argument(const Bound& argument, const Ranged* ranges, const Value& use) {
  const Value& value = *argument.value;
  if (value.is_tainted) return;
  if (const Value* source = argument.sampled; source != nullptr) {
    const Computation& computation = *source->computation;
    for (const Value* outcome : computation.draw.outcomes)
      check_argument({outcome, argument.place}, ranges, use);
    const Program program = program_of(*source, *argument.place);
    if (!program.failure.empty() && !program.has_chance) return;
  }
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    check_argument(argument.item(index), ranges, use);
  }
  if (!prefab::detail::is_number(value.type->kind)) return;
  for (; ranges != nullptr; ranges = ranges->outer) {
    const std::string violation = range_violation(value, *ranges->field);
    if (violation.empty() || !is_new(value.where, {})) continue;
    context_.reporter.error(value.where, violation)
        .note(use.where,
              fmt::format("in {} it gets there through this parameter", quote(prefab_->name)))
        .note(ranges->field->where, "the range is set here");
  }
}

/// With the arguments that it has, or their defaults. What a draw has a part in may yet turn out
/// well.
void PrefabChecker::check_formula(const Value& formula, const Place& place) {
  const Program program = program_of(formula, place);
  if (program.failure.empty() || (program.has_chance && !program.is_too_long) ||
      !is_new(program.failed_at, {}))
    return;
  Problem& problem = context_.reporter.error(program.failed_at, program.failure);
  if (program.varies) problem.help("it must hold for the parameters' defaults too");
  const Location user = place.child == nullptr ? prefab_->where : place.child->where;
  problem.note(user, fmt::format("with the arguments that it has at {} in {}", quote(place.path()),
                                 quote(prefab_->name)));
}

void PrefabChecker::check_path(const Value& path, const Place& place) {
  const ResolvedEntity* entity = place.above(path.up).entity;
  for (std::string_view rest = path.text(); !rest.empty();) {
    const std::string_view name = take_until(rest, '/');
    if (const ResolvedChild* child = entity->find_child(name)) {
      if (name != child->name) context_.warn_of_old_name({name, path.where}, child->name);
      entity = child->entity;
      continue;
    }
    if ((entity->unsure & unsure_children) != 0 || reported_.contains({path.where, {}})) return;
    const auto* marker = entity->children.find(name);
    const bool was_broken_later =
        marker != nullptr && context_.project.owner_of(path.where) != prefab_->syntax->owner;
    if (!is_new(path.where, was_broken_later ? (*marker)->where : Location{})) return;
    const std::string target = quote(*Bound{&path, &place}.target());
    if (was_broken_later) {
      context_.reporter
          .error((*marker)->where, fmt::format("in {}, {} is removed, but {} is still referred to",
                                               quote(prefab_->name), quote(name), target))
          .help("set the field that refers to it to null, or to another entity")
          .note(path.where, "the reference is written here");
      return;
    }
    Problem& problem =
        context_.unknown({name, path.where},
                         fmt::format("this path leads to {}, but {} has no such entity", target,
                                     quote(prefab_->name)),
                         [&](Suggestion& suggestion) {
                           for (const ResolvedChild* other : entity->children_in_order())
                             suggestion.offer(other->name);
                         });
    if (marker != nullptr) problem.note((*marker)->where, quote(name) + " is removed here");
    return;
  }
}

}  // namespace prefab::toolchain
