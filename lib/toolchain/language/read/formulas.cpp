// Values that are a `$name` or a formula.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

ValueReader::Outcome ValueReader::read_reference(const Write& write) {
  if (templates_.is_known(write.node, write.site.scope)) return read_known(write);
  const Value* used =
      parameter_value(name_of(write.node), write.site, write.type().kind == Kind::string);
  if (used == nullptr) return std::nullopt;
  if (used->type != &write.type()) {
    const Value* whole = used;
    while (whole->form == Form::part) whole = whole->whole;
    const bool are_numbers =
        prefab::detail::is_number(used->type->kind) && prefab::detail::is_number(write.type().kind);
    context_.reporter
        .error(write.node.where,
               fmt::format("the parameter {} has the type {}, but {} is needed here",
                           quote(write.node.text()), used->type->name, write.type().name))
        .help(fmt::format(
            "an argument is copied, never converted, so the types must be equal{}",
            are_numbers ? fmt::format("; the formula {} * 1 converts it", write.node.text()) : ""))
        .note(whole->parameter->where, "it is declared here");
    return std::nullopt;
  }
  Value value = *used;
  value.overrode = &write.previous;
  value.is_default = write.site.is_default;
  return value;
}

ValueReader::Outcome ValueReader::read_known(const Write& write) {
  const std::optional<Known> known =
      templates_.look_up(name_of(write.node), write.site.scope, *operands_);
  if (!known) return std::nullopt;
  const bool has_fields = write.type().role != Role::value;
  if (is_empty_cell(*known->node) || (has_fields && known->node->has_no_fields()))
    return write.previous;
  Site inner = write.site;
  inner.scope = known->scope;
  const Temporarily at_use(context_.substituted,
                           context_.substituted.where ? context_.substituted : name_of(write.node));
  Outcome outcome = read({write.previous, *known->node, inner});
  if (outcome) outcome->where = write.node.where;
  return outcome;
}

const Value* ValueReader::parameter_value(const Name& reference, const Site& site,
                                          bool may_be_text) {
  const std::string_view name = first_name(reference.text);
  const std::string literal =
      may_be_text ? fmt::format("for the text itself, write '$${}'", name) : "";
  const ResolvedParameter* found =
      site.scope.root == nullptr ? nullptr : site.scope.root->parameters.find(name);
  if (found == nullptr && site.scope.has_constants) {
    Problem& problem = templates_.report_unknown(reference, site.scope);
    if (may_be_text && !problem.advice.ends_with('?')) problem.advice += "; " + literal;
    return nullptr;
  }
  if (!site.closed.empty()) {
    const bool is_constant = found == nullptr && context_.project.constants.contains(name);
    fail(reference.where,
         is_constant ? fmt::format("a schema cannot use a constant such as '${}'", name)
                     : fmt::format("{} cannot use a parameter such as '${}'", site.closed, name),
         is_constant
             ? "so that editing a constant never recompiles the game; set it in a base prefab"
             : literal);
    return nullptr;
  }
  if (site.is_shared) {
    fail(reference.where,
         fmt::format("a shared list or a map cannot hold the parameter '${}'", name),
         "each instance needs its own copy: use a list with a 'capacity'");
    return nullptr;
  }
  const FieldModel& parameter = *found->declaration;
  context_.use(NameKind::parameter, {name, reference.where}, parameter);
  Value whole;
  whole.type = parameter.type;
  whole.where = reference.where;
  whole.form = Form::parameter;
  whole.parameter = &parameter;
  whole.up = static_cast<std::uint8_t>(site.path.size());
  whole.weight = parameter.default_value->weight;
  whole.is_dynamic = true;
  const Value* value = context_.arena.make(whole);
  for (std::size_t at = reference.text.find('.');
       at != std::string_view::npos && value->type->kind != Kind::opaque;) {
    const std::size_t start = std::exchange(at, reference.text.find('.', at + 1)) + 1;
    const Name key = context_.part_of(reference, start, at - start);
    if (value->type->fields.empty()) {
      fail(key.where, fmt::format("{} has no field {}: it is of the type {}",
                                  quote(reference.text.substr(0, start - 1)), quote(key.text),
                                  value->type->name));
      return nullptr;
    }
    const FieldModel* field =
        find_member(*value->type, Node::scalar(key.text, {.where = key.where}));
    if (field == nullptr) return nullptr;
    value = item_of(*value, field - value->type->fields.data());
  }
  return value->type->kind == Kind::opaque ? nullptr : value;
}

std::optional<Node> ValueReader::filled(const Node& node, const Scope& scope) {
  if (node.style == Style::cell || node.text().find("$(") == std::string_view::npos) return node;
  const std::optional<std::string_view> text = templates_.fill(name_of(node), scope, *operands_);
  return text ? std::optional(Node::scalar(*text, node)) : std::nullopt;
}

std::optional<ValueReader::Outcome> ValueReader::try_formula(const Write& write) {
  const std::string_view text = write.node.text();
  const Quantity literal = Quantity::of_literal(text);
  if (!write.node.is(NodeKind::scalar) || write.node.style == Style::cell ||
      literal.type != Quantity::Type::text || !literal.defect.empty()) {
    return std::nullopt;
  }
  const Formula& formula = templates_.parse(text);
  const bool is_vector = prefab::detail::is_vector(write.type().kind);
  if (formula.error &&
      (!looks_like_formula(text) || (is_vector && split_at_commas(write.node).size() > 1)))
    return std::nullopt;
  has_formula_ = true;
  if (formula.error) {
    templates_.report(*formula.error, name_of(write.node));
    return Outcome();
  }
  if (is_vector) return read_vector_formula(write, formula);
  Lane lane;
  return compute_lane(write, formula, write.previous, lane);
}

ValueReader::Outcome ValueReader::read_vector_formula(const Write& write, const Formula& formula) {
  const TypeModel& type = write.type();
  if (type.kind == Kind::quat || type.kind == Kind::color) {
    return fail(write.node.where, fmt::format("a {} takes formulas only in its lanes", type.name),
                type.kind == Kind::quat ? "write it as in {axis: [0, 1, 0], degrees: 2 * 45}"
                                        : "write it as in {a: base / 2}");
  }
  std::vector<Value> lanes;
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    Lane lane{index, type.fields.size()};
    const Outcome result = compute_lane(write, formula, *item_of(write.previous, index), lane);
    if (!result) return std::nullopt;
    if (!lane.has_vector) {
      return fail(write.node.where, fmt::format("a formula of numbers alone is no {}", type.name),
                  "write it once for each lane, in brackets, or scale the inherited vector, as in "
                  "base * 2");
    }
    lanes.push_back(*result);
  }
  std::set<std::pair<std::string_view, Location>> seen;
  std::erase_if(*operands_,
                [&](const Operand& one) { return !seen.emplace(one.name, one.where).second; });
  const Working* working = templates_.keep(write.node.text(), *operands_, write.site.scope.round);
  const std::span<const Value*> items = context_.arena.array<const Value*>(lanes.size());
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    lanes[index].working = working;
    items[index] = context_.arena.make(lanes[index]);
  }
  Value value = blank(write);
  value.set_items(items);
  return value;
}

ValueReader::Outcome ValueReader::compute_lane(const Write& write, const Formula& formula,
                                               const Value& previous, Lane& lane) {
  const Name text = name_of(write.node);
  const std::optional<Quantity> result =
      templates_.compute(text, formula, write.site.scope, lane, *operands_,
                         [&](const Name& written) { return open_operand(write, written, lane); });
  if (!result) return std::nullopt;
  const TypeModel& type = *previous.type;
  const bool wants_bool = type.kind == Kind::boolean;
  if (result->type != (wants_bool ? Quantity::Type::boolean : Quantity::Type::number) ||
      result->enumeration != nullptr) {
    const char* found = result->type == Quantity::Type::boolean                ? "true or false"
                        : result->type == Quantity::Type::text                 ? "text"
                        : wants_bool && result->type == Quantity::Type::number ? "a number"
                                                                               : "something else";
    return fail(text.where,
                fmt::format("expected {}, but this formula gives {}",
                            wants_bool ? "true or false" : "a number", found),
                wants_bool ? "compare it, as in '!= 0'" : "");
  }
  Value value = blank({previous, write.node, write.site});
  value.is_angle = result->is_angle;
  if (result->open != nullptr) return computed(value, {.formula = result->open});
  auto [bits, error] = fit_number(result->number, type);
  if (!error.empty()) return fail(text.where, std::move(error));
  value.bits = bits;
  return value;
}

std::optional<Quantity> ValueReader::open_operand(const Write& write, const Name& written,
                                                  Lane& lane) {
  const Site& site = write.site;
  const auto refuse = [&](std::string message, std::string help = {}) {
    templates_.report(
        {{0, static_cast<std::uint32_t>(written.text.size())}, std::move(message), std::move(help)},
        written);
    return std::nullopt;
  };
  const Value* value = site.base;
  if (written.text != "base") {
    value = parameter_value(written, site, false);
  } else if (value == nullptr && site.is_reapplied) {
    has_lost_base_ = true;
    value = &write.previous;
  } else if (value == nullptr) {
    return refuse(fmt::format("'base' is the inherited value, but {}", site.no_base),
                  "write the value itself");
  }
  if (value == nullptr || value->is_tainted) return std::nullopt;
  operands_->push_back({.name = written.text, .value = value});
  const TypeModel& type = *value->type;
  if (lane.count != 0 && prefab::detail::is_vector(type.kind) && type.fields.size() == lane.count) {
    lane.has_vector = true;
    value = item_of(*value, lane.index);
  }
  const Kind kind = value->type->kind;
  if (kind > Kind::f64 && kind != Kind::enumeration) {
    return refuse(fmt::format("{} is of the type {}, which this formula cannot take",
                              quote(written.text), type.name),
                  type.fields.empty() ? ""
                                      : fmt::format("name a part of it, as in {}.{}", written.text,
                                                    type.fields[0].name));
  }
  Quantity quantity{
      .type = kind == Kind::boolean ? Quantity::Type::boolean : Quantity::Type::number,
      .enumeration = kind == Kind::enumeration ? value->type : nullptr};
  if (value->form != Form::literal) {
    quantity.open = context_.arena.make(Expression{.value = value});
  } else if (quantity.number = formula_number(*value); !std::isfinite(quantity.number)) {
    return refuse("'base' is infinite, or beyond 2^53, so a formula cannot take it");
  }
  return quantity;
}

Value ValueReader::computed(Value value, Computation computation) {
  std::shared_ptr<Samples>& samples = context_.project.samples;
  if (samples == nullptr) samples = std::make_shared<Samples>();
  computation.samples = samples.get();
  value.form = Form::computed;
  value.computation = context_.arena.make(computation);
  value.is_dynamic = true;
  return value;
}

}  // namespace prefab::toolchain
