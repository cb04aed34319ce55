#include <prefab/command/detail/formula.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

bool is_operand(const Type& type) { return is_number(type.kind) || type.kind == Kind::boolean; }

Problem check_steps(const BufferData& data, const std::vector<FormulaStep>& steps) {
  std::size_t depth = 0;
  for (const FormulaStep& step : steps) {
    const auto operands = static_cast<std::size_t>(operand_count(step.operation));
    if (depth < operands) return "has a step that lacks an operand";
    depth = depth - operands + 1;
    if (depth > max_formula_depth) {
      return fmt::format("is nested past the limit of {} levels", max_formula_depth);
    }
    if (!std::isfinite(step.number)) return "has a number that is not finite";
    if (step.later_seed >= max_expanded_size) return "takes a seed that no call could have had";
    if (step.operation != FormulaOperation::source) continue;
    if (!is_operand(*step.part.type) && step.part.type->kind != Kind::enumeration) {
      return "counts with a " + step.part.type->name;
    }
    if (const Problem problem = check_source(data, step.part)) return "is wrong: " + *problem;
  }
  if (depth != 1) return "does not come to one result";
  return std::nullopt;
}

Problem check_choices(const Formula& formula) {
  const Type& type = *formula.type;
  if (formula.choices.size() != formula.weights.size() * type.size) {
    return "does not have one weight for each choice";
  }
  if (formula.weights.empty()) {
    return is_operand(type) ? Problem() : "cannot give a " + type.name;
  }
  if (type.kind == Kind::opaque || type.size == 0 ||
      has(type, has_entity | has_tag | has_shared_items)) {
    return "cannot pick a " + type.name;
  }
  double sum = 0;
  for (const double weight : formula.weights) sum += weight >= 0 ? weight : std::nan("");
  if (!(sum > 0 && std::isfinite(sum))) return "has weights that are negative, or all zero";
  return std::nullopt;
}

}  // namespace

Problem check_formula(const BufferData& data, const Formula& formula) {
  Problem problem = check_steps(data, formula.steps);
  if (!problem) problem = check_choices(formula);
  if (const std::optional<SourcePart>& part = formula.default_of;
      !problem && part &&
      (part->source >= data.parameters.size() || part->type != formula.type ||
       check_source(data, *part))) {
    problem = "is the default of no part of a parameter that has its type";
  }
  if (!problem && data.formulas.size() == max_formulas) problem = "is past the limit of 2^22";
  if (!problem) return problem;
  return fmt::format("the formula {} {}", quote(formula.text.view()), *problem);
}

double formula_operand(Kind kind, const std::byte* value) {
  if (kind == Kind::boolean) return load<std::uint8_t>(value);
  return with_number_type(kind, [&]<class T>(T) {
    const T number = load<T>(value);
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      constexpr std::int64_t largest = std::int64_t{1} << 53U;
      if (std::cmp_greater(number, largest) || std::cmp_less(number, -largest)) {
        return std::numeric_limits<double>::quiet_NaN();
      }
    }
    return static_cast<double>(number);
  });
}

std::pair<double, double> limits_within(Kind kind, const Range& range) {
  return with_number_type(kind, [&]<class T>(T) -> std::pair<double, double> {
    const std::optional<std::pair<T, T>> within = range_within<T>(range);
    if (!within) return {1, 0};
    const double most =
        std::is_integral_v<T> ? largest_whole_number : std::numeric_limits<double>::max();
    return {std::max(static_cast<double>(within->first), -most),
            std::min(static_cast<double>(within->second), most)};
  });
}

std::uint64_t seeds_taken(const std::vector<Formula>& formulas) {
  std::uint64_t count = 0;
  for (const Formula& formula : formulas) {
    for (const FormulaStep& step : formula.steps) {
      if (step.operation == FormulaOperation::chance) count = std::max(count, step.later_seed + 1);
    }
  }
  return count;
}

std::uint64_t weight_of(const Formula& formula) {
  return 256 + formula.steps.size() * 128 + formula.weights.size() * 16 + formula.choices.size();
}

}  // namespace prefab::detail
