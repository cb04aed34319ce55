// What is left of a formula or a draw once all that is known of it has been worked out.
//
//   Orc:  {params: {level: i32}, components: {Health: {max: $orc_health + 8 * $level}}}
//   Camp: {params: {tier: i32}, children: {a: {extends: Orc, with: {level: 2}},
//                                          b: {extends: Orc, with: {level: $tier + 1}}}}
//
// Orc's `max` is one `Computation`, 40 + 8 * $level, which both children share. As with any
// `$name`, it gets its meaning from a place. At `a` its `Program` comes to the number 56, and
// nothing is left for a spawn to do. At `b` the steps are 40 8 $tier 1 + fit * + fit.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <prefab/command/detail/arithmetic.hpp>
#include <toolchain/language/model/resolved.hpp>

namespace prefab::toolchain {

using prefab::detail::FormulaOperation;

/// An operation if it has operands, else `value` if that is set, else `number`.
struct Expression {
  double number = 0;
  const Value* value = nullptr;  ///< Not literal: a parameter, a part of one, or an earlier line's.
  FormulaOperation operation = FormulaOperation::negate;
  std::array<const Expression*, 3> operands{};
};

struct Draw {
  /// Literal values: the lowest and the highest if there are no weights, else one for each weight.
  std::span<const Value* const> outcomes;
  std::span<const double> weights;
  std::uint64_t key = 0;  ///< Made of the names that lead from its entity down to it.
  bool is_in_parameter = false;
};

/// The fields around a value that have a range.
struct Ranged {
  const FieldModel* field;
  const Ranged* outer;
};

/// The literal values that `follow` has made of a project's computations, for any thread.
struct Samples {
  std::mutex mutex;
  std::map<std::pair<const Value*, std::uint64_t>, Value> values;
};

struct Computation {
  const Expression* formula = nullptr;  ///< Null for a draw.
  Draw draw;
  Samples* samples = nullptr;
  std::string_view text{};  ///< For one from a bundle, which has neither of the first two.
  mutable const Ranged* ranges = nullptr;  ///< Added while the fields around it are read.
};

/// Takes its operands off a stack, and puts its result there.
struct Step {
  enum class Type : std::uint8_t {
    number,
    argument,  ///< Of the root's open parameter, or a part of one.
    draw,      ///< What `computed` draws, for the instance's seed and `key`.
    operation,
    fit,  ///< Ends `computed`: rounds to its type, and holds the result to its ranges.
  };

  Type type = Type::number;
  FormulaOperation operation = FormulaOperation::negate;
  double number = 0;
  Bound argument{};
  const Value* computed = nullptr;
  std::uint64_t key = 0;  ///< It tells apart the places at which one value stands.
};

struct Program {
  std::vector<Step> steps;
  bool varies = false;      ///< Else it is one number.
  bool has_chance = false;  ///< With no arguments given, it depends on a draw.
  /// Its result with no arguments and each draw's first outcome, unless that has a `failure`.
  double sample = 0;
  std::string failure;
  Location failed_at;
  bool is_too_long = false;  ///< Then it has a failure, and no steps.
};

/// `positions` is a key made of the positions of the event and the lists' items that hold it.
Program program_of(const Value& value, const Place& place, std::uint64_t positions = 0);
/// Whether a value that was followed is only a sample, even if a spawn gives no arguments.
inline bool depends_on_chance(const Bound& bound) {
  return bound.sampled != nullptr && program_of(*bound.sampled, *bound.place).has_chance;
}
/// A literal value of the type of `computed` that fits its ranges, even if the program fails.
const Value& sample_of(const Value& computed, const Program& program);
bool equal_computations(const Computation& left, const Computation& right);

/// Keys of draws are made by these, one name or position at a time. They must never change.
std::uint64_t key_below(std::uint64_t key, std::string_view name);
std::uint64_t key_below(std::uint64_t key, std::uint64_t position);
/// A definition counts as the first of its old names, so that a rename moves no draw.
inline std::uint64_t key_below(std::uint64_t key, const Definition& definition) {
  return key_below(key, definition.was.empty() ? definition.name : definition.was.front().text);
}

/// A literal number, bool or enum as a formula sees it. NaN if a double cannot hold it exactly.
double formula_number(const Value& value);
/// `Value::bits` for a formula's result, rounded to `type`, or else why it does not fit.
struct Fitted {
  std::uint64_t bits = 0;
  std::string error;
};
Fitted fit_number(double number, const TypeModel& type);
/// Why `apply` gave NaN for these finite operands.
std::string why_it_fails(FormulaOperation operation, const std::array<double, 3>& operands);

inline unsigned arity(FormulaOperation operation) {
  return static_cast<unsigned>(prefab::detail::operand_count(operation));
}

}  // namespace prefab::toolchain
