// Turns the typed tree of a prefab into one with no `for`, no `if`, and no `$` in any name, so that
// resolving sees only ordinary prefabs and children.
//
//   post_$(i): {for: {i: 3}, if: $i != 1, extends: $kind, components: {A: {x: $i}}}
//
// becomes `post_0` and `post_2`, each with its bases and its `round`. Values are not touched: all
// rounds share the node {x: $i}, and the round gives it its meaning when it is read.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include <toolchain/language/read/templates.hpp>

namespace prefab::toolchain {

class LoopExpander {
 public:
  explicit LoopExpander(Context& context) : context_(context), templates_(*context.templates) {}

  /// A loop that nests this prefab is then held to the limits with all its entities.
  void offer_as_base(const PrefabSyntax& prefab) {
    if (prefab.loop.empty()) prefabs_.emplace(prefab.name.text, &prefab);
  }
  /// Calls `declare` for each prefab that this one stands for.
  void expand(const PrefabSyntax& prefab, const std::function<void(const PrefabSyntax&)>& declare);

 private:
  /// What one variable runs over.
  struct Span {
    std::uint64_t count = 0;
    const Node* list = nullptr;  ///< Null if it counts.
    bool is_inline = false;
  };
  /// At least what something expands to. Doubles cannot overflow.
  struct Cost {
    double entities = 0;
    double values = 0;
  };
  using Visit = std::function<void(const EntitySyntax&)>;

  std::optional<Span> span_of(const Node& node, const Round* round, Operands& operands);
  std::optional<Quantity> quantity_for(const Node& node, Quantity::Type wanted,
                                       std::string_view what, const Round* round,
                                       Operands& operands);
  Round round_at(const Entry& variable, const Span& span, std::uint64_t index, const Round* outer);

  bool check_cost(const EntitySyntax& entity);
  Cost cost_of(const EntitySyntax& entity, std::size_t variable, const Round* round);
  Cost cost_of_one(const EntitySyntax& entity, const Round* round);
  Cost cost_of_base(std::string_view name);
  double weight_of(const TypeModel& type);
  bool is_over(const Cost& cost) const;

  /// These return false if a mistake has cost a round.
  bool expand_entity(const EntitySyntax& entity, const Round* round, const Visit& visit);
  bool for_each_round(const EntitySyntax& entity, std::size_t variable, const Round* round,
                      Operands& operands, const Visit& visit);
  bool instantiate(const EntitySyntax& entity, const Round* round, Operands& operands,
                   const Visit& visit);
  std::span<const EntitySyntax> expand_all(std::span<const EntitySyntax> entities,
                                           const Round* round, std::uint8_t& unsure);
  bool add_names(const Node& node, const Scope& scope, Location use, Operands& operands,
                 std::vector<Name>& names);
  bool fill_names(std::span<const Name>& names, const Scope& scope, Operands& operands);
  bool fill_keys(std::span<const Entry>& entries, const Scope& scope, Operands& operands,
                 bool may_repeat);

  Context& context_;
  Templates& templates_;
  std::unordered_map<std::string_view, const PrefabSyntax*> prefabs_;
  std::unordered_map<std::string_view, Cost> base_costs_;
  std::unordered_map<const TypeModel*, double> weights_;
  std::vector<std::string_view> numerals_;
  Cost spent_;
  std::size_t base_depth_ = 0;
};

}  // namespace prefab::toolchain
