#include <prefab/command/detail/constraints.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {

Problem check_source(const BufferData& data, const SourcePart& part) {
  if (part.source >= source_count(data))
    return fmt::format("there is no parameter {}", part.source);
  const Formula* const formula = formula_of(data, part.source);
  const Type& type = formula != nullptr ? *formula->type : *data.parameters[part.source].type;
  if (find_part(type, nullptr, part.offset, *part.type)) return std::nullopt;
  return fmt::format("{} is {}, and has no whole {} at offset {}",
                     formula != nullptr
                         ? "the formula " + quote(formula->text.view())
                         : "the parameter " + quote(data.parameters[part.source].name.view()),
                     type.name, part.type->name, part.offset);
}

Problem add_parameter(BufferData& data, std::string_view name, const Type& type,
                      const std::byte* default_value, const Range& range) {
  const auto about = [&](std::string_view problem) {
    return fmt::format("the parameter {} {}", quote(name), problem);
  };
  if (!is_identifier(name)) return about("has a name that is no identifier");
  if (!data.formulas.empty()) return about("is declared after a formula");
  if (data.parameters.size() == max_parameters) return about("is past the limit of 4096");
  if (type.kind == Kind::opaque || type.size == 0 || has(type, has_tag | has_shared_items)) {
    return about("is " + type.name + ", but must have a schema and hold no list, map or union");
  }
  if (const Result<const Type*> own = data.registry->find(type.name); !own || *own != &type) {
    return about("has a type of another registry");
  }
  const Text text = data.registry->text(name);
  for (const ParameterInfo& earlier : data.parameters) {
    if (earlier.name.begin() == text.begin()) return about("is declared twice");
  }
  bool names_entity = false;
  for_each_entity(type, default_value, [&](std::uint32_t offset) {
    names_entity = names_entity || load<Entity>(default_value + offset);
  });
  if (names_entity) return about("has a default with an entity that is not null");

  std::vector<std::byte> canonical(type.size);
  copy_canonical(type, default_value, canonical.data());
  data.parameters.push_back({{text, &type}, range, std::move(canonical)});
  const auto index = static_cast<std::uint32_t>(data.parameters.size() - 1);
  return add_constraint(data, {index, 0, &type, range, fmt::format("the parameter '{}'", name)});
}

Problem add_constraint(BufferData& data, Constraint constraint) {
  if (Problem problem =
          check_source(data, {constraint.parameter, constraint.offset, constraint.part})) {
    return problem;
  }
  const auto same = [&](const Constraint& other) {
    return other.parameter == constraint.parameter && other.offset == constraint.offset &&
           other.part == constraint.part && other.from_field == constraint.from_field &&
           other.range == constraint.range;
  };
  std::vector<Constraint>& known =
      constraint.parameter < data.parameters.size()
          ? data.constraints
          : data.formulas[constraint.parameter - data.parameters.size()].constraints;
  if (!constraint.range || std::any_of(known.begin(), known.end(), same)) return std::nullopt;
  if (known.size() == max_constraints) {
    return "its parameters pass the limit of 16384 different ranges";
  }
  known.push_back(std::move(constraint));
  return std::nullopt;
}

Problem add_patch_constraints(BufferData& data, const Type& target, const std::byte* value,
                              const ParameterPatch& patch, bool from_field) {
  if (Problem problem = check_source(data, {patch.parameter, patch.from, patch.part}))
    return problem;
  std::vector<Step> trail;
  const bool lands = target.kind == Kind::opaque
                         ? std::uint64_t{patch.offset} + patch.part->size <= target.size
                         : find_part(target, value, patch.offset, *patch.part,
                                     has(target, has_range) ? &trail : nullptr);
  if (!lands) {
    return fmt::format("{} has no whole {} in use at offset {}", target.name, patch.part->name,
                       patch.offset);
  }
  for (std::size_t step = 0; step < trail.size(); ++step) {
    const Field* field = trail[step].field;
    if (field == nullptr || !field->range) continue;
    std::string owner = target.name + trail_to_string(std::span(trail).first(step + 1));
    if (Problem problem = add_constraint(data, {patch.parameter, patch.from, patch.part,
                                                field->range, std::move(owner), from_field})) {
      return problem;
    }
  }
  return std::nullopt;
}

Problem inherit_constraints(BufferData& data, const BufferData& callee, std::uint32_t index,
                            const ParameterPatch& patch) {
  for (const Constraint& theirs : callee.constraints) {
    if (theirs.parameter != index || theirs.offset >= patch.offset + patch.part->size ||
        patch.offset >= theirs.offset + theirs.part->size) {
      continue;
    }
    // Both are whole parts of one value, so one lies inside the other.
    const bool inside_patch = theirs.part->size < patch.part->size;
    Constraint ours = theirs;
    ours.parameter = patch.parameter;
    ours.offset = patch.from + (inside_patch ? theirs.offset - patch.offset : 0);
    ours.part = inside_patch ? theirs.part : patch.part;
    if (Problem problem = add_constraint(data, std::move(ours))) return problem;
  }
  return std::nullopt;
}

Problem check_argument(const BufferData& data, std::uint32_t index, const Items& values) {
  const ParameterInfo& parameter = data.parameters[index];
  if (values.count == 0) return std::nullopt;
  if (const Problem problem = check_values(*parameter.type, values)) {
    return fmt::format("${}{}", parameter.name.view(), *problem);
  }
  for (const Constraint& constraint : data.constraints) {
    if (constraint.parameter != index) continue;
    const Items parts{values.first + constraint.offset, values.count, values.stride};
    if (const Problem problem = check_range(*constraint.part, parts, constraint.range)) {
      std::vector<Step> trail;
      find_part(*parameter.type, nullptr, constraint.offset, *constraint.part, &trail);
      return fmt::format("${}{}{} for {}", parameter.name.view(), trail_to_string(trail), *problem,
                         constraint.owner);
    }
  }
  return std::nullopt;
}

Problem check_defaults(const BufferData& data) {
  for (std::uint32_t index = 0; index < data.parameters.size(); ++index) {
    const Items value{data.parameters[index].default_value.data(), 1, 0};
    if (const Problem problem = check_argument(data, index, value)) return "by default " + *problem;
  }
  return check_picks(data);
}

Problem check_picks(const BufferData& data) {
  for (const Formula& formula : data.formulas) {
    if (formula.weights.empty()) continue;
    const Items choices{formula.choices.data(), formula.weights.size(), formula.type->size};
    Problem problem = check_values(*formula.type, choices);
    for (const Constraint& constraint : formula.constraints) {
      if (problem) break;
      const Items parts{choices.first + constraint.offset, choices.count, choices.stride};
      problem = check_range(*constraint.part, parts, constraint.range);
      if (problem) *problem += " for " + constraint.owner;
    }
    if (problem) return fmt::format("a choice of {}{}", quote(formula.text.view()), *problem);
  }
  return std::nullopt;
}

}  // namespace prefab::detail
