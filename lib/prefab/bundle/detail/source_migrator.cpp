#include <prefab/bundle/detail/source_migrator.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/traits.hpp>

namespace prefab::detail {
namespace {

/// Whether a formula can carry each number of one type to the other.
bool widens(const Type& from, const Type& to) {
  if (!is_number(from.kind) || !is_number(to.kind) || from.size >= to.size) return false;
  if (!is_integer(to.kind)) return true;
  return is_integer(from.kind) && (is_signed(to.kind) || !is_signed(from.kind));
}

/// Whether a source can fill the field, if need be through formulas and an item at a time.
bool can_fill(const Type& source, const Type& field) {
  if (&source == &field || widens(source, field)) return true;
  return source.kind == Kind::array && field.kind == Kind::array && source.count <= field.count &&
         can_fill(*source.item, *field.item);
}

/// Whether each number of the `old` type gets through a source and into a field as it is. The
/// source is the wider of the two if it lies in a struct whose field was widened.
bool carries_old_values(const Type& old, const Type& source, const Type& field) {
  return widens(source, field) ||
         (widens(old, source) && (old.kind == field.kind || widens(old, field)));
}

}  // namespace

std::optional<Converter::Part> SourceMigrator::locate(const PatchedCommand& one,
                                                      const ParameterPatch& patch,
                                                      const Type& target) {
  return converter_.locate(one.value_type(), one.command.value.data(), {patch.offset, patch.part},
                           target);
}

const Type& SourceMigrator::old_type_of(std::size_t source) const {
  const Formula* formula = formula_of(data_of(old_), source);
  return formula == nullptr ? *old_.parameters()[source].type : *formula->type;
}

std::string SourceMigrator::name_of(std::size_t source) const {
  const Formula* formula = formula_of(data_of(old_), source);
  return formula == nullptr ? "the parameter " + quote(old_.parameters()[source].name.view())
                            : "the formula " + quote(formula->text.view());
}

/// Whether it is neither a parameter nor the default of one.
bool SourceMigrator::is_free_formula(std::size_t source) const {
  const Formula* formula = formula_of(data_of(old_), source);
  return formula != nullptr && !formula->default_of;
}

/// Each parameter and formula takes the type of the fields that it fills whole. Null if it fills
/// none. Where those differ it keeps its own if it can, and `source_as` serves the others.
std::vector<const Type*> SourceMigrator::types_of_fields(const NewType& new_type) {
  std::vector<const Type*> types(source_count(data_of(old_)));
  const auto follow = [&](std::size_t source, const Type* type) {
    const Type* earlier = std::exchange(types[source], type);
    if (earlier == nullptr || earlier == type) return;
    const Type* own = converter_.counterpart(old_type_of(source));
    if (is_free_formula(source)) {
      if (earlier == own) types[source] = own;
      return;
    }
    types[source] = own;
    if (own != nullptr && can_fill(*own, *earlier) && can_fill(*own, *type)) return;
    refuse(ErrorCode::stale_bundle,
           fmt::format("{} fills fields that are now {} and {}{}", name_of(source), earlier->name,
                       type->name, filled_by(source)));
  };
  if (types.empty()) return types;
  visit_commands(old_, [&](const PatchedCommand& one) {
    const Type* target = one.patches.empty() ? nullptr : new_type(one);
    for (std::size_t index = 0; target != nullptr && index < one.patches.size(); ++index) {
      const ParameterPatch& patch = one.patches[index];
      const auto field = locate(one, patch, *target);
      if (field && patch.part == &old_type_of(patch.parameter))
        follow(patch.parameter, field->type);
    }
  });
  // A parameter whose default is a formula fills its fields through that.
  for (std::size_t source = old_.parameters().size(); source < types.size(); ++source) {
    const std::optional<SourcePart>& parameter = formula_of(data_of(old_), source)->default_of;
    if (parameter && types[source] != nullptr && parameter->type == &old_type_of(parameter->source))
      follow(parameter->source, types[source]);
  }
  return types;
}

void SourceMigrator::declare_all(const NewType& new_type) {
  const BufferData& data = data_of(old_);
  for (const Type* type : types_of_fields(new_type)) {
    const std::size_t source = sources_.size();
    if (type == nullptr) type = converter_.counterpart(old_type_of(source));
    if (type == nullptr && source < data.parameters.size())
      converter_.note("dropped " + name_of(source) + ", whose type is gone", true);
    if (type == nullptr) {
      sources_.emplace_back();
      continue;
    }
    sources_.push_back(within([&] { return "in " + name_of(source) + filled_by(source); },
                              [&] { return declare(source, *type); }));
  }
  keep_ranges(data.constraints);
  for (const Formula& formula : data.formulas) keep_ranges(formula.constraints);
}

std::optional<SourcePart> SourceMigrator::declare(std::size_t source, const Type& type) {
  if (const Formula* formula = formula_of(data_of(old_), source))
    return add_formula(*formula, type);
  const ParameterInfo& old = old_.parameters()[source];
  const auto number = static_cast<std::uint32_t>(source_count(recording_.data()));
  recording_.declare(old.name.view(), type,
                     converter_.convert(*old.type, old.default_value.data(), type), old.range);
  return SourcePart{number, 0, &type};
}

std::optional<SourcePart> SourceMigrator::add_formula(const Formula& old, const Type& wanted) {
  Formula formula{.type = &wanted,
                  .text = recording_.data().registry->text(old.text.view()),
                  .steps = old.steps,
                  .weights = old.weights};
  if (old.default_of) {
    // If that part of the parameter is gone, it is a formula like any other.
    formula.default_of = convert_source(*old.default_of);
    if (formula.default_of) formula.type = formula.default_of->type;
  }
  const Kind kind = formula.type->kind;
  const bool keeps_results =
      kind == old.type->kind || (is_number(kind) && is_number(old.type->kind) &&
                                 (is_integer(old.type->kind) || !is_integer(kind)));
  if (old.weights.empty() && !keeps_results)
    refuse(ErrorCode::stale_bundle,
           fmt::format("it gives {}, where {} is now needed", old.type->name, formula.type->name));
  for (std::size_t index = 0; index < old.weights.size(); ++index) {
    const std::byte* choice =
        converter_.convert(*old.type, old.choices.data() + index * old.type->size, *formula.type);
    formula.choices.insert(formula.choices.end(), choice, choice + formula.type->size);
  }
  for (FormulaStep& step : formula.steps) {
    if (step.operation == FormulaOperation::source) step.part = convert_operand(step.part);
  }
  const Type* type = formula.type;
  return SourcePart{recording_.add_formula(std::move(formula)), 0, type};
}

/// A formula compares an enum by its numbers, so if those have changed it reads them through one
/// more, such as `($mood == 0) * 1 + ($mood == 1) * 0`.
SourcePart SourceMigrator::convert_operand(const SourcePart& old) {
  const std::optional<SourcePart> present = convert_source(old);
  const bool is_enum = old.type->kind == Kind::enumeration;
  if (!present || (is_enum && present->type != converter_.counterpart(*old.type)))
    refuse(ErrorCode::stale_bundle, "it reads a part of " + name_of(old.source) + " that is gone");
  if (!is_enum) return *present;
  const Type& real = **recording_.data().registry->find("f64");
  const auto [known, is_new] =
      retyped_.try_emplace({old.source, old.offset, old.type, &real}, present);
  if (!is_new) return *known->second;
  const std::map<double, double>& numbers = converter_.old_numbers(*old.type, *present->type);
  if (std::ranges::all_of(numbers, [](const auto& pair) { return pair.first == pair.second; }))
    return *present;
  std::vector<FormulaStep> steps{{FormulaOperation::number, 0}};
  for (const auto& [is, was] : numbers) {
    steps.insert(steps.end(), {{FormulaOperation::source, 0, *present},
                               {FormulaOperation::number, is},
                               {FormulaOperation::equal},
                               {FormulaOperation::number, was},
                               {FormulaOperation::multiply},
                               {FormulaOperation::add}});
  }
  known->second = add_adapter(old.source, real, std::move(steps));
  return *known->second;
}

/// A formula that stands between a source and what reads it, and goes by the source's text.
SourcePart SourceMigrator::add_adapter(std::size_t source, const Type& type,
                                       std::vector<FormulaStep> steps) {
  const Formula* old = formula_of(data_of(old_), source);
  const std::string text = old != nullptr
                               ? std::string(old->text.view())
                               : '$' + std::string(old_.parameters()[source].name.view());
  Formula adapter{
      .type = &type, .text = recording_.data().registry->text(text), .steps = std::move(steps)};
  converter_.spend(weight_of(adapter));
  return {recording_.add_formula(std::move(adapter)), 0, &type};
}

/// Those of fields come with the patches.
void SourceMigrator::keep_ranges(std::span<const Constraint> constraints) {
  for (const Constraint& constraint : constraints) {
    if (constraint.from_field) continue;
    if (const std::optional<SourcePart> part =
            convert_source({constraint.parameter, constraint.offset, constraint.part}))
      recording_.constrain(*part, constraint.range, constraint.owner);
  }
}

/// Names a field that the source fills, for a message.
std::string SourceMigrator::filled_by(std::size_t source) const {
  std::string text;
  visit_commands(old_, [&](const PatchedCommand& one) {
    for (const ParameterPatch& patch : one.patches) {
      std::vector<Step> trail;
      const Type& type = one.value_type();
      if (text.empty() && patch.parameter == source &&
          one.command.operation != Operation::argument &&
          find_part(type, one.command.value.data(), patch.offset, *patch.part, &trail))
        text = " (for " + type.name + trail_to_string(trail) + ')';
    }
  });
  return text;
}

/// Nothing if it has been dropped. A source holds no union, so its value is not needed.
std::optional<SourcePart> SourceMigrator::convert_source(const SourcePart& old) {
  const std::optional<SourcePart>& whole = sources_[old.source];
  const auto part = whole ? converter_.locate(old_type_of(old.source), nullptr,
                                              {old.offset, old.type}, *whole->type)
                          : std::nullopt;
  return part ? std::optional(SourcePart{whole->source, part->offset, part->type}) : std::nullopt;
}

/// A further formula, for a field whose type is no longer that of its source. Equal formulas are
/// stored once, so a shared one is added again: it draws the same. An argument is converted.
std::optional<SourcePart> SourceMigrator::source_as(const SourcePart& old,
                                                    const SourcePart& present, const Type& wanted) {
  const auto [known, is_new] = retyped_.try_emplace({old.source, old.offset, old.type, &wanted});
  if (!is_new) return known->second;
  if (is_free_formula(old.source) && old.type == &old_type_of(old.source)) {
    known->second =
        within([&] { return "in " + name_of(old.source); },
               [&] { return add_formula(*formula_of(data_of(old_), old.source), wanted); });
  } else if (carries_old_values(*old.type, *present.type, wanted)) {
    known->second = add_adapter(old.source, wanted, {{FormulaOperation::source, 0, present}});
  }
  return known->second;
}

std::vector<ParameterPatch> SourceMigrator::convert_patches(const PatchedCommand& one,
                                                            const Type& target) {
  std::vector<ParameterPatch> patches;
  for (const ParameterPatch& patch : one.patches) convert_patch(one, patch, target, patches);
  return patches;
}

void SourceMigrator::convert_patch(const PatchedCommand& one, const ParameterPatch& patch,
                                   const Type& target, std::vector<ParameterPatch>& patches) {
  const auto field = locate(one, patch, target);
  if (!field) return;
  const SourcePart old{patch.parameter, patch.from, patch.part};
  std::optional<SourcePart> source = convert_source(old);
  if (!source)
    refuse(ErrorCode::stale_bundle,
           fmt::format("a part of {} is gone, but still fills a field of {}", name_of(old.source),
                       target.name));
  if (source->type != field->type) {
    // Only a parameter can be passed on to a call.
    if (one.command.operation == Operation::argument)
      refuse(ErrorCode::stale_bundle,
             fmt::format("{} is {}, and is passed to a call that now takes {}{}",
                         name_of(old.source), source->type->name, field->type->name, only_if_flat));
    source = source_as(old, *source, *field->type);
  }
  if (source && source->type == field->type)
    return patches.push_back({field->offset, source->source, source->offset, field->type});
  if (patch.part->kind != Kind::array)
    refuse(ErrorCode::stale_bundle,
           fmt::format("a part of {} fills a field of {} that is now {}", name_of(patch.parameter),
                       target.name, field->type->name));
  converter_.spend(std::uint64_t{patch.part->count} * sizeof(PackedCommand));
  const Type* item = patch.part->item;
  for (std::uint32_t at = 0; at < patch.part->size; at += item->size)
    convert_patch(one, {patch.offset + at, patch.parameter, patch.from + at, item}, target,
                  patches);
}

}  // namespace prefab::detail
