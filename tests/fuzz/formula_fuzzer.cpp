// Reads any bytes as a formula and as a table. A formula that parses must print as one that gives
// the same result, and every mistake must lie within the text.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/table.hpp>

namespace {

using namespace prefab::toolchain;
using prefab::detail::expect;

/// With each operand open, so that the result keeps its shape.
void check_printed(const Formula& formula, const Quantity& closed, Arena& arena) {
  const Expression three{3};
  const std::vector<Quantity> operands(formula.names.size(), Quantity{.open = &three});
  const Evaluation open = evaluate(formula, operands, arena);
  if (open.error || open.result.open == nullptr || closed.type != Quantity::Type::number) return;
  std::vector<Step> steps;
  const auto add = [&](const auto& self, const Expression& part) -> void {
    if (part.operands[0] == nullptr) return steps.push_back({.number = part.number});
    for (unsigned index = 0; index < arity(part.operation); ++index)
      self(self, *part.operands[index]);
    steps.push_back({.type = Step::Type::operation, .operation = part.operation});
  };
  add(add, *open.result.open);
  const std::string printed = formula_text(steps);
  const Evaluation again = evaluate(parse_formula(printed), {}, arena);
  if (again.error && again.error->message.find("limit") != std::string::npos) return;
  expect(!again.error && again.result.number == closed.number, "a formula printed as another");
}

void check_formula(std::string_view text, Names names) {
  Arena arena;
  const Formula formula = parse_formula(text, names);
  const std::vector<Quantity> operands(formula.names.size(), Quantity::of_number(3));
  const Evaluation evaluation = evaluate(formula, operands, arena);
  if (evaluation.error) {
    const TextRange range = evaluation.error->range;
    return expect(range.begin <= range.end && range.end <= text.size(), "a mistake lies outside");
  }
  expect(std::isfinite(evaluation.result.number), "a result is not finite");
  check_printed(formula, evaluation.result, arena);
}

void check_table(std::string_view text) {
  const std::array sources{std::make_shared<const SourceText>("t.csv", std::string(text))};
  const Table table(sources[0], 1);
  bool has_error = false;
  for (const prefab::compiler::Diagnostic& problem : table.problems().diagnostics(sources))
    has_error = has_error || problem.severity == prefab::compiler::Severity::error;
  expect(has_error != table.rows().is(NodeKind::list), "a table needs either rows or an error");
  for (const Node& row : table.rows().items()) {
    for (const Entry& entry : row.entries()) {
      expect(entry.value.where.offset <= sources[0]->text().size(), "a cell lies outside");
      static_cast<void>(table.as_number(entry.value.text()));
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  check_formula(text, Names::with_dollar);
  check_formula(text, Names::may_be_bare);
  check_table(text);
  return 0;
}
