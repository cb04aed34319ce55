#include <toolchain/language/model/computation.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <prefab/schema/detail/printer.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <toolchain/syntax/limits.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::largest_whole_number;

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

double narrowed(double number) {
  return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number)
                                                               : no_number;
}

struct Interval {
  double least = -std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::max();
};

/// What a number of this type may be, within these fields.
Interval allowed_for(Kind kind, const Ranged* ranges) {
  Interval allowed;
  if (prefab::detail::is_integer(kind)) {
    prefab::detail::with_number_type(kind, [&](auto zero) {
      using Bounds = std::numeric_limits<decltype(zero)>;
      allowed = {std::max(static_cast<double>(Bounds::lowest()), -largest_whole_number),
                 std::min(static_cast<double>(Bounds::max()), largest_whole_number)};
    });
  }
  const auto real = [&](const Number& bound, FormulaOperation to_whole) {
    const double wide = std::visit([](auto one) { return static_cast<double>(one); }, bound.value);
    if (kind == Kind::f64) return wide;
    const double near = kind == Kind::f32 ? narrowed(wide) : prefab::detail::apply(to_whole, wide);
    return std::isnan(near) ? wide : near;
  };
  for (; ranges != nullptr; ranges = ranges->outer) {
    const Range& range = ranges->field->range;
    if (range.min)
      allowed.least = std::max(allowed.least, real(*range.min, FormulaOperation::ceil));
    if (range.max) allowed.most = std::min(allowed.most, real(*range.max, FormulaOperation::floor));
  }
  return allowed;
}

Value literal_of(const Value& computed, std::uint64_t bits) {
  Value literal = computed;
  literal.form = Form::literal;
  literal.bits = bits;
  literal.is_dynamic = literal.is_default = false;
  return literal;
}

std::uint64_t key_of_entity(const Place& place) {
  if (place.parent == nullptr) return 0;
  const EntitySyntax* declared = place.entity->declaration;
  const bool was_renamed = declared != nullptr && !declared->was.empty();
  return key_below(key_of_entity(*place.parent),
                   was_renamed ? declared->was.front().text : place.child->name);
}

/// Writes steps in postfix order, and takes back those that turn out to come to one number.
class ProgramWriter {
 public:
  explicit ProgramWriter(std::uint64_t positions) : positions_(positions) {}

  Program write(const Value& value, const Place& place) {
    Part whole = add(value, place);
    const bool is_too_long = visits_ > max_formula_steps;
    if (is_too_long) {
      whole.fail(value.where, fmt::format("with all that 'base' and 'with' put in, this formula "
                                          "has more steps than the limit of {}",
                                          max_formula_steps));
      steps_.clear();
    }
    return {std::move(steps_),        whole.varies,    whole.has_chance, whole.sample,
            std::move(whole.failure), whole.failed_at, is_too_long};
  }

 private:
  struct Part {
    double sample = 0;
    bool varies = false;
    bool has_chance = false;
    std::string failure{};
    Location failed_at{};

    void fail(Location where, std::string why) {
      sample = no_number;
      failure = std::move(why);
      failed_at = where;
    }
  };

  Part add(const Value& value, const Place& place) {
    if (++visits_ > max_formula_steps) return {};
    Bound bound = follow_parameters(value, place);
    const std::size_t start = steps_.size();
    Part part = bound.value->form == Form::computed ? add_computed(*bound.value, *bound.place)
                                                    : add_literal(*bound.value);
    if (bound.open == nullptr) return part;
    steps_.resize(start);
    steps_.push_back({.type = Step::Type::argument, .argument = std::move(bound)});
    part.varies = true;
    return part;
  }

  Part add_literal(const Value& literal) {
    Part part{formula_number(literal)};
    steps_.push_back({.number = part.sample});
    if (!std::isfinite(part.sample))
      part.fail(literal.where, "a formula cannot take infinity, or a whole number beyond 2^53");
    return part;
  }

  Part add_computed(const Value& value, const Place& place) {
    const Computation& computation = *value.computation;
    const Draw& draw = computation.draw;
    if (!computation.text.empty()) return {0, true, true};
    const std::uint64_t key =
        key_below(key_of_entity(place), draw.key + (draw.is_in_parameter ? 0 : positions_));
    if (computation.formula == nullptr) {
      steps_.push_back({.type = Step::Type::draw, .computed = &value, .key = key});
      return {formula_number(*draw.outcomes.front()), true, true};
    }
    const std::size_t start = steps_.size();
    Part part = add(*computation.formula, value, place);
    if (part.failure.empty()) fit(part, value);
    if (part.varies || !part.failure.empty()) {
      steps_.push_back({.type = Step::Type::fit, .computed = &value, .key = key});
    } else {
      steps_.resize(start);
      steps_.push_back({.number = part.sample});
    }
    return part;
  }

  static void fit(Part& part, const Value& computed) {
    auto [bits, error] = fit_number(part.sample, *computed.type);
    const Value result = literal_of(computed, bits);
    for (const Ranged* range = computed.computation->ranges; range != nullptr && error.empty();
         range = range->outer) {
      error = range_violation(result, *range->field);
    }
    part.sample = formula_number(result);
    if (!error.empty()) part.fail(computed.where, std::move(error));
  }

  Part add(const Expression& expression, const Value& owner, const Place& place) {
    if (expression.value != nullptr) return add(*expression.value, place);
    if (++visits_ > max_formula_steps) return {};
    if (expression.operands[0] == nullptr) {
      steps_.push_back({.number = expression.number});
      return {expression.number};
    }
    const std::size_t start = steps_.size();
    std::array<Part, 3> parts;
    for (unsigned index = 0; index < arity(expression.operation); ++index)
      parts[index] = add(*expression.operands[index], owner, place);
    return finish(expression.operation, parts, start, owner);
  }

  Part finish(FormulaOperation operation, const std::array<Part, 3>& parts, std::size_t start,
              const Value& owner) {
    const std::array numbers{parts[0].sample, parts[1].sample, parts[2].sample};
    Part result{prefab::detail::apply(operation, numbers[0], numbers[1], numbers[2])};
    for (const Part& part : parts) {
      result.varies |= part.varies;
      result.has_chance |= part.has_chance;
      if (std::isnan(result.sample) && result.failure.empty())
        result.fail(part.failed_at, part.failure);
    }
    if (std::isnan(result.sample) && result.failure.empty())
      result.fail(owner.where, why_it_fails(operation, numbers));
    if (result.varies || std::isnan(result.sample)) {
      steps_.push_back({.type = Step::Type::operation, .operation = operation});
    } else {
      steps_.resize(start);
      steps_.push_back({.number = result.sample});
    }
    return result;
  }

  std::uint64_t positions_;
  std::vector<Step> steps_;
  std::size_t visits_ = 0;
};

bool equal_expressions(const Expression* left, const Expression* right) {
  if (left == nullptr || right == nullptr) return left == right;
  if (left->value != nullptr && right->value != nullptr)
    return left->value->type == right->value->type && equal_values(*left->value, *right->value);
  return left->value == right->value && left->number == right->number &&
         left->operation == right->operation &&
         std::ranges::equal(left->operands, right->operands, equal_expressions);
}

}  // namespace

Program program_of(const Value& value, const Place& place, std::uint64_t positions) {
  return ProgramWriter(positions).write(value, place);
}

const Value& sample_of(const Value& computed, const Program& program) {
  const Computation& computation = *computed.computation;
  Value sample;
  if (computation.formula == nullptr) {
    sample = *computation.draw.outcomes.front();
    sample.where = computed.where;
    sample.overrode = computed.overrode;
    sample.working = computed.working;
  } else {
    const auto [least, most] = allowed_for(computed.type->kind, computation.ranges);
    const double number =
        program.failure.empty() ? program.sample : std::min(std::max(0.0, least), most);
    sample = literal_of(computed, fit_number(number, *computed.type).bits);
    sample.is_default = computed.is_default;
  }
  const std::lock_guard lock(computation.samples->mutex);
  const std::uint64_t which = computation.formula == nullptr ? 0 : sample.bits;
  return computation.samples->values.try_emplace({&computed, which}, sample).first->second;
}

bool equal_computations(const Computation& left, const Computation& right) {
  return equal_expressions(left.formula, right.formula) &&
         std::ranges::equal(left.draw.weights, right.draw.weights) &&
         std::ranges::equal(left.draw.outcomes, right.draw.outcomes,
                            [](const Value* a, const Value* b) { return equal_values(*a, *b); });
}

std::uint64_t key_below(std::uint64_t key, std::string_view name) {
  for (const char letter : name) key = (key ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
  return key_below(key, name.size());
}

std::uint64_t key_below(std::uint64_t key, std::uint64_t position) {
  key = (key + position + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
  return key ^ (key >> 31U);
}

double formula_number(const Value& value) {
  const TypeModel& type = *value.type;
  if (type.kind == Kind::f32 || type.kind == Kind::f64) return std::bit_cast<double>(value.bits);
  if (type.kind > Kind::f64 && type.kind != Kind::enumeration) return 0;
  const Kind stored = type.kind == Kind::enumeration ? type.item->kind : type.kind;
  const bool is_negative = prefab::detail::is_signed(stored) && value.bits >> 63U != 0;
  const std::uint64_t size = is_negative ? 0 - value.bits : value.bits;
  if (size > std::uint64_t{1} << 53U) return no_number;
  return is_negative ? -static_cast<double>(size) : static_cast<double>(size);
}

Fitted fit_number(double number, const TypeModel& type) {
  using prefab::detail::shortest;
  if (type.kind == Kind::boolean) return {number != 0 ? 1U : 0U};
  if (!prefab::detail::is_integer(type.kind)) {
    const double stored = type.kind == Kind::f32 ? narrowed(number) : number;
    if (std::isfinite(stored)) return {std::bit_cast<std::uint64_t>(stored + 0.0)};
    return {0, fmt::format("the result {} is out of range for an {}", shortest(number), type.name)};
  }
  const double whole = std::round(number);
  const auto [least, most] = allowed_for(type.kind, nullptr);
  if (whole >= least && whole <= most)
    return {static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))};
  if (std::abs(whole) > largest_whole_number && type.shape.size == 8)
    return {0, fmt::format("the result {} is beyond 2^53, so it is not exact", shortest(whole))};
  return {0, fmt::format("the result {} is out of range: {} holds {:.0f} to {:.0f}",
                         shortest(whole), type.name, least, most)};
}

std::string why_it_fails(FormulaOperation operation, const std::array<double, 3>& operands) {
  return fmt::format("this formula has no result: {}",
                     prefab::detail::explain_failure(operation, operands[0], operands[1]));
}

}  // namespace prefab::toolchain
