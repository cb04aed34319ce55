// How templating came by a value, kept for `explain`, for `diff` and for messages.
//
//   constants: {health: 40, boss: $health * 10}
//   max: $boss + $i
//
// gives `max` the working "$boss + $i" with two inputs. The first is "400" at the line of `boss`,
// and has the working "$health * 10" in turn.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <toolchain/language/model/syntax_tree.hpp>

namespace prefab::toolchain {

struct Value;

/// One name that a line used.
struct Operand {
  std::string_view name;  ///< As it is written: "$row.damage", "base".
  Location where;         ///< Of the constant's value, the cell or the loop's item.
  std::string_view text;  ///< What that is, for a person.
  const Working* working = nullptr;
  const Value* value = nullptr;  ///< For `base` and a parameter, in place of the three above.
};

struct Working {
  std::string_view text;  ///< The line's own, with its `$name`s.
  std::span<const Operand> operands;
  const Round* round = nullptr;
};

/// One loop variable with one of its values, within all the loops and variables before it.
struct Round {
  Name variable;
  Node value;
  const Round* outer = nullptr;
  bool is_inline = false;  ///< The value stands in the `for`, and sees the variables of `outer`.
};

/// A scalar's text, and an outline of anything else.
std::string outline_of(const Node& node);
/// "i = 3, side = left".
std::string describe_round(const Round& round);

}  // namespace prefab::toolchain
