#include <fmt/format.h>

#include <cmath>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool is_logical(FormulaOperation operation) {
  return operation == FormulaOperation::logical_not || operation == FormulaOperation::logical_and ||
         operation == FormulaOperation::logical_or;
}

bool is_comparison(FormulaOperation operation) {
  return operation >= FormulaOperation::equal && operation <= FormulaOperation::greater_or_equal;
}

/// Throws `FormulaError`.
class FormulaEvaluator {
 public:
  FormulaEvaluator(const Formula& formula, std::span<const Quantity> operands, Arena& arena)
      : formula_(formula), operands_(operands), arena_(arena) {}

  Quantity evaluate(const Term& term) {
    switch (term.type) {
      case Term::Type::number: return {.number = term.number, .is_angle = term.is_angle};
      case Term::Type::boolean: return {Sort::boolean, term.number};
      case Term::Type::text:
        return {.type = Sort::text, .text = text_of({term.operands[0], term.operands[1]})};
      case Term::Type::name: return operands_[term.operands[0]];
      case Term::Type::operation: break;
    }
    const bool is_equality =
        term.operation == FormulaOperation::equal || term.operation == FormulaOperation::not_equal;
    return is_equality ? compare(term) : calculate(term);
  }

  std::vector<std::pair<std::string_view, const EnumeratorModel*>> named;

 private:
  using Sort = Quantity::Type;

  std::string_view text_of(TextRange range) const {
    return formula_.text.substr(range.begin, range.size());
  }
  const Term& operand(const Term& term, unsigned index) const {
    return formula_.terms[term.operands[index]];
  }

  void require(Sort wanted, const Quantity& quantity, const Term& term) const {
    if (quantity.type == wanted && quantity.enumeration == nullptr) return;
    const std::string name = quote(text_of(term.range));
    const char* needed = wanted == Sort::number ? "a number" : "true or false";
    FormulaError error{.range = term.range, .cell = quantity.cell};
    if (quantity.cell && quantity.text->empty()) {
      error.message = fmt::format("this cell is empty, but {} needs {}", name, needed);
      error.help =
          fmt::format("fill it in, or test for it first, as in {} != ''", text_of(term.range));
    } else if (!quantity.defect.empty()) {
      error.message = fmt::format("{} {}", quote(*quantity.text), quantity.defect);
    } else {
      const std::string found = quantity.enumeration != nullptr ? "the value of an enum"
                                : quantity.type == Sort::other  ? std::string(*quantity.text)
                                : quantity.type == Sort::text ? "the text " + quote(*quantity.text)
                                : quantity.type == Sort::number ? "a number"
                                                                : "true or false";
      error.message = term.type == Term::Type::text
                          ? fmt::format("expected {}, but found {}", needed, found)
                          : fmt::format("expected {}, but {} is {}", needed, name, found);
      if (quantity.type == Sort::number && wanted == Sort::boolean)
        error.help = "compare it, as in '!= 0'";
    }
    throw std::move(error);
  }

  Quantity calculate(const Term& term) {
    const FormulaOperation operation = term.operation;
    std::array<Quantity, 3> parts;
    for (unsigned index = 0; index < arity(operation); ++index) {
      parts[index] = evaluate(operand(term, index));
      require(is_logical(operation) ? Sort::boolean : Sort::number, parts[index],
              operand(term, index));
      const bool decides = index == 0 && parts[0].open == nullptr &&
                           operation == (parts[0].number == 0 ? FormulaOperation::logical_and
                                                              : FormulaOperation::logical_or);
      if (decides) return {Sort::boolean, parts[0].number};
    }
    return combine(term, parts);
  }

  Quantity compare(const Term& term) {
    std::array<Quantity, 3> parts{evaluate(operand(term, 0)), evaluate(operand(term, 1))};
    for (const unsigned side : {0U, 1U}) {
      Quantity& ours = parts[side];
      const Quantity& theirs = parts[1 - side];
      if (theirs.enumeration != nullptr && ours.enumeration == nullptr && ours.text)
        ours = enumerator(*theirs.enumeration, *ours.text, operand(term, side));
    }
    for (const unsigned side : {0U, 1U}) {
      const Quantity& ours = parts[side];
      const Quantity& theirs = parts[1 - side];
      if (ours.type != Sort::text || theirs.type == Sort::other) continue;
      // An empty cell is no number, so it equals none.
      if (!theirs.text && !(ours.cell && ours.text->empty()))
        require(theirs.type, ours, operand(term, side));
      const bool is_same = theirs.text == ours.text;
      return {Sort::boolean, is_same == (term.operation == FormulaOperation::equal) ? 1.0 : 0.0};
    }
    if (parts[0].enumeration == nullptr || parts[0].enumeration != parts[1].enumeration) {
      const Sort wanted = parts[0].type == Sort::boolean ? Sort::boolean : Sort::number;
      for (const unsigned side : {0U, 1U}) require(wanted, parts[side], operand(term, side));
    }
    return combine(term, parts);
  }

  Quantity enumerator(const TypeModel& type, std::string_view name, const Term& term) {
    const auto found = type.members.find(name);
    if (found == type.members.end()) {
      Suggestion suggestion(name);
      for (const EnumeratorModel& one : type.enumerators) suggestion.offer(one.text);
      throw FormulaError{term.range,
                         fmt::format("{} has no value {}", quote(type.name), quote(name)),
                         suggestion.help()};
    }
    Value value;
    value.type = &type;
    value.bits = type.enumerators[found->second].value;
    named.emplace_back(name, &type.enumerators[found->second]);
    return {.number = formula_number(value), .enumeration = &type};
  }

  Quantity combine(const Term& term, const std::array<Quantity, 3>& parts) {
    const FormulaOperation operation = term.operation;
    Quantity result{is_logical(operation) || is_comparison(operation) ? Sort::boolean
                                                                      : Sort::number};
    bool is_open = false;
    for (const Quantity& part : parts) {
      is_open = is_open || part.open != nullptr;
      result.is_angle |=
          part.is_angle && operation != FormulaOperation::sin && operation != FormulaOperation::cos;
    }
    const std::array numbers{parts[0].number, parts[1].number, parts[2].number};
    const bool divides_by_zero =
        (operation == FormulaOperation::divide || operation == FormulaOperation::remainder) &&
        parts[1].open == nullptr && numbers[1] == 0;
    if (is_open && !divides_by_zero) {
      Expression expression{.operation = operation};
      for (unsigned index = 0; index < arity(operation); ++index) {
        expression.operands[index] = parts[index].open != nullptr
                                         ? parts[index].open
                                         : arena_.make(Expression{numbers[index]});
      }
      result.open = arena_.make(expression);
      return result;
    }
    result.number = prefab::detail::apply(operation, numbers[0], numbers[1], numbers[2]);
    if (!std::isnan(result.number)) return result;
    throw FormulaError{.range = divides_by_zero ? operand(term, 1).range : term.range,
                       .message = why_it_fails(operation, numbers),
                       .cell = divides_by_zero ? parts[1].cell : Location{}};
  }

  const Formula& formula_;
  std::span<const Quantity> operands_;
  Arena& arena_;
};

}  // namespace

Evaluation evaluate(const Formula& formula, std::span<const Quantity> operands, Arena& arena) {
  if (formula.error) return {{}, formula.error};
  FormulaEvaluator evaluator(formula, operands, arena);
  try {
    const Quantity result = evaluator.evaluate(formula.terms.back());
    return {result, {}, std::move(evaluator.named)};
  } catch (FormulaError& error) {
    return {{}, std::move(error)};
  }
}

}  // namespace prefab::toolchain
