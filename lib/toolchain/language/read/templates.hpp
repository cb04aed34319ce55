// Gives `$name` and `$(...)` their meaning: constants, loop variables and cells, and the formulas
// and text that are made of them. Parameters and `base` have types, so they are the value reader's.
//
// A name leads to a YAML node, not to a value, since each use reads that node as its own type. The
// node comes with the names that *it* can see, which are never those of the use:
//
//   constants: {home: [$x, 0], x: 3}
//   position: $home         reads [$x, 0] as a vec2, and its $x is the constant, whatever loop
//                           variables or parameters are in sight here
//
// All functions report what goes wrong, and then give nothing.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/read/context.hpp>
#include <toolchain/language/read/references.hpp>

namespace prefab::toolchain {

/// The names that are in sight. The default has none, as in a schema.
struct Scope {
  bool has_constants = false;
  const Round* round = nullptr;
  const ResolvedEntity* root = nullptr;  ///< Has the parameters.
  /// It settles what prefabs and children there are, before any prefab's parameters are known.
  bool is_structure = false;
};

struct Known {
  const Node* node;
  Scope scope;
};

using Operands = std::vector<Operand>;

/// Which lane of how many a formula is worked out for. With a count of 0, it is no vector's.
struct Lane {
  std::size_t index = 0;
  std::size_t count = 0;
  bool has_vector = false;  ///< Set once an operand is one.
};

class Templates {
 public:
  enum class Meaning : std::uint8_t { variable, parameter, constant, unknown };
  /// Gives `base`, or a parameter that is written as `$name.key`.
  using OpenOperand = std::function<std::optional<Quantity>(const Name& written)>;

  explicit Templates(Context& context) : context_(context) {}

  /// Of the first name in `$name.key`, which may lack its '$'.
  Meaning meaning_of(std::string_view reference, const Scope& scope) const;
  /// Whether a node is just `$name` or `$name.key` of a loop variable or a constant, or should be.
  bool is_known(const Node& node, const Scope& scope) const;
  /// Follows a `$name.key` to what is no such name, and adds the way there to `operands`.
  std::optional<Known> look_up(const Name& reference, const Scope& scope, Operands& operands);
  /// The same if the node `is_known`, and else the node itself.
  std::optional<Known> resolve(const Node& node, const Scope& scope, Operands& operands);
  Problem& report_unknown(const Name& reference, const Scope& scope);

  /// Fills in each `$(...)`. In a value, a leading `$$` also turns into one '$'.
  std::optional<std::string_view> fill(const Name& text, const Scope& scope, Operands& operands,
                                       bool is_value = false);

  /// It lasts as long as this object does.
  const Formula& parse(std::string_view text, Names names = Names::with_dollar);
  std::optional<Quantity> compute(const Name& text, const Formula& formula, const Scope& scope,
                                  Lane& lane, Operands& operands, const OpenOperand& open = {});
  void report(const FormulaError& error, const Name& text);
  /// What a node comes to if it is read with no type: a literal, a name, a formula or text.
  std::optional<Quantity> quantity_of(const Node& node, const Scope& scope, Lane& lane,
                                      Operands& operands);
  /// A scalar's text, or a cell's with its decimal comma as a point.
  std::optional<std::string> number_text(const Node& node);

  /// The innermost round may lie on the stack until its `if` has passed; all others last.
  const Round* lasting_copy(const Round* round);
  const Working* keep(std::string_view text, const Operands& operands, const Round* round);

  // In constants.cpp:
  /// Finds cycles and constants that expand too far, before any is used.
  void check_constants();
  /// Reports the names in structure that are parameters or unknown, once prefabs are resolved.
  void check_structure();

 private:
  struct Computed {
    Quantity quantity;
    const Working* working;
    std::string_view shown;
    bool has_vector;
  };

  std::optional<Known> first_of(const Name& head, const Scope& scope);
  const Node* key_of(const Node& map, const Name& key, std::string_view whole);
  std::optional<Quantity> quantity_of(const Known& known, Lane& lane, Operand& operand);
  std::optional<Quantity> lane_of(const Known& vector, Lane& lane, Operands& operands);
  std::optional<Computed> compute_anew(const Known& known, const Lane& lane);

  // In filling.cpp:
  static std::string text_of_result(const Quantity& result);
  bool is_filled_in(const Name& inside, const Scope& scope);
  std::optional<std::string> text_for(const Name& inside, const Scope& scope, Operands& operands);

  Context& context_;
  std::array<std::unordered_map<std::string_view, Formula>, 2> formulas_;  // By `Names`.
  /// By a scalar's text, its scope and a lane. Else constants that each use the last twice would
  /// take for ever.
  std::map<std::tuple<const void*, std::size_t, const Round*, std::size_t, std::size_t>, Computed>
      computed_;
  std::unordered_map<const void*, std::unordered_map<std::string_view, const Node*>> large_maps_;
  std::map<Location, std::pair<std::string_view, const Round*>> in_structure_;
};

inline bool is_empty_cell(const Node& node) {
  return node.style == Style::cell && node.is(NodeKind::scalar) && node.size == 0;
}

}  // namespace prefab::toolchain
