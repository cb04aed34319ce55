// The edits that declare parameters, and that set them with `with`.
#include <fmt/format.h>

#include <prefab/command/detail/buffer_data.hpp>
#include <toolchain/language/resolve/editor.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

void EntityEditor::set_arguments(const Target& target, std::span<const Entry> entries) {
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
    context_.use(NameKind::parameter, name, declaration);
    const ResolvedParameter* ours = target.entity.parameters.find(declaration.name);
    if (repeats_name(entries, entry, declaration) || ours == nullptr ||
        ours->declaration != &declaration)
      continue;
    Site here = site(target).for_parameter(declaration);
    if (values_.is_unwritten(entry.value, here.scope)) continue;
    here.base = ours->value;
    if (path_.empty()) here.closed = "a 'with' on a prefab's root sets defaults, so it";
    Value* value = values_.merge_field(declaration, *declaration.default_value, entry.value, here);
    value->overrode = ours->value;
    target.entity.is_dynamic = true;
    target.entity.parameters.set(declaration.name, {&declaration, value, ours->order},
                                 context_.arena, edition_);
  }
}

void EntityEditor::declare_parameters(const Target& target) {
  for (const FieldModel* declaration : writer_.own_parameters) {
    if (target.entity.parameter_count == prefab::detail::max_parameters) {
      context_.reporter.error(
          declaration->where,
          fmt::format("the parameter {} is past the limit of {} for one prefab",
                      quote(declaration->name), prefab::detail::max_parameters));
    }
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
  if (other->declaration == parameter.declaration) return;
  const Location first = other->declaration->where;
  if (target.is_reapplied) {
    // If the writer's own name was taken too, that has been reported.
    const bool was_free =
        own_root_->parameters.find(name.text)->declaration == parameter.declaration;
    if (was_free) clash_of_bases("parameter", name, first);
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

}  // namespace prefab::toolchain
