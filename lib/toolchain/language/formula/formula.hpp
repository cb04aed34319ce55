// The formulas of docs/templating.md: from text to terms, and from terms and operands to a result.
// It knows nothing of what a name stands for; its caller looks each one up.
//
//   const Formula formula = parse_formula("$level * (2 + 3)");    // `names` is {"$level"}
//   evaluate(formula, {Quantity::of_number(4)}, arena)            // 20
//
// If an operand is open, so is the result, with all else worked out: $level * 5.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <toolchain/language/model/computation.hpp>

namespace prefab::toolchain {

/// A mistake in a stretch of a formula's text.
struct FormulaError {
  TextRange range;
  std::string message;
  std::string help{};
  bool is_cut_short = false;  ///< The text ends within brackets.
  Location cell{};            ///< The cell that is to blame, if one is.
};

struct Term {
  enum class Type : std::uint8_t { number, boolean, text, name, operation };

  Type type = Type::number;
  TextRange range{};
  double number = 0;
  bool is_angle = false;
  FormulaOperation operation = FormulaOperation::negate;
  /// An operation's, as indices of terms. A name has its index in `names` here, and text the
  /// offsets between which it stands.
  std::array<std::uint32_t, 3> operands{};
};

struct Formula {
  std::string_view text;
  std::vector<Term> terms;  ///< Each after its operands, so the last is the whole.
  /// Each `$name.key` and `base`, as written and in order.
  std::vector<std::string_view> names;
  std::optional<FormulaError> error;
};

enum class Names : std::uint8_t { with_dollar, may_be_bare };

/// The result points into `text`.
Formula parse_formula(std::string_view text, Names names = Names::with_dollar);

/// What an operand or a formula comes to.
struct Quantity {
  enum class Type : std::uint8_t { number, boolean, text, other };

  Type type = Type::number;
  double number = 0;                 ///< A bool is 0 or 1.
  const Expression* open = nullptr;  ///< Takes the place of `number` if only a spawn knows that.
  /// As it is written, unless it was computed. For `other`, what it is, as in "a list".
  std::optional<std::string_view> text{};
  const TypeModel* enumeration = nullptr;  ///< It is one of this enum's values, as a number.
  bool is_angle = false;                   ///< A `deg` or a `rad` had a part in it.
  Location cell{};                         ///< If it is one.
  std::string_view defect{};               ///< Why text that looks like a number is none.

  static Quantity of_number(double number) { return {.number = number}; }
  /// A number or a bool if `literal` spells one, and else text.
  static Quantity of_literal(std::string_view literal);
};

struct Evaluation {
  Quantity result;
  std::optional<FormulaError> error;
  /// The text that was compared with an enum, and the values that it names.
  std::vector<std::pair<std::string_view, const EnumeratorModel*>> enumerators{};
};

/// `operands` has one for each of the formula's `names`. What stays open is kept in `arena`.
Evaluation evaluate(const Formula& formula, std::span<const Quantity> operands, Arena& arena);

/// How an operation is written.
struct OperationSyntax {
  std::string_view word;
  FormulaOperation operation;
  int precedence = 0;  ///< Greater binds tighter. 0 is a function.
};
const OperationSyntax& syntax_of(FormulaOperation operation);

/// Whether formulas give this word a meaning of their own.
bool is_formula_word(std::string_view word);
/// How long the `name.key.key` is that `text` starts with; 0 if it starts with none.
std::size_t reference_size(std::string_view text);
/// Whether text that is no value and no formula was more likely meant as a formula.
bool looks_like_formula(std::string_view text);

}  // namespace prefab::toolchain
