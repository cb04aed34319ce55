#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include <prefab/schema/detail/printer.hpp>
#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/formula/scalars.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr int not_precedence = 3;
constexpr int comparison_precedence = 4;
constexpr int sign_precedence = 7;

/// A word comes before any that it starts with.
constexpr std::array<OperationSyntax, 26> operation_syntaxes{{
    {"or", FormulaOperation::logical_or, 1},
    {"and", FormulaOperation::logical_and, 2},
    {"not", FormulaOperation::logical_not, not_precedence},
    {"==", FormulaOperation::equal, comparison_precedence},
    {"!=", FormulaOperation::not_equal, comparison_precedence},
    {"<=", FormulaOperation::less_or_equal, comparison_precedence},
    {"<", FormulaOperation::less, comparison_precedence},
    {">=", FormulaOperation::greater_or_equal, comparison_precedence},
    {">", FormulaOperation::greater, comparison_precedence},
    {"+", FormulaOperation::add, 5},
    {"-", FormulaOperation::subtract, 5},
    {"*", FormulaOperation::multiply, 6},
    {"/", FormulaOperation::divide, 6},
    {"%", FormulaOperation::remainder, 6},
    {"-", FormulaOperation::negate, sign_precedence},
    {"min", FormulaOperation::min},
    {"max", FormulaOperation::max},
    {"clamp", FormulaOperation::clamp},
    {"abs", FormulaOperation::abs},
    {"floor", FormulaOperation::floor},
    {"ceil", FormulaOperation::ceil},
    {"round", FormulaOperation::round},
    {"sqrt", FormulaOperation::sqrt},
    {"pow", FormulaOperation::pow},
    {"sin", FormulaOperation::sin},
    {"cos", FormulaOperation::cos},
}};

constexpr std::array<std::string_view, 6> operand_words{"base",  "pi",  "true",
                                                        "false", "deg", "rad"};

/// What other languages write, and what to write here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> foreign_operators{{
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"!", "write 'not', or '!=' to compare"},
    {"=", "to compare, write '=='"},
    {"^", "write pow(a, b)"},
    {"*", "for a power, write pow(a, b)"},
    {"\"", "text in a formula goes in single quotes"},
    {"[", "in a vector, each lane has its own formula, as in [base * 2, 0]"},
    {",", "write decimals with a point, as in 1.5"},
    {"\xE2\x88\x92", "write the minus sign as a plain '-'"},
}};

bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }

/// Reads by precedence climbing, and throws `FormulaError`.
class FormulaParser {
 public:
  FormulaParser(Formula& formula, Names names)
      : formula_(formula), text_(formula.text), names_(names) {}

  void parse() {
    expression(1);
    if (!rest().empty()) throw unexpected("an operator");
  }

 private:
  using Index = std::uint32_t;

  /// What is left, once any blanks are passed.
  std::string_view rest() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return text_.substr(at_);
  }

  bool take(std::string_view word) {
    if (is_identifier(word) ? leading_word(rest()) != word : !rest().starts_with(word))
      return false;
    at_ += static_cast<Index>(word.size());
    return true;
  }

  TextRange next(std::size_t size) const { return {at_, static_cast<Index>(at_ + size)}; }
  TextRange range_of(Index term) const { return formula_.terms[term].range; }
  std::string_view text_of(TextRange range) const {
    return text_.substr(range.begin, range.size());
  }

  FormulaError unexpected(std::string_view wanted) {
    const std::string_view left = rest();
    if (left.empty()) {
      return {{at_ - std::min(at_, 1U), at_},
              fmt::format("this formula ends where {} should follow", wanted),
              {},
              open_brackets_ > 0};
    }
    const std::string_view word = leading_word(left);
    const std::string_view found = word.empty() ? first_characters(left, 1) : word;
    FormulaError error{next(found.size()), fmt::format("expected {} in this formula, but found {}",
                                                       wanted, quote(found))};
    for (const auto& [foreign, help] : foreign_operators) {
      if (left.starts_with(foreign) && error.help.empty()) error.help = help;
    }
    if (word == "deg" || word == "rad")
      error.help = fmt::format("a unit follows a number: write '* 1 {}'", word);
    return error;
  }

  Index add(const Term& term) {
    if (formula_.terms.size() == max_formula_terms) {
      throw FormulaError{
          term.range,
          fmt::format("this formula has more terms than the limit of {}", max_formula_terms),
          "give parts of it names under 'constants'"};
    }
    formula_.terms.push_back(term);
    return static_cast<Index>(formula_.terms.size() - 1);
  }

  Index add_operation(FormulaOperation operation, TextRange range, std::array<Index, 3> operands) {
    // A spawn works it out on a stack, where each operand waits for the next.
    std::size_t height = 0;
    for (unsigned index = 0; index < arity(operation); ++index)
      height = std::max(height, heights_[operands[index]] + index);
    if (height >= 2 * max_formula_nesting + 8) throw too_deep(range);
    heights_[std::min(formula_.terms.size(), max_formula_terms)] = height;
    return add({.type = Term::Type::operation,
                .range = range,
                .operation = operation,
                .operands = operands});
  }

  static FormulaError too_deep(TextRange range) {
    return {range, fmt::format("this formula nests deeper than the limit of {} levels",
                               max_formula_nesting)};
  }

  Index nested(int precedence) {
    if (++depth_ > max_formula_nesting) throw too_deep({at_ - 1, at_});
    const Index inner = expression(precedence);
    --depth_;
    return inner;
  }

  const OperationSyntax* take_operator(int loosest) {
    for (const OperationSyntax& one : operation_syntaxes) {
      if (one.precedence >= loosest && arity(one.operation) == 2 && take(one.word)) return &one;
    }
    return nullptr;
  }

  /// All from here on that binds at least so tightly.
  Index expression(int loosest) {
    Index left = prefixed(loosest);
    bool has_compared = false;
    while (const OperationSyntax* found = take_operator(loosest)) {
      if (found->operation == FormulaOperation::subtract) check_minus(left);
      if (found->operation == FormulaOperation::remainder) check_percent(left);
      if (found->precedence == comparison_precedence && std::exchange(has_compared, true)) {
        throw FormulaError{{at_ - static_cast<Index>(found->word.size()), at_},
                           "comparisons cannot be chained",
                           "join two of them with 'and'"};
      }
      const Index right = expression(found->precedence + 1);
      left = add_operation(found->operation, {range_of(left).begin, range_of(right).end},
                           {left, right});
    }
    return left;
  }

  void check_minus(Index left) const {
    if (is_space(text_[at_ - 2]) && (at_ == text_.size() || is_space(text_[at_]))) return;
    const bool are_numbers =
        formula_.terms[left].type == Term::Type::number && is_digit(text_[at_ - 2]);
    throw FormulaError{
        {at_ - 1, at_},
        fmt::format("{} is not a number, and to subtract, a '-' needs a blank on each side",
                    quote(text_)),
        are_numbers ? "write it as in 5 - 1, or for a draw as in {$random: [1, 5]}"
                    : "write it as in a - b"};
  }

  void check_percent(Index left) {
    const TextRange sign{at_ - 1, at_};
    const Term& number = formula_.terms[left];
    const bool is_attached = is_digit(text_[at_ - 2]);
    const std::string_view after = rest();
    const bool has_no_operand =
        after.empty() || after.find_first_of(")*/+,") == 0 || after.starts_with("- ");
    if (!has_no_operand && !(is_attached && leading_word(after) == "of")) return;
    const std::string_view before = text_.substr(0, sign.begin);
    const Quantity alone = Quantity::of_literal(trim(before));
    std::string help = "write a fraction, as in 1.2 for 120%";
    if (alone.type == Quantity::Type::number) {
      const bool is_change = text_[number.range.begin] == '+' || text_[number.range.begin] == '-';
      help = fmt::format("for that share of the inherited value, write base * {}",
                         prefab::detail::shortest((alone.number + (is_change ? 100 : 0)) / 100));
    }
    throw FormulaError{
        sign, fmt::format("{} is not a number: there are no percentages", quote(text_)), help};
  }

  Index prefixed(int loosest) {
    rest();
    const Index start = at_;
    const bool is_not = loosest <= not_precedence && take("not");
    if (!is_not && !take("-")) return operand();
    const Index inner = nested(is_not ? not_precedence : sign_precedence);
    return add_operation(is_not ? FormulaOperation::logical_not : FormulaOperation::negate,
                         {start, range_of(inner).end}, {inner});
  }

  void close_bracket(Index opened) {
    if (take(")")) return void(--open_brackets_);
    if (!rest().empty()) throw unexpected("an operator or ')'");
    throw FormulaError{
        {opened, opened + 1}, "this '(' is never closed", "add the closing ')'", true};
  }

  Index operand() {
    const std::string_view left = rest();
    const Index start = at_;
    if (take("(")) {
      ++open_brackets_;
      const Index inner = nested(1);
      close_bracket(start);
      formula_.terms[inner].range = {start, at_};
      return inner;
    }
    if (left.starts_with('\'')) return text();
    if (left.starts_with('$')) return name(1);
    const std::size_t sign = left.starts_with('+') ? 1 : 0;
    if (left.size() > sign && (is_digit(left[sign]) || left[sign] == '.')) return number(sign);
    return word();
  }

  Index text() {
    const std::size_t close = text_.find('\'', at_ + 1);
    if (close == text_.npos) throw FormulaError{next(1), "this quote is never closed"};
    const Index start = std::exchange(at_, static_cast<Index>(close + 1));
    return add({.type = Term::Type::text, .range = {start, at_}, .operands = {start + 1, at_ - 1}});
  }

  Index name(std::size_t sign) {
    const std::string_view after = text_.substr(at_ + sign);
    const std::size_t size = reference_size(after);
    if (size == 0) {
      throw FormulaError{next(1), "a name must follow this '$'",
                         after.starts_with('(')
                             ? "$(...) is for text; in a formula, write each name as $name"
                             : "write each name as $name"};
    }
    const TextRange range = next(sign + size);
    at_ = range.end;
    formula_.names.push_back(text_of(range));
    return add({.type = Term::Type::name,
                .range = range,
                .operands = {static_cast<Index>(formula_.names.size() - 1)}});
  }

  Index number(std::size_t sign) {
    const Index start = at_;
    const bool is_hex = lower_case(text_.substr(start + sign, 2)) == "0x";
    for (at_ += static_cast<Index>(sign); at_ < text_.size(); ++at_) {
      const char letter = text_[at_];
      const bool is_power_sign =
          (letter == '+' || letter == '-') && !is_hex && (text_[at_ - 1] | 0x20) == 'e';
      if (letter != '.' && !is_power_sign && leading_word(text_.substr(at_, 1)).empty()) break;
    }
    const Index end = at_;
    const std::string unit = lower_case(leading_word(rest()));
    at_ = unit == "deg" || unit == "rad" ? at_ + 3 : end;
    const TextRange range{start, at_};
    const Quantity read = Quantity::of_literal(text_of(range));
    if (read.type != Quantity::Type::number) {
      throw FormulaError{range, fmt::format("{} {}", quote(text_of(range)),
                                            read.defect.empty() ? "is not a number" : read.defect)};
    }
    return add({.range = range, .number = read.number, .is_angle = read.is_angle});
  }

  Index word() {
    const std::string_view found = leading_word(rest());
    const TextRange range = next(found.size());
    if (found == "base") return name(0);
    if (take("pi")) return add({.range = range, .number = std::numbers::pi});
    if (take("true") || take("false"))
      return add(
          {.type = Term::Type::boolean, .range = range, .number = found == "true" ? 1.0 : 0.0});
    Suggestion suggestion(found);
    for (const OperationSyntax& one : operation_syntaxes) {
      if (one.precedence == 0 && take(one.word)) return call(one, range);
      if (one.precedence == 0) suggestion.offer(one.word);
    }
    if (found.empty() || is_formula_word(found)) throw unexpected("an operand");
    if (trim(text_.substr(range.end)).starts_with('(')) {
      const bool is_chance = found.starts_with("rand") || found == "pick" || found == "choice";
      throw FormulaError{range, "unknown function " + quote(found),
                         is_chance ? "chance is a whole value, as in {$random: [1, 3]} or {$pick: "
                                     "[a, b]}; a formula can use a parameter whose default is one"
                                   : suggestion.help(),
                         text_.find(')', range.end) == text_.npos};
    }
    if (names_ == Names::may_be_bare) return name(0);
    const bool is_close = !suggestion.offer_all(operand_words).closest().empty();
    throw FormulaError{range, fmt::format("unknown word {} in this formula", quote(found)),
                       fmt::format("{}a parameter, a constant or a loop variable is written ${}",
                                   is_close ? suggestion.help() + ' ' : "", found)};
  }

  Index call(const OperationSyntax& function, TextRange word) {
    rest();
    const Index opened = at_;
    if (!take("(")) throw unexpected(fmt::format("the '(' of {}", quote(function.word)));
    ++open_brackets_;
    std::vector<Index> arguments{nested(1)};
    while (take(",")) arguments.push_back(nested(1));
    close_bracket(opened);
    const TextRange range{word.begin, at_};
    const unsigned wanted = arity(function.operation);
    const bool takes_more =
        function.operation == FormulaOperation::min || function.operation == FormulaOperation::max;
    if (arguments.size() < wanted || (arguments.size() > wanted && !takes_more)) {
      throw FormulaError{range, fmt::format("{} takes {}{}, but this has {}", quote(function.word),
                                            takes_more ? "at least " : "",
                                            counted(wanted, "argument"), arguments.size())};
    }
    std::array<Index, 3> first{};
    std::copy_n(arguments.begin(), wanted, first.begin());
    Index result = add_operation(function.operation, range, first);
    for (std::size_t index = wanted; index < arguments.size(); ++index)
      result = add_operation(function.operation, range, {result, arguments[index]});
    return result;
  }

  Formula& formula_;
  std::string_view text_;
  Names names_;
  Index at_ = 0;
  std::array<std::size_t, max_formula_terms + 1> heights_{};
  std::size_t depth_ = 0;
  std::size_t open_brackets_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, Names names) {
  Formula formula{text};
  try {
    FormulaParser(formula, names).parse();
  } catch (FormulaError& error) {
    formula = {text, {}, {}, std::move(error)};
  }
  return formula;
}

Quantity Quantity::of_literal(std::string_view literal) {
  Quantity quantity{.type = Type::text, .text = literal};
  if (const Scalar truth = parse_scalar(literal, Kind::boolean, {}); truth.error.empty()) {
    quantity.type = Type::boolean;
    quantity.number = static_cast<double>(truth.bits);
  } else if (const Scalar real = parse_scalar(literal, Kind::f64, {}); real.error.empty()) {
    const std::string lower = lower_case(trim(literal));
    quantity.number = std::bit_cast<double>(real.bits);
    quantity.is_angle = has_unit(literal);
    const bool is_whole = lower.find('x') != lower.npos || lower.find_first_of(".e") == lower.npos;
    if (std::isinf(quantity.number)) {
      quantity.defect = "is not finite, as each part of a formula must be";
    } else if (is_whole && std::abs(quantity.number) >= prefab::detail::largest_whole_number &&
               parse_scalar(literal, Kind::i64, {}).bits !=
                   (quantity.number < 0 ? 0 - (1ULL << 53U) : 1ULL << 53U)) {
      quantity.defect = "is beyond 2^53, where a formula cannot count exactly";
    } else {
      quantity.type = Type::number;
    }
  }
  return quantity;
}

const OperationSyntax& syntax_of(FormulaOperation operation) {
  const auto found = std::find_if(operation_syntaxes.begin(), operation_syntaxes.end(),
                                  [&](const auto& one) { return one.operation == operation; });
  return *found;
}

bool is_formula_word(std::string_view word) {
  return std::find(operand_words.begin(), operand_words.end(), word) != operand_words.end() ||
         std::any_of(operation_syntaxes.begin(), operation_syntaxes.end(),
                     [&](const OperationSyntax& one) { return one.word == word; });
}

std::size_t reference_size(std::string_view text) {
  std::size_t size = leading_word(text).size();
  if (size == 0 || is_digit(text.front())) return 0;
  // A table's header may be in any language.
  const auto is_in_key = [&](std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) >= 0x80 ||
                                !leading_word(text.substr(at, 1)).empty());
  };
  while (text.substr(size).starts_with('.') && is_in_key(size + 1)) {
    for (++size; is_in_key(size);) ++size;
  }
  return size;
}

bool looks_like_formula(std::string_view text) {
  text = trim(text);
  return text.find_first_of("$()*/%<>=^&|") != text.npos ||
         text.find_first_of("+-", 1) != text.npos || is_formula_word(leading_word(text));
}

}  // namespace prefab::toolchain
