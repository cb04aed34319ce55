// `{$random: [LOW, HIGH]}` and `{$pick: ...}`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

ValueReader::Outcome ValueReader::read_draw(const Write& write) {
  const std::optional<DrawSyntax> draw = grammar_.lower_draw(write.node);
  if (!draw) return std::nullopt;
  const Location where = write.node.entries().front().key.where;
  const Kind kind = write.type().kind;
  if (!write.site.allows_draws)
    return fail(where, fmt::format("{} cannot be left to chance", write.site.closed));
  if (write.site.is_shared) {
    return fail(where, "a shared list or a map cannot hold a draw",
                "each instance needs its own copy: use a list with a 'capacity'");
  }
  if (kind == Kind::variant) {
    return fail(where, "a draw cannot pick a union's case",
                "draw the fields of one case, or pick an enum's value");
  }
  if (kind >= Kind::structure) {
    return fail(
        where,
        fmt::format("a draw gives one value, and {} holds several", quote(write.type().name)),
        "write it on a field or an item");
  }
  const std::optional<Known> outcomes =
      templates_.resolve(draw->outcomes, write.site.scope, *operands_);
  if (!outcomes) return std::nullopt;
  return draw->is_pick ? read_pick(write, *outcomes) : read_random(write, *outcomes);
}

/// Null after a mistake. `previous` is the write's own, or a lane of it.
const Value* ValueReader::read_outcome(const Write& write, const Value& previous, const Node& node,
                                       const Scope& scope) {
  Site site =
      &previous == &write.previous ? write.site : write.site.without_base("not a single number");
  site.scope = scope;
  site.closed = "the outcome of a draw";
  site.allows_draws = site.is_default = false;
  if (is_unwritten(node, scope)) {
    fail(node.where, "an empty cell cannot be the outcome of a draw");
    return nullptr;
  }
  const Value* outcome = merge(previous, node, site);
  if (outcome->is_tainted) return nullptr;
  if (outcome->working != nullptr)
    operands_->insert(operands_->end(), outcome->working->operands.begin(),
                      outcome->working->operands.end());
  if (!outcome->is_dynamic) return outcome;
  if (outcome->has_path) {
    fail(node.where, "a draw cannot pick an entity",
         "pick a number or an enum's value, and let the game choose by that");
  } else {
    fail(node.where, "the outcomes of a draw must be known when baking",
         "make the draw a parameter's default, and use that in a formula");
  }
  return nullptr;
}

ValueReader::Outcome ValueReader::read_random(const Write& write, const Known& bounds) {
  const TypeModel& type = write.type();
  const bool is_vector = prefab::detail::is_vector(type.kind);
  if (!prefab::detail::is_number(type.kind) && (!is_vector || type.kind == Kind::quat)) {
    return fail(write.node.where,
                fmt::format("'$random' is for numbers and vectors, not for {}", quote(type.name)),
                "choose among some values with {$pick: [...]}");
  }
  if (bounds.node->items().size() != 2) {
    context_.mismatch(*bounds.node, "the lowest and the highest value",
                      "write it as in {$random: [1, 6]}");
    return std::nullopt;
  }
  std::array<const Value*, 2> ends{};
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const Node& node = bounds.node->items()[index];
    if (is_vector && type.kind != Kind::color) {
      const Temporarily trial(context_.is_silent, true);
      ends[index] = read_outcome(write, *item_of(write.previous, 0), node, bounds.scope);
    }
    if (ends[index] == nullptr)
      ends[index] = read_outcome(write, write.previous, node, bounds.scope);
    if (ends[index] == nullptr) return std::nullopt;
  }
  for (std::size_t lane = 0; lane < std::max<std::size_t>(type.fields.size(), 1); ++lane) {
    const auto number = [&](const Value* end) {
      return formula_number(end->items().empty() ? *end : *end->items()[lane]);
    };
    const double width = number(ends[1]) - number(ends[0]);
    if (!std::isfinite(width) ||
        (prefab::detail::is_integer(type.kind) && width >= prefab::detail::largest_whole_number))
      return fail(bounds.node->where,
                  "the bounds of a draw must be finite, and whole numbers within 2^53");
    if (width < 0)
      return fail(bounds.node->where, "the lowest value of this draw is above its highest",
                  "swap them");
  }
  return drawn(write, ends, {}, ends[0]->items().empty() && ends[1]->items().empty());
}

ValueReader::Outcome ValueReader::read_pick(const Write& write, const Known& choices) {
  const Node& node = *choices.node;
  if (node.has_text() || node.size == 0) {
    context_.mismatch(node, "values to pick from",
                      "write it as in {$pick: [a, b]}, or with weights {$pick: {a: 3, b: 1}}");
    return std::nullopt;
  }
  const Value& no_weight = *implied(*context_.project.schema.find("f64"), {});
  std::vector<const Value*> outcomes;
  std::vector<double> weights;
  double total = 0;
  for (std::size_t index = 0; index < node.size; ++index) {
    const Entry* entry = node.is(NodeKind::map) ? &node.entries()[index] : nullptr;
    const Value* outcome = read_outcome(
        write, write.previous, entry != nullptr ? entry->key : node.items()[index], choices.scope);
    const Value* weight =
        entry != nullptr ? read_outcome(write, no_weight, entry->value, choices.scope) : nullptr;
    if (outcome == nullptr || (entry != nullptr && weight == nullptr)) return std::nullopt;
    const double share = entry != nullptr ? formula_number(*weight) : 1;
    if (total += share; share < 0 || !std::isfinite(total))
      return fail(weight->where, "a weight must be finite, and not below 0");
    if (share == 0) continue;
    outcomes.push_back(outcome);
    weights.push_back(share);
  }
  if (outcomes.empty()) return fail(node.where, "all the weights of this pick are 0");
  return drawn(write, outcomes, weights, true);
}

/// A vector is drawn in its lanes, so that a later line can change one of them.
Value ValueReader::drawn(const Write& write, std::span<const Value* const> outcomes,
                         std::span<const double> weights, bool has_one_draw) {
  const Site& site = write.site;
  Draw draw{context_.arena.copy(outcomes), context_.arena.copy(weights), site.key,
            site.is_in_parameter};
  Value value = blank(write);
  if (!prefab::detail::is_vector(value.type->kind)) return computed(value, {.draw = draw});
  const Working* working =
      operands_->empty() ? nullptr : templates_.keep({}, *operands_, site.scope.round);
  const std::span<const Value*> lanes =
      context_.arena.array<const Value*>(value.type->fields.size());
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    const std::span<const Value*> own = context_.arena.array<const Value*>(outcomes.size());
    std::ranges::transform(outcomes, own.begin(), [&](const Value* one) {
      return one->items().empty() ? one : one->items()[index];
    });
    draw.outcomes = own;
    if (!has_one_draw) draw.key = key_below(site.key, value.type->fields[index]);
    Value lane = blank({*item_of(write.previous, index), write.node, site});
    lane.working = working;
    lanes[index] = context_.arena.make(computed(lane, {.draw = draw}));
  }
  value.set_items(lanes);
  return value;
}

}  // namespace prefab::toolchain
