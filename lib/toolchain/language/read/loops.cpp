#include <toolchain/language/read/loops.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <prefab/core/detail/sizes.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

Scope structure_in(const Round* round) { return {true, round, nullptr, true}; }

bool mentions(const Node& node, std::string_view name) {
  const auto in_item = [&](const Node& item) { return mentions(item, name); };
  const auto in_entry = [&](const Entry& entry) { return mentions(entry.value, name); };
  const std::vector<std::string_view> names = names_in(node.text());
  return std::find(names.begin(), names.end(), name) != names.end() ||
         std::any_of(node.items().begin(), node.items().end(), in_item) ||
         std::any_of(node.entries().begin(), node.entries().end(), in_entry);
}

/// Whether any `for` from the variable `first` on, or further down, uses this name.
bool loops_over(const EntitySyntax& entity, std::size_t first, std::string_view name) {
  const auto in_variable = [&](const Entry& entry) { return mentions(entry.value, name); };
  const auto below = [&](const EntitySyntax& inner) {
    return inner.is_template && loops_over(inner, 0, name);
  };
  return std::ranges::any_of(entity.loop.subspan(first), in_variable) ||
         std::ranges::any_of(entity.overrides, below) ||
         std::ranges::any_of(entity.children, below);
}

/// Outside loops a `$(...)` that names no constant stays, and in a name that is seldom meant.
void warn_of_unfilled(Context& context, const Name& written, std::string_view filled) {
  const std::string_view text = written.text;
  for (std::size_t at = text.find("$("); at != text.npos; at = text.find("$(", at + 2)) {
    const std::optional<std::string_view> inside = between_brackets(text, at + 1);
    if (!inside || (at > 0 && text[at - 1] == '$')) continue;
    const std::string_view slot = text.substr(at, inside->size() + 3);
    if (filled.find(slot) == filled.npos) continue;
    const std::vector<std::string_view> names = names_in(*inside);
    // In the words of the warning about a misspelt constant, so that only one of the two is given.
    context.reporter
        .warning(context.part_of(written, at + 2, inside->size()).where,
                 fmt::format("'{}' stays as it is: {} is no constant", slot,
                             quote(names.empty() ? *inside : names.front())))
        .help("is a 'for' missing here? Outside loops, only constants are put into a name");
  }
}

}  // namespace

std::optional<Quantity> LoopExpander::quantity_for(const Node& node, Quantity::Type wanted,
                                                   std::string_view what, const Round* round,
                                                   Operands& operands) {
  const Scope scope = structure_in(round);
  const bool is_alone = templates_.is_known(node, scope);
  const bool is_literal = Quantity::of_literal(node.text()).type != Quantity::Type::text;
  const Formula* formula = node.is(NodeKind::scalar) && !is_alone && !is_literal
                               ? &templates_.parse(node.text())
                               : nullptr;
  const bool is_formula =
      formula != nullptr && (!formula->error || looks_like_formula(node.text()));
  Lane lane;
  const std::optional<Quantity> quantity =
      is_formula ? templates_.compute(name_of(node), *formula, scope, lane, operands)
                 : templates_.quantity_of(node, scope, lane, operands);
  if (!quantity || quantity->type == wanted) return quantity;
  const std::string found = quantity->type == Quantity::Type::other ? std::string(*quantity->text)
                            : quantity->cell && quantity->text->empty() ? "an empty cell"
                            : quantity->text                            ? quote(*quantity->text)
                            : quantity->type == Quantity::Type::number  ? "a number"
                                                                        : "true or false";
  std::string help =
      wanted == Quantity::Type::boolean ? "compare it, as in $i != 0 or $row.name != ''" : "";
  if (!node.text().empty() && !node.text().starts_with('$') &&
      templates_.meaning_of(node.text(), scope) != Templates::Meaning::unknown)
    help = fmt::format("did you mean {}?", quote('$' + std::string(node.text())));
  context_.reporter
      .error(quantity->cell ? quantity->cell : node.where,
             fmt::format("expected {}, but found {}", what, found))
      .help(std::move(help))
      .note(node.where, "it is used here");
  return std::nullopt;
}

std::optional<LoopExpander::Span> LoopExpander::span_of(const Node& node, const Round* round,
                                                        Operands& operands) {
  // A list as a whole decides nothing: each of its items does, for its own round.
  Operands way;
  const std::optional<Known> known = templates_.resolve(node, structure_in(round), way);
  if (!known) return std::nullopt;
  if (known->node->is(NodeKind::list)) {
    if (!way.empty()) operands.insert(operands.end(), way.begin(), way.end() - 1);
    return Span{known->node->size, known->node, known->scope.is_structure};
  }
  if (!dollar_hint(*known->node).empty()) {
    context_.mismatch(*known->node, "a count or a list");
    return std::nullopt;
  }
  const std::optional<Quantity> count =
      quantity_for(node, Quantity::Type::number, "a count or a list", round, operands);
  if (!count) return std::nullopt;
  const double whole = count->text ? count->number : std::round(count->number);
  if (whole >= 0 && whole == std::floor(whole))
    return Span{static_cast<std::uint64_t>(std::min(whole, prefab::detail::largest_whole_number))};
  context_.reporter.error(count->cell ? count->cell : node.where,
                          fmt::format("a loop cannot run {} times", count->number));
  return std::nullopt;
}

Round LoopExpander::round_at(const Entry& variable, const Span& span, std::uint64_t index,
                             const Round* outer) {
  if (span.list != nullptr)
    return {name_of(variable.key), span.list->items()[prefab::detail::to_size(index)], outer,
            span.is_inline};
  while (numerals_.size() <= index)
    numerals_.push_back(context_.arena.keep(std::to_string(numerals_.size())));
  return {name_of(variable.key),
          Node::scalar(numerals_[prefab::detail::to_size(index)], variable.key), outer};
}

bool LoopExpander::is_over(const Cost& cost) const {
  const Limits& limits = context_.options.read.limits;
  return cost.entities > static_cast<double>(limits.entities) ||
         cost.values > static_cast<double>(limits.values);
}

double LoopExpander::weight_of(const TypeModel& type) {
  if (const auto found = weights_.find(&type); found != weights_.end()) return found->second;
  double weight = 1 + (type.kind == Kind::array ? type.count * weight_of(*type.item) : 0);
  if (type.kind != Kind::variant) {
    for (const FieldModel& field : type.fields) weight += weight_of(*field.type);
  }
  return weights_[&type] = weight;
}

LoopExpander::Cost LoopExpander::cost_of_base(std::string_view name) {
  const auto prefab = prefabs_.find(name);
  if (prefab == prefabs_.end() || base_depth_ == max_child_depth) return {};
  if (const auto [known, is_new] = base_costs_.try_emplace(name); !is_new) return known->second;
  const Temporarily deeper(base_depth_, base_depth_ + 1);
  const Cost cost = cost_of_one(*prefab->second, nullptr);
  return base_costs_[name] = cost;
}

LoopExpander::Cost LoopExpander::cost_of_one(const EntitySyntax& entity, const Round* round) {
  Cost cost{1};
  for (const Entry& component : entity.components) {
    if (const TypeModel* type = context_.project.schema.find(component.key.text()))
      cost.values += weight_of(*type);
  }
  const auto removes = [](const EntitySyntax& one) { return one.removals != nullptr; };
  if (!entity.bases.empty() && !removes(entity) &&
      std::ranges::none_of(entity.overrides, removes)) {
    const Cost base = cost_of_base(entity.bases.front().text);
    cost = {std::max(cost.entities, base.entities), std::max(cost.values, base.values)};
  }
  const auto add = [&](std::span<const EntitySyntax> children) {
    for (const EntitySyntax& child : children) {
      const Cost part = is_over(cost) ? Cost{} : cost_of(child, 0, round);
      cost = {cost.entities + part.entities, cost.values + part.values};
    }
  };
  add(entity.children);
  for (const EntitySyntax& entry : entity.overrides) add(entry.children);
  return cost;
}

/// Rounds are only walked where a later loop depends on them, and then only up to the limit.
LoopExpander::Cost LoopExpander::cost_of(const EntitySyntax& entity, std::size_t variable,
                                         const Round* round) {
  if (entity.has_broken_loop) return {};
  if (variable == entity.loop.size()) return cost_of_one(entity, round);
  const Entry& entry = entity.loop[variable];
  Operands unused;
  const Span span = span_of(entry.value, round, unused).value_or(Span{});
  const auto count = static_cast<double>(span.count);
  if (span.count == 0 || is_over({count})) return {count};
  const std::uint64_t walked = loops_over(entity, variable + 1, entry.key.text()) ? span.count : 1;
  Cost cost;
  for (std::uint64_t index = 0; index < walked && !is_over(cost); ++index) {
    const Cost one =
        cost_of(entity, variable + 1, context_.arena.make(round_at(entry, span, index, round)));
    // A round whose inner loops are empty takes its time too.
    cost = {cost.entities + std::max(one.entities, 1.0), cost.values + one.values};
  }
  return walked == 1 ? Cost{cost.entities * count, cost.values * count} : cost;
}

bool LoopExpander::check_cost(const EntitySyntax& entity) {
  Cost cost;
  {
    const Temporarily silence(context_.is_silent, true);
    cost = cost_of(entity, 0, nullptr);
  }
  const Cost total{spent_.entities + cost.entities, spent_.values + cost.values};
  if (!is_over(total)) {
    spent_ = total;
    return true;
  }
  const bool is_entities = is_over({total.entities});
  const Limits& limits = context_.options.read.limits;
  const std::string_view unit = is_entities ? "entities" : "values";
  context_.reporter
      .error(entity.loop.front().key.where,
             fmt::format("this loop{} expands to {:.0f} {} or more, over the limit of {}",
                         is_over(cost) ? "" : ", with those before it,",
                         is_entities ? total.entities : total.values, unit,
                         is_entities ? limits.entities : limits.values))
      .help(fmt::format("loops multiply, and rounds that 'if' drops count too; if this size is "
                        "meant, raise --max-{}",
                        unit));
  return false;
}

void LoopExpander::expand(const PrefabSyntax& prefab,
                          const std::function<void(const PrefabSyntax&)>& declare) {
  if (!prefab.is_template) return declare(prefab);
  const bool is_whole = expand_entity(prefab, nullptr, [&](const EntitySyntax& one) {
    declare(*context_.arena.make(PrefabSyntax{one, prefab.parameters, prefab.abstract}));
  });
  if (!is_whole) context_.lose(prefab.name.text);
}

bool LoopExpander::expand_entity(const EntitySyntax& entity, const Round* round,
                                 const Visit& visit) {
  // The cost of a loop has that of all those in it.
  if (entity.has_broken_loop || (round == nullptr && !entity.loop.empty() && !check_cost(entity)))
    return false;
  if (context_.options.record_uses && (!entity.loop.empty() || entity.condition != nullptr))
    context_.project.unread.emplace(entity.name.where, entity.body->range.end);
  Operands operands;
  return for_each_round(entity, 0, round, operands, visit);
}

bool LoopExpander::for_each_round(const EntitySyntax& entity, std::size_t variable,
                                  const Round* round, Operands& operands, const Visit& visit) {
  const Temporarily in_round(context_.round, round);
  if (variable == entity.loop.size()) return instantiate(entity, round, operands, visit);
  const Entry& entry = entity.loop[variable];
  const std::optional<Span> span = span_of(entry.value, round, operands);
  if (!span) return false;
  const std::size_t shared = operands.size();
  bool is_whole = true;
  for (std::uint64_t index = 0; index < span->count; ++index) {
    const Round next = round_at(entry, *span, index, round);
    operands.resize(shared);
    if (span->list != nullptr) operands.push_back({next.variable.text, next.value.where});
    const bool is_last = variable + 1 == entity.loop.size();
    is_whole &= for_each_round(entity, variable + 1,
                               is_last ? &next : templates_.lasting_copy(&next), operands, visit);
  }
  return is_whole;
}

bool LoopExpander::instantiate(const EntitySyntax& entity, const Round* round, Operands& operands,
                               const Visit& visit) {
  if (entity.condition != nullptr) {
    const std::optional<Quantity> holds = quantity_for(*entity.condition, Quantity::Type::boolean,
                                                       "true or false for 'if'", round, operands);
    if (!holds || holds->number == 0) return holds.has_value();
  }
  std::map<Location, std::uint32_t>& unread = context_.project.unread;
  if (const auto found = unread.find(entity.name.where); found != unread.end()) found->second = 0;
  EntitySyntax one = entity;
  one.round = entity.loop.empty() ? round : templates_.lasting_copy(round);
  const Scope scope = structure_in(one.round);
  const std::optional<std::string_view> name = templates_.fill(entity.name, scope, operands);
  if (!name) return false;
  one.name.text = *name;
  if (one.round == nullptr) warn_of_unfilled(context_, entity.name, *name);
  fill_names(one.was, scope, operands);
  if (!fill_names(one.bases, scope, operands)) one.unsure = unsure_of_all;
  if (!fill_keys(one.components, scope, operands, false)) one.unsure |= unsure_components;
  if (!fill_keys(one.events, scope, operands, true)) one.unsure |= unsure_events;
  fill_keys(one.arguments, scope, operands, false);
  if (entity.removals != nullptr) {
    Removals removals = *entity.removals;
    for (std::span<const Name>* names :
         {&removals.components, &removals.events, &removals.children})
      fill_names(*names, scope, operands);
    one.removals = context_.arena.make(removals);
  }
  if (!operands.empty()) one.working = templates_.keep(entity.name.text, operands, one.round);
  one.overrides = expand_all(entity.overrides, one.round, one.unsure);
  one.children = expand_all(entity.children, one.round, one.unsure);
  visit(one);
  return true;
}

std::span<const EntitySyntax> LoopExpander::expand_all(std::span<const EntitySyntax> entities,
                                                       const Round* round, std::uint8_t& unsure) {
  const auto is_plain = [](const EntitySyntax& entity) { return !entity.is_template; };
  if (round == nullptr && std::ranges::all_of(entities, is_plain)) return entities;
  std::vector<EntitySyntax> expanded;
  const Visit add = [&](const EntitySyntax& one) { expanded.push_back(one); };
  for (const EntitySyntax& entity : entities) {
    if (round == nullptr && is_plain(entity)) {
      add(entity);
    } else if (!expand_entity(entity, round, add)) {
      unsure |= unsure_children;
    }
  }
  return context_.arena.copy<EntitySyntax>(expanded);
}

/// A name may be a constant that is a list of names. An empty cell is none.
bool LoopExpander::add_names(const Node& node, const Scope& scope, Location use, Operands& operands,
                             std::vector<Name>& names) {
  const std::optional<Known> known = templates_.resolve(node, scope, operands);
  if (!known) return false;
  const Node& value = *known->node;
  if (value.is(NodeKind::map)) {
    const Temporarily at_use(context_.substituted, Name{node.text(), use});
    context_.mismatch(value, "a name");
    return false;
  }
  for (const Node& item : value.items()) {
    if (!add_names(item, known->scope, use, operands, names)) return false;
  }
  if (!value.is(NodeKind::scalar) || is_empty_cell(value)) return true;
  const bool is_cell = value.style == Style::cell;
  const auto text =
      is_cell ? value.text() : templates_.fill(name_of(value), known->scope, operands);
  if (text) names.push_back({*text, is_cell ? value.where : use});
  return text.has_value();
}

bool LoopExpander::fill_names(std::span<const Name>& names, const Scope& scope,
                              Operands& operands) {
  if (std::ranges::none_of(names,
                           [](const Name& name) { return name.text.find('$') != name.text.npos; }))
    return true;
  std::vector<Name> filled;
  bool is_whole = true;
  for (const Name& name : names)
    is_whole &= add_names(Node::scalar(name.text, {.where = name.where}), scope, name.where,
                          operands, filled);
  names = context_.arena.copy<Name>(filled);
  return is_whole;
}

bool LoopExpander::fill_keys(std::span<const Entry>& entries, const Scope& scope,
                             Operands& operands, bool may_repeat) {
  const auto is_plain = [](const Entry& entry) {
    return entry.key.text().find('$') == std::string_view::npos;
  };
  if (std::ranges::all_of(entries, is_plain)) return true;
  std::vector<Entry> filled;
  std::unordered_set<std::string_view> seen;
  bool is_whole = true;
  for (const auto& [key, value] : entries) {
    std::vector<Name> names;
    is_whole &= add_names(Node::scalar(key.text(), key), scope, key.where, operands, names);
    for (const Name& name : names) {
      if (may_repeat || seen.insert(name.text).second) {
        filled.push_back({Node::scalar(name.text, {.where = name.where}), value});
      } else {
        context_.reporter.error(
            key.where, fmt::format("duplicate key {}: it is written twice", quote(name.text)));
      }
    }
  }
  entries = context_.arena.copy<Entry>(filled);
  return is_whole;
}

}  // namespace prefab::toolchain
