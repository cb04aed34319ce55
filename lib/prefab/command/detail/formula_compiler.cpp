// Turns the steps of formulas into the instructions of a `FormulaProgram`.
#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/formula_program.hpp>

namespace prefab::detail {

class FormulaProgram::Compiler {
 public:
  Compiler(const BufferData& data, FormulaProgram& program) : data_(data), program_(program) {}

  void add(const Formula& formula) {
    const std::size_t first = program_.instructions_.size();
    stack_.clear();
    for (const FormulaStep& step : formula.steps) add(step);
    load_constants(0);
    program_.instructions_.back().ends_formula = true;

    const Kind kind = formula.type->kind;
    Compiled& compiled = program_.formulas_.emplace_back(Compiled{
        .formula = &formula,
        .ending = !formula.weights.empty() ? Ending::choice
                  : kind == Kind::boolean  ? Ending::boolean
                  : kind == Kind::f32      ? Ending::f32
                  : kind == Kind::f64      ? Ending::f64
                                           : Ending::integer,
        .instruction_count = static_cast<std::uint32_t>(program_.instructions_.size() - first),
        .result_offset = program_.results_size_});
    program_.results_size_ += align_up(formula.type->size, 8);
    if (formula.default_of) {
      const ParameterTable::Entry& entry = data_.parameter_table[formula.default_of->source];
      compiled.default_bit = entry.bit;
      compiled.default_row_offset = entry.row_offset + formula.default_of->offset;
    }
    if (is_number(kind)) find_limits(formula, compiled);
    double sum = 0;
    for (const double weight : formula.weights) compiled.thresholds.push_back(sum += weight);
    while (!formula.weights.empty() && formula.weights[compiled.thresholds.size() - 1] == 0) {
      compiled.thresholds.pop_back();
    }
  }

 private:
  /// How much of the last instruction's `(x + before) * factor + after` is taken.
  enum class Tail : std::uint8_t { free, before, factor, after };

  static void find_limits(const Formula& formula, Compiled& compiled) {
    std::tie(compiled.low, compiled.high) = limits_within(formula.type->kind, {});
    for (const Constraint& constraint : formula.constraints) {
      const auto [low, high] = limits_within(formula.type->kind, constraint.range);
      compiled.low = std::max(compiled.low, low);
      compiled.high = std::min(compiled.high, high);
    }
  }

  void add(const FormulaStep& step) {
    using enum FormulaOperation;
    const std::size_t first = stack_.size() - operand_count(step.operation);
    if (step.operation == number) return stack_.emplace_back(step.number), void();
    if (step.operation == source) {
      add_source(step.part, emit(Code::source, first));
    } else if (step.operation == chance) {
      emit(Code::chance, first).bits = full_key(step);
    } else if (!join_floor(step.operation) && !join_tail(step.operation, first)) {
      load_constants(first);
      const Code code = step.operation == add        ? Code::add
                        : step.operation == subtract ? Code::subtract
                        : step.operation == multiply ? Code::multiply
                        : step.operation == divide   ? Code::divide
                        : step.operation == floor    ? Code::floor
                                                     : Code::apply;
      emit(code, first).operation = step.operation;
    }
    stack_.resize(first);
    stack_.emplace_back();
  }

  void add_source(const SourcePart& part, Instruction& instruction) const {
    instruction.kind = operand_kind(*part.type);
    if (instruction.kind == Kind::f32) instruction.code = Code::source_f32;
    if (instruction.kind == Kind::i32) instruction.code = Code::source_i32;
    instruction.source = part.source;
    instruction.offset = part.offset;
    if (part.source < data_.parameters.size()) {
      const ParameterTable::Entry& entry = data_.parameter_table[part.source];
      instruction.bits = entry.bit;
      instruction.row_offset = entry.row_offset + part.offset;
      instruction.number = formula_operand(
          instruction.kind, data_.parameters[part.source].default_value.data() + part.offset);
    } else {
      instruction.bits = ParameterTable::results_bit;
      instruction.row_offset = static_cast<std::uint32_t>(
          program_.results_in_row_ + program_.result_offset(part.source - data_.parameters.size()) +
          part.offset);
    }
  }

  /// A draw of a whole number is `floor(chance * count)`, which takes one instruction.
  bool join_floor(FormulaOperation operation) {
    if (operation != FormulaOperation::floor || stack_.back().has_value()) return false;
    Instruction& last = program_.instructions_.back();
    if (last.code != Code::chance || last.before != 0 || last.after != 0 || last.factor < 0 ||
        last.factor > largest_whole_number) {
      return false;
    }
    last.code = Code::whole_chance;
    last.number = std::exchange(last.factor, 1);
    tail_ = Tail::free;
    return true;
  }

  /// If it adds, subtracts or multiplies with one constant, the last instruction can do that too.
  bool join_tail(FormulaOperation operation, std::size_t first) {
    using enum FormulaOperation;
    if ((operation != add && operation != subtract && operation != multiply) ||
        stack_[first].has_value() == stack_[first + 1].has_value()) {
      return false;
    }
    const bool is_on_left = stack_[first].has_value();
    const double constant = *stack_[is_on_left ? first : first + 1];
    if (tail_ >= (operation == multiply ? Tail::factor : Tail::after)) {
      emit(Code::copy, is_on_left ? first + 1 : first);
    }
    Instruction& last = program_.instructions_.back();
    last.to = static_cast<std::uint8_t>(first);
    if (operation == multiply) {
      last.factor = constant;
      tail_ = Tail::factor;
    } else if (operation == subtract && is_on_left) {
      last.factor = -last.factor;
      last.after = constant;
      tail_ = Tail::after;
    } else {
      (tail_ == Tail::free ? last.before : last.after) = operation == add ? constant : -constant;
      tail_ = tail_ == Tail::free ? Tail::before : Tail::after;
    }
    return true;
  }

  /// A constant gets its register only once an instruction needs it there.
  void load_constants(std::size_t first) {
    for (std::size_t index = first; index < stack_.size(); ++index) {
      if (stack_[index]) emit(Code::number, index).number = *stack_[index];
    }
  }

  Instruction& emit(Code code, std::size_t place) {
    tail_ = Tail::free;
    const auto number = static_cast<std::uint8_t>(place);
    return program_.instructions_.emplace_back(
        Instruction{.code = code, .from = number, .to = number});
  }

  const BufferData& data_;
  FormulaProgram& program_;
  std::vector<std::optional<double>> stack_;  ///< For each operand, the constant that it is.
  Tail tail_ = Tail::free;
};

FormulaProgram::FormulaProgram(const BufferData& data)
    : results_in_row_(data.parameter_table.results_offset()) {
  formulas_.reserve(data.formulas.size());
  Compiler compiler(data, *this);
  for (const Formula& formula : data.formulas) compiler.add(formula);
}

}  // namespace prefab::detail
