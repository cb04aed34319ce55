#include <toolchain/language/read/templates.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/table.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view lane_names = "xyzw";

const Round* find_variable(std::string_view name, const Round* round) {
  while (round != nullptr && round->variable.text != name) round = round->outer;
  return round;
}

/// In a constant's patch, `base` is known like a loop variable. Elsewhere it is a field's.
bool is_inherited_value(std::string_view name, const Scope& scope) {
  return name == "base" && find_variable(name, scope.round) == nullptr;
}

bool uses_base(const Formula& formula, const Scope& scope) {
  return std::ranges::any_of(formula.names,
                             [&](auto name) { return is_inherited_value(name, scope); });
}

}  // namespace

Templates::Meaning Templates::meaning_of(std::string_view reference, const Scope& scope) const {
  const std::string_view name = first_name(reference);
  if (find_variable(name, scope.round) != nullptr) return Meaning::variable;
  if (scope.root != nullptr && scope.root->parameters.find(name) != nullptr)
    return Meaning::parameter;
  const bool is_constant = scope.has_constants && context_.project.constants.contains(name);
  return is_constant ? Meaning::constant : Meaning::unknown;
}

bool Templates::is_known(const Node& node, const Scope& scope) const {
  if (!node.is(NodeKind::scalar) || node.style == Style::cell) return false;
  if (!is_reference(node.text())) {
    return leading_word(node.text()) == "base" && reference_size(node.text()) == node.size &&
           find_variable("base", scope.round) != nullptr;
  }
  const Meaning meaning = meaning_of(node.text(), scope);
  // Where there are no parameters, a name alone can be nothing else. With keys, it may be text.
  return meaning == Meaning::variable || meaning == Meaning::constant ||
         (scope.has_constants && scope.root == nullptr && is_identifier(node.text().substr(1)));
}

Problem& Templates::report_unknown(const Name& reference, const Scope& scope) {
  const std::string_view name = first_name(reference.text);
  const Temporarily silence(
      context_.is_silent,
      context_.is_silent || (scope.has_constants && context_.may_be_lost(name)) ||
          (scope.root != nullptr && (scope.root->unsure & unsure_parameters) != 0));
  const Temporarily here(context_.substituted, Name{});
  const std::string_view what =
      !scope.has_constants     ? "name"
      : scope.round != nullptr ? (scope.root != nullptr ? "loop variable, parameter or constant"
                                                        : "loop variable or constant")
      : scope.root != nullptr  ? "parameter or constant"
                               : "constant";
  Problem& problem = context_.unknown(
      {name, reference.where}, fmt::format("unknown {} '${}'", what, name),
      [&](Suggestion& suggestion) {
        for (const Round* round = scope.round; round != nullptr; round = round->outer)
          suggestion.offer(round->variable.text);
        if (scope.root != nullptr) {
          for (const auto* other : scope.root->parameters_in_order())
            suggestion.offer(other->declaration->name);
        }
        if (!scope.has_constants) return;
        for (const auto& constant : context_.project.constants) suggestion.offer(constant.first);
      });
  problem.size =
      static_cast<std::uint32_t>(name.size() + (reference.text.starts_with('$') ? 1 : 0));
  if (!scope.has_constants)
    return problem.help("a schema and an argument can use no constant and no parameter");
  if (!problem.advice.empty()) return problem;
  return problem.help(scope.root == nullptr
                          ? "define it under 'constants'; a parameter cannot be used here"
                          : "declare it under this prefab's 'params', or under 'constants'");
}

const Round* Templates::lasting_copy(const Round* round) {
  return round == nullptr ? nullptr : context_.arena.make(*round);
}

std::optional<Known> Templates::first_of(const Name& head, const Scope& scope) {
  const std::string_view name = first_name(head.text);
  if (const Round* round = find_variable(name, scope.round)) {
    return Known{&round->value,
                 {true, round->is_inline ? round->outer : nullptr, nullptr, round->is_inline}};
  }
  if (scope.is_structure && !in_structure_.contains(head.where))
    in_structure_.emplace(head.where, std::pair(head.text, lasting_copy(scope.round)));
  if (meaning_of(name, scope) != Meaning::constant) {
    if (!scope.is_structure) report_unknown(head, scope);
    return std::nullopt;
  }
  const Constant& constant = context_.project.constants.at(name);
  context_.use_constant({name, head.where}, constant);
  if (constant.value == nullptr) return std::nullopt;
  return Known{constant.value, {true, constant.base}};
}

const Node* Templates::key_of(const Node& map, const Name& key, std::string_view whole) {
  const Node* found = nullptr;
  if (constexpr std::size_t many = 32; map.entries().size() > many && map.style != Style::cell) {
    auto& index = large_maps_[map.data];
    if (index.empty()) {
      for (const Entry& entry : map.entries()) index.emplace(entry.key.text(), &entry.value);
    }
    if (const auto one = index.find(key.text); one != index.end()) found = one->second;
  } else {
    found = map.find(key.text);
  }
  const std::size_t lane = key.text.size() == 1 ? lane_names.find(key.text) : lane_names.npos;
  if (map.style != Style::cell && map.size <= lane_names.size() && lane < map.items().size())
    found = &map.items()[lane];
  if (found != nullptr || map.is(NodeKind::invalid)) return found;
  const Temporarily here(context_.substituted, Name{});
  const bool is_row = map.style == Style::cell && map.is(NodeKind::map);
  Problem& problem = context_.unknown(
      key,
      is_row
          ? fmt::format("the header of {}'s table has no column {}", quote(whole), quote(key.text))
          : fmt::format("{} has no key {}{}", quote(whole), quote(key.text),
                        map.is(NodeKind::map) ? "" : ": it is no map"),
      [&](Suggestion& suggestion) {
        for (const Entry& entry : map.entries()) suggestion.offer(entry.key.text());
      });
  for (const Entry& entry : map.entries()) {
    const std::string_view other = entry.key.text();
    if (other.starts_with(key.text) && !is_reference("$a." + std::string(other)))
      problem.help(
          fmt::format("to be named here, {} must be one word, with only letters, digits and '_'",
                      quote(other)));
  }
  problem.note(is_row ? map.entries().front().key.where : map.where,
               is_row ? "the first row is taken as the header" : "its value is here");
  return nullptr;
}

std::optional<Known> Templates::look_up(const Name& reference, const Scope& scope,
                                        Operands& operands) {
  const std::string_view text = reference.text;
  std::size_t end = std::min(text.find('.'), text.size());
  std::optional<Known> known = first_of(reference, scope);
  while (known) {
    const Node& node = *known->node;
    const bool is_alias = is_known(node, known->scope);
    if (end == text.size() || is_alias) {
      operands.push_back({text.substr(0, end), node.where,
                          node.has_text() ? node.text() : context_.arena.keep(outline_of(node))});
    }
    if (is_alias) known = look_up(name_of(node), known->scope, operands);
    if (end == text.size() || !known) break;
    const std::size_t start =
        std::exchange(end, std::min(text.find('.', end + 1), text.size())) + 1;
    known->node = key_of(*known->node, context_.part_of(reference, start, end - start),
                         text.substr(0, start - 1));
    if (known->node == nullptr) known.reset();
  }
  return known;
}

std::optional<Known> Templates::resolve(const Node& node, const Scope& scope, Operands& operands) {
  return is_known(node, scope) ? look_up(name_of(node), scope, operands) : Known{&node, scope};
}

const Working* Templates::keep(std::string_view text, const Operands& operands,
                               const Round* round) {
  return context_.arena.make(Working{text, context_.arena.copy<Operand>(operands), round});
}

const Formula& Templates::parse(std::string_view text, Names names) {
  auto& known = formulas_[static_cast<std::size_t>(names)];
  const auto found = known.find(text);
  return found != known.end() ? found->second
                              : known.emplace(text, parse_formula(text, names)).first->second;
}

void Templates::report(const FormulaError& error, const Name& text) {
  const Temporarily here(context_.substituted, Name{});
  const Name part = context_.part_of(text, error.range.begin, error.range.size());
  Problem& problem = context_.reporter.error(error.cell ? error.cell : part.where, error.message);
  problem.help(error.help).note(part.where, "it is used here");
  if (!error.cell) problem.size = error.range.size();
  if (!error.is_cut_short || text.text.empty()) return;
  const Location last = context_.part_of(text, text.text.size() - 1, 1).where;
  const std::string_view after = context_.project.source_of(last).text().substr(last.offset + 1);
  if (!trim(after.substr(0, 8)).starts_with(',')) return;
  // Quotes would not mend a mistake that comes before the cut, such as an unknown function.
  if (!error.message.starts_with("unknown"))
    problem.help("a comma ends a value between YAML's brackets, so put this formula in quotes");
  const std::string_view line = after.substr(0, after.find_first_of("]}\r\n"));
  context_.mute({last.file, last.offset + 1},
                static_cast<std::uint32_t>(last.offset + 2 + line.rfind(')')));
}

std::optional<Quantity> Templates::compute(const Name& text, const Formula& formula,
                                           const Scope& scope, Lane& lane, Operands& operands,
                                           const OpenOperand& open) {
  // The formula may have been parsed from the same text in another place.
  const auto own = [&](std::string_view part) {
    return context_.part_of(text, part.data() - formula.text.data(), part.size());
  };
  std::vector<Quantity> quantities;
  for (const std::string_view name : formula.names) {
    const Name written = own(name);
    std::optional<Quantity> quantity;
    if (!is_inherited_value(name, scope) && meaning_of(name, scope) != Meaning::parameter) {
      if (const std::optional<Known> known = look_up(written, scope, operands))
        quantity = quantity_of(*known, lane, operands.back());
    } else if (open) {
      quantity = open(written);
    } else {
      report({{0, static_cast<std::uint32_t>(name.size())},
              name == "base" ? "'base' is only for the value of a field, a lane or a parameter"
                             : fmt::format("the parameter {} cannot be put into text", quote(name)),
              name == "base" ? "" : "text is settled when baking; pass all of it as a parameter"},
             written);
    }
    if (!quantity) return std::nullopt;
    quantities.push_back(*quantity);
  }
  const Evaluation evaluation = evaluate(formula, quantities, context_.arena);
  if (evaluation.error) report(*evaluation.error, text);
  for (const auto& [name, enumerator] : evaluation.enumerators) {
    const bool is_literal = std::less_equal{}(formula.text.data(), name.data()) &&
                            std::less{}(name.data(), formula.text.data() + formula.text.size());
    context_.use(NameKind::value, is_literal ? own(name) : Name{name, text.where}, *enumerator,
                 name != enumerator->text);
  }
  return evaluation.error ? std::nullopt : std::optional(evaluation.result);
}

std::optional<std::string> Templates::number_text(const Node& node) {
  if (node.style != Style::cell) return std::string(node.text());
  std::optional<std::string> text =
      context_.project.tables.at(node.where.file)->as_number(node.text());
  if (!text) {
    context_.reporter
        .error(node.where,
               fmt::format("{} is ambiguous: its mark may be a decimal one, or stand for thousands",
                           quote(node.text())))
        .help(
            "save the column with no thousands separator, and with more or fewer than three "
            "decimals");
  }
  return text;
}

std::optional<Quantity> Templates::quantity_of(const Node& node, const Scope& scope, Lane& lane,
                                               Operands& operands) {
  const std::size_t before = operands.size();
  const std::optional<Known> known = resolve(node, scope, operands);
  if (!known) return std::nullopt;
  if (operands.size() > before) return quantity_of(*known, lane, operands.back());
  Operand unnamed;
  const std::optional<Quantity> quantity = quantity_of(*known, lane, unnamed);
  if (unnamed.working != nullptr)
    operands.insert(operands.end(), unnamed.working->operands.begin(),
                    unnamed.working->operands.end());
  return quantity;
}

std::optional<Quantity> Templates::quantity_of(const Known& known, Lane& lane, Operand& operand) {
  const Node& node = *known.node;
  if (node.is(NodeKind::invalid)) return std::nullopt;
  const bool is_cell = node.style == Style::cell;
  const bool is_scalar = node.has_text() || node.is(NodeKind::empty);
  if (is_scalar && (lane.count == 0 || node.text().find(',') == std::string_view::npos)) {
    const std::optional<std::string> text =
        is_cell ? context_.project.tables.at(node.where.file)->as_number(node.text())
                : std::string(node.text());
    Quantity literal = Quantity::of_literal(text.value_or(""));
    literal.text = node.text();
    if (is_cell) literal.cell = node.where;
    if (!text)
      literal.defect = "is ambiguous: its mark may be a decimal one, or stand for thousands";
    if (is_cell || literal.type != Quantity::Type::text || !literal.defect.empty()) return literal;
  }
  const std::tuple key(node.data, node.size, known.scope.round, lane.index, lane.count);
  auto found = node.size == 0 ? computed_.end() : computed_.find(key);
  if (found == computed_.end()) {
    const std::optional<Computed> anew = compute_anew(known, lane);
    if (!anew) return std::nullopt;
    found = computed_.insert_or_assign(key, *anew).first;
  }
  lane.has_vector |= found->second.has_vector;
  operand.working = found->second.working;
  if (!found->second.shown.empty()) operand.text = found->second.shown;
  return found->second.quantity;
}

std::optional<Templates::Computed> Templates::compute_anew(const Known& known, const Lane& outer) {
  const Node& node = *known.node;
  const Formula* formula =
      node.has_text() && node.style != Style::cell ? &parse(node.text()) : nullptr;
  const bool is_formula =
      formula != nullptr && !formula->error && !uses_base(*formula, known.scope);
  Lane lane{outer.index, outer.count};
  Operands operands;
  std::optional<Quantity> result;
  if (is_formula) {
    result = compute(name_of(node), *formula, known.scope, lane, operands);
    // A word such as `pi` is a number to a formula, and to text it is that word.
    if (result && formula->terms.size() == 1 && formula->names.empty()) result->text = node.text();
  } else if (!node.has_text() ||
             (lane.count != 0 && node.text().find(',') != std::string_view::npos)) {
    result = lane_of(known, lane, operands);
  } else if (const auto filled = fill(name_of(node), known.scope, operands, true)) {
    result = Quantity{.type = Quantity::Type::text, .text = filled};
  }
  if (!result) return std::nullopt;
  const bool has_result = node.has_text() && !lane.has_vector;
  const bool has_working = !operands.empty() || (is_formula && !result->text);
  return Computed{*result, has_working ? keep(node.text(), operands, known.scope.round) : nullptr,
                  has_result ? context_.arena.keep(text_of_result(*result)) : "", lane.has_vector};
}

std::optional<Quantity> Templates::lane_of(const Known& vector, Lane& lane, Operands& operands) {
  const Node& node = *vector.node;
  const std::vector<Node> parts = node.has_text() ? split_at_commas(node) : std::vector<Node>();
  const std::span<const Node> items = node.has_text() ? parts : node.items();
  const auto is_lane = [&](const Entry& entry) {
    return entry.key.size == 1 && lane_names.find(entry.key.text()) < lane.count;
  };
  const bool fits = node.is(NodeKind::map)
                        ? std::all_of(node.entries().begin(), node.entries().end(), is_lane)
                        : items.size() == lane.count;
  if (lane.count == 0 || !fits) {
    const std::string what =
        node.is(NodeKind::map) ? "a map" : "a list of " + counted(items.size(), "item");
    return Quantity{.type = Quantity::Type::other, .text = context_.arena.keep(what)};
  }
  lane.has_vector = true;
  const Node* item =
      node.is(NodeKind::map) ? node.find(lane_names.substr(lane.index, 1)) : &items[lane.index];
  Lane scalar;
  return item == nullptr ? Quantity{} : quantity_of(*item, vector.scope, scalar, operands);
}

}  // namespace prefab::toolchain
