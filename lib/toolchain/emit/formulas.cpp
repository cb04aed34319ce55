#include <toolchain/emit/formulas.hpp>

#include <fmt/format.h>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/print.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::FormulaStep;

FormulaStep number_step(double number) { return {FormulaOperation::number, number}; }
FormulaStep source_step(const SourcePart& part) { return {FormulaOperation::source, 0, part}; }

}  // namespace

void FormulaRecorder::add_parameter(const FieldModel& parameter, const Encoded& default_value) {
  const auto index = static_cast<std::uint32_t>(parameters_.size());
  parameters_.emplace(&parameter, index);
  for (const OpenPart& part : default_value.open) {
    Formula formula = last_formula_of(program_of(*part.value.sampled, *part.value.place));
    formula.default_of = SourcePart{index, part.offset, part.type};
    defaults_[{index, part.offset}] = add(std::move(formula), *part.value.sampled).source;
  }
}

SourcePart FormulaRecorder::source_of(const Bound& value, std::uint64_t positions) {
  if (value.open != nullptr) return source_of_argument(value);
  return add(last_formula_of(program_of(*value.sampled, *value.place, positions)), *value.sampled);
}

SourcePart FormulaRecorder::source_of_argument(const Bound& argument) {
  const SourcePart part{parameters_.at(argument.open), encoder_.offset_in_parameter(argument),
                        &encoder_.type_of(*argument.value->type)};
  const auto drawn = defaults_.find({part.source, part.offset});
  const bool is_drawn = drawn != defaults_.end() && argument.value->type->fields.empty() &&
                        argument.value->type->kind != Kind::array;
  return is_drawn ? SourcePart{drawn->second, 0, part.type} : part;
}

/// Adds all the formulas that the last one reads.
FormulaRecorder::Formula FormulaRecorder::last_formula_of(const Program& program) {
  struct Start {
    std::size_t in_program;
    std::size_t in_steps;
  };
  std::vector<Start> stack;
  std::vector<FormulaStep> steps;
  for (std::size_t index = 0;; ++index) {
    const Step& step = program.steps[index];
    if (step.type == Step::Type::operation) {
      stack.resize(stack.size() - arity(step.operation) + 1);
      steps.push_back({step.operation});
      continue;
    }
    if (step.type != Step::Type::fit) stack.push_back({index, steps.size()});
    if (step.computed == nullptr) {
      steps.push_back(step.type == Step::Type::number
                          ? number_step(step.number)
                          : source_step(source_of_argument(step.argument)));
      continue;
    }
    const auto [first, first_step] = stack.back();
    Formula formula = step.type == Step::Type::draw ? formula_of_draw(step) : Formula{};
    formula.steps.insert(formula.steps.end(),
                         steps.begin() + static_cast<std::ptrdiff_t>(first_step), steps.end());
    formula.type = &encoder_.type_of(*step.computed->type);
    formula.text =
        registry_.text(formula_text(std::span(program.steps).subspan(first, index + 1 - first)));
    if (index + 1 == program.steps.size()) return formula;
    steps.resize(first_step);
    steps.push_back(source_step(add(std::move(formula), *step.computed)));
  }
}

FormulaRecorder::Formula FormulaRecorder::formula_of_draw(const Step& step) {
  const Draw& draw = step.computed->computation->draw;
  Formula formula{.steps = {{.operation = FormulaOperation::chance, .key = step.key}},
                  .weights = {draw.weights.begin(), draw.weights.end()}};
  if (!draw.weights.empty()) {
    Encoded choice;
    for (const Value* outcome : draw.outcomes) {
      encoder_.encode(*outcome, {}, choice);
      formula.choices.insert(formula.choices.end(), choice.bytes.begin(), choice.bytes.end());
    }
    return formula;
  }
  const bool is_whole = prefab::detail::is_integer(step.computed->type->kind);
  const double low = formula_number(*draw.outcomes[0]);
  const double width = formula_number(*draw.outcomes[1]) - low + (is_whole ? 1 : 0);
  formula.steps.insert(formula.steps.end(), {number_step(width), {FormulaOperation::multiply}});
  if (is_whole) formula.steps.push_back({FormulaOperation::floor});
  formula.steps.insert(formula.steps.end(), {number_step(low), {FormulaOperation::add}});
  return formula;
}

SourcePart FormulaRecorder::add(Formula formula, const Value& computed) {
  const Type* type = formula.type;
  std::string key =
      fmt::format("{} {} {}", type->name, formula.text.view(), formula.default_of.has_value());
  for (const FormulaStep& step : formula.steps)
    key += fmt::format(" {}.{}.{}", step.part.source, step.part.offset, step.key);
  const auto [known, is_new] = known_.try_emplace(std::move(key));
  if (is_new || formula.default_of) known->second = recording_.add_formula(std::move(formula));
  for (const Ranged* range = computed.computation->ranges; range != nullptr; range = range->outer) {
    if (prefab::detail::is_number(type->kind))
      recording_.constrain(known->second, range->field->range, range->field->name);
  }
  return {known->second, 0, type};
}

}  // namespace prefab::toolchain
