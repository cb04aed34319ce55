#include <prefab/command/detail/formula_program.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {
namespace {

/// SplitMix64: the seed counts along a sequence that starts at the key.
constexpr std::uint64_t seed_stride = 0x9E37'79B9'7F4A'7C15;

PREFAB_INLINE double draw_with(std::uint64_t key, std::uint64_t seed) {
  std::uint64_t bits = key + seed * seed_stride;
  bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EB;
  return static_cast<double>(static_cast<std::int64_t>((bits ^ (bits >> 31U)) >> 11U)) * 0x1p-53;
}

/// `std::round` and `std::floor` are calls, unless the target is known to have SSE4.
PREFAB_INLINE std::int64_t rounded(double number) {
  return static_cast<std::int64_t>(number + std::copysign(0.49999999999999994, number));
}
PREFAB_INLINE double floored(double number) {
  if (!(std::abs(number) < largest_whole_number)) return number;
  const auto cut = static_cast<double>(static_cast<std::int64_t>(number));
  return cut > number ? cut - 1 : cut;
}

/// Stores numbers as a `T` until one is outside the limits, and gives how many it stored.
template <class T>
std::size_t store_while_within(std::span<const double> numbers, double low, double high,
                               std::byte* result, std::size_t stride) {
  for (std::size_t index = 0; index < numbers.size(); ++index, result += stride) {
    double number = numbers[index];
    if constexpr (!std::is_integral_v<T>) number = static_cast<T>(number);
    if (!(number >= low && number <= high)) return index;
    if constexpr (std::is_integral_v<T>) {
      store(result, rounded(number));
    } else {
      store(result, static_cast<T>(number));
    }
  }
  return numbers.size();
}

std::size_t choice_of(const std::vector<double>& thresholds, double number) {
  const double share = number * thresholds.back();
  if (thresholds.size() > 8) {
    return std::upper_bound(thresholds.begin(), thresholds.end() - 1, share) - thresholds.begin();
  }
  // Which it is cannot be foreseen, so counting is faster than any branch.
  std::size_t choice = 0;
  for (std::size_t index = 0; index + 1 < thresholds.size(); ++index) {
    choice += thresholds[index] <= share ? 1 : 0;
  }
  return choice;
}

Problem check_result(const Formula& formula, const std::byte* result) {
  for (const Constraint& constraint : formula.constraints) {
    const Items part{result + constraint.offset, 1, 0};
    if (const Problem problem = check_range(*constraint.part, part, constraint.range)) {
      return fmt::format("its result{} for {}", *problem, constraint.owner);
    }
  }
  return std::nullopt;
}

/// One formula for one instance, step by step and with every check.
Problem work_out_slowly(const BufferData& data, const Formula& formula,
                        const BoundArgument* sources, std::size_t instance, std::uint64_t seed,
                        std::byte* result) {
  struct Operand {
    double number = 0;
    const char* failure = nullptr;
  };
  std::array<Operand, max_formula_depth + 2> stack;
  Operand* top = stack.data();
  for (const FormulaStep& step : formula.steps) {
    top -= operand_count(step.operation);
    Operand outcome{step.number};
    if (step.operation == FormulaOperation::source) {
      const auto [first, stride] = sources[step.part.source];
      const std::byte* const value = first == nullptr
                                         ? data.parameters[step.part.source].default_value.data()
                                         : first + instance * stride;
      outcome.number = formula_operand(operand_kind(*step.part.type), value + step.part.offset);
      outcome.failure = "an argument is not finite, or is an integer beyond 2^53";
    } else if (step.operation == FormulaOperation::chance) {
      outcome.number = draw(step, seed);
    } else if (step.operation != FormulaOperation::number) {
      std::fill(top + operand_count(step.operation), top + 3, Operand{});
      const Operand* const failed =
          std::find_if(top, top + 3, [](Operand one) { return !std::isfinite(one.number); });
      outcome = {apply(step.operation, top[0].number, top[1].number, top[2].number),
                 failed != top + 3 ? failed->failure
                                   : explain_failure(step.operation, top[0].number, top[1].number)};
    }
    *top++ = outcome;
  }

  const double number = stack[0].number;
  if (!std::isfinite(number)) return stack[0].failure;
  const Kind kind = formula.type->kind;
  const double fitted = is_integer(kind)    ? std::round(number)
                        : kind == Kind::f32 ? static_cast<float>(number)
                                            : number;
  if (const auto [low, high] = limits_within(kind, {}); fitted < low || fitted > high) {
    return fmt::format("its result is {}, which {}", number,
                       is_integer(kind) && std::abs(fitted) > largest_whole_number
                           ? "is beyond 2^53"
                           : "does not fit " + formula.type->name);
  }
  with_number_type(kind, [&]<class T>(T) { store(result, static_cast<T>(fitted)); });
  return check_result(formula, result);
}

}  // namespace

std::uint64_t FormulaProgram::full_key(const FormulaStep& step) {
  return step.key + step.later_seed * seed_stride;
}

double draw(const FormulaStep& step, std::uint64_t seed) {
  return draw_with(step.key, seed + step.later_seed);
}

/// Runs one formula's instructions, which leave its number in register 0, and gives the next's.
template <std::size_t Width, class Sources>
PREFAB_INLINE const FormulaProgram::Instruction* FormulaProgram::execute(const Instruction* next,
                                                                         double (*registers)[Width],
                                                                         std::size_t count,
                                                                         const Sources& sources) {
  for (;;) {
    const Instruction& own = *next++;
    const double* const a = registers[own.from];
    const double* const b = registers[own.from + 1];
    const auto each = [&](const auto& value) PREFAB_INLINE_LAMBDA {
      double* const to = registers[own.to];
      const double before = own.before;
      const double factor = own.factor;
      const double after = own.after;
      for (std::size_t at = 0; at < (Width == 1 ? 1 : count); ++at) {
        to[at] = (value(at) + before) * factor + after;
      }
    };
    const auto read = [&](const auto& number_at) PREFAB_INLINE_LAMBDA {
      const BoundArgument source = sources.find(own);
      if (source.first == nullptr) return each([&](std::size_t) { return own.number; });
      each([&](std::size_t at) { return number_at(source.first + at * source.stride); });
    };
    switch (own.code) {
      case Code::number: each([&](std::size_t) { return own.number; }); break;
      case Code::source_f32:
        read([](const std::byte* at) -> double { return load<float>(at); });
        break;
      case Code::source_i32:
        read([](const std::byte* at) -> double { return load<std::int32_t>(at); });
        break;
      case Code::source:
        read([&](const std::byte* at) { return formula_operand(own.kind, at); });
        break;
      case Code::chance:
        each([&](std::size_t at) { return draw_with(own.bits, sources.seed(at)); });
        break;
      case Code::whole_chance:
        each([&](std::size_t at) {
          const double scaled = draw_with(own.bits, sources.seed(at)) * own.number;
          return static_cast<double>(static_cast<std::int64_t>(scaled));
        });
        break;
      case Code::copy: each([&](std::size_t at) { return a[at]; }); break;
      case Code::add: each([&](std::size_t at) { return a[at] + b[at]; }); break;
      case Code::subtract: each([&](std::size_t at) { return a[at] - b[at]; }); break;
      case Code::multiply: each([&](std::size_t at) { return a[at] * b[at]; }); break;
      // The last term keeps a divisor that has failed from turning the quotient into zero.
      case Code::divide: each([&](std::size_t at) { return a[at] / b[at] + b[at] * 0; }); break;
      case Code::floor: each([&](std::size_t at) { return floored(a[at]); }); break;
      case Code::apply:
        each([&](std::size_t at) {
          const int operands = operand_count(own.operation);
          return apply(own.operation, a[at], operands > 1 ? b[at] : 0,
                       operands > 2 ? registers[own.from + 2][at] : 0);
        });
    }
    if (own.ends_formula) return next;
  }
}

PREFAB_INLINE bool FormulaProgram::finish(const Compiled& compiled, double number,
                                          std::byte* result) {
  const auto is_within = [&](double value) {
    return value >= compiled.low && value <= compiled.high;
  };
  if (compiled.ending == Ending::f32) {
    // As a whole word, which is how it is about to be read.
    store(result, std::uint64_t{std::bit_cast<std::uint32_t>(static_cast<float>(number))});
    return is_within(static_cast<float>(number));
  }
  if (compiled.ending == Ending::integer) {
    // The limits are whole, so a number within them stays so. One just outside is left to the
    // steps.
    if (!is_within(number)) return false;
    store(result, rounded(number));
    return true;
  }
  if (compiled.ending == Ending::f64) {
    store(result, number);
    return is_within(number);
  }
  if (!std::isfinite(number)) return false;
  if (compiled.ending == Ending::boolean) {
    store(result, std::uint64_t{number != 0 ? 1U : 0U});
  } else {
    const std::size_t size = compiled.formula->type->size;
    const std::size_t choice = choice_of(compiled.thresholds, number);
    copy_fresh_bytes(result, compiled.formula->choices.data() + choice * size, size);
  }
  return true;
}

bool FormulaProgram::run_on_row(std::byte* row, std::uint64_t given, std::uint64_t seed) const {
  struct InRow {
    BoundArgument find(const Instruction& own) const {
      return {(given & own.bits) == 0 ? nullptr : row + own.row_offset, 0};
    }
    std::uint64_t seed(std::size_t /*instance*/) const { return own_seed; }

    const std::byte* row;
    std::uint64_t given;
    std::uint64_t own_seed;
  };
  double registers[max_formula_depth + 1][1];
  const Instruction* next = instructions_.data();
  for (const Compiled& compiled : formulas_) {
    std::byte* const result = row + results_in_row_ + compiled.result_offset;
    if ((given & compiled.default_bit) != 0) [[unlikely]] {
      copy_fresh_bytes(result, row + compiled.default_row_offset, compiled.formula->type->size);
      if (check_result(*compiled.formula, result)) return false;
      next += compiled.instruction_count;
      continue;
    }
    next = execute<1>(next, registers, 1, InRow{row, given, seed});
    if (!finish(compiled, registers[0][0], result)) return false;
  }
  return true;
}

Result<> FormulaProgram::run(const BufferData& data, BoundArgument* sources, std::size_t count,
                             Seeds seeds, std::byte* results, std::size_t stride) const {
  struct FromInstance {
    BoundArgument find(const Instruction& own) const {
      const auto [values, step] = sources[own.source];
      return {values == nullptr ? nullptr : values + first * step + own.offset, step};
    }
    std::uint64_t seed(std::size_t instance) const { return seeds[first + instance]; }

    const BoundArgument* sources;
    Seeds seeds;
    std::size_t first;
  };
  for (std::size_t index = 0; index < formulas_.size() && count != 0; ++index) {
    sources[data.parameters.size() + index] = {results + result_offset(index), stride};
  }
  constexpr std::size_t width = 32;
  double registers[max_formula_depth + 1][width];
  for (std::size_t first = 0; first < count; first += width) {
    const std::size_t some = std::min(width, count - first);
    const Instruction* next = instructions_.data();
    for (const Compiled& compiled : formulas_) {
      const Formula& formula = *compiled.formula;
      const BoundArgument argument =
          formula.default_of ? sources[formula.default_of->source] : BoundArgument{};
      if (argument.first == nullptr) {
        execute<width>(next, registers, some, FromInstance{sources, seeds, first});
      }
      next += compiled.instruction_count;

      std::byte* result = results + first * stride + compiled.result_offset;
      std::size_t stored = 0;
      if (argument.first == nullptr && compiled.ending <= Ending::integer) {
        const auto store_some = compiled.ending == Ending::f32 ? store_while_within<float>
                                                               : store_while_within<std::int64_t>;
        stored = store_some({registers[0], some}, compiled.low, compiled.high, result, stride);
        result += stored * stride;
      }
      for (std::size_t instance = first + stored; instance < first + some;
           ++instance, result += stride) {
        if (argument.first == nullptr && finish(compiled, registers[0][instance - first], result))
            [[likely]] {
          continue;
        }
        if (argument.first != nullptr) {
          copy_bytes(result,
                     argument.first + instance * argument.stride + formula.default_of->offset,
                     formula.type->size);
        }
        const Problem problem =
            argument.first != nullptr
                ? check_result(formula, result)
                : work_out_slowly(data, formula, sources, instance, seeds[instance], result);
        if (!problem) continue;
        return Error{
            ErrorCode::invalid_argument,
            fmt::format("{} fails{}: {}",
                        argument.first == nullptr
                            ? "the formula " + quote(formula.text.view())
                            : "the argument " +
                                  quote(data.parameters[formula.default_of->source].name.view()),
                        count == 1 ? "" : fmt::format(" for instance {}", instance), *problem)};
      }
    }
  }
  return {};
}

}  // namespace prefab::detail
