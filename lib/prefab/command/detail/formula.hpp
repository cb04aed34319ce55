// A value that each spawn works out, from its arguments and its seed.
//
// To patches, a formula's result is one more argument. Both are *sources*, numbered in one row:
// first the buffer's parameters, and then its formulas. With `level` as parameter 0, the formula
// `40 + 8 * $level` is source 1, and has the steps
//
//   number 40, number 8, source 0, multiply, add
//
// Each step takes its operands off a stack, and puts its result there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <prefab/command/detail/arithmetic.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// How many numbers a formula's stack may hold.
inline constexpr std::size_t max_formula_depth = 80;
inline constexpr std::size_t max_formulas = std::size_t{1} << 22U;

/// A whole part of a parameter, or of an earlier formula's result.
struct SourcePart {
  std::uint32_t source = 0;
  std::uint32_t offset = 0;
  const Type* type = nullptr;
};

/// Where a source's value for each instance lies. For a parameter with no argument, `first` is
/// null.
struct BoundArgument {
  const std::byte* first = nullptr;
  std::size_t stride = 0;  ///< Zero if all instances share one value.
};

/// A range that a part of a source must lie in, because of where it ends up.
struct Constraint {
  std::uint32_t parameter = 0;  ///< The source.
  std::uint32_t offset = 0;
  const Type* part = nullptr;
  Range range;
  std::string owner;  ///< Whose range it is, such as `Health.current`.
  /// It comes from a field, and so can be worked out again from the patches. The others come from
  /// parameters, and are kept through flattening and baking.
  bool from_field = false;
};

struct FormulaStep {
  FormulaOperation operation = FormulaOperation::number;
  double number = 0;  ///< For `number`. It is finite.
  SourcePart part{};  ///< For `source`: a number or a bool.
  /// `chance` gives a number from 0 up to, but not with, 1. That depends on nothing but this key
  /// and a seed: the instance's own, plus `later_seed` in what was flattened from a call.
  std::uint64_t key = 0;
  std::uint64_t later_seed = 0;
};

struct Formula {
  /// Of the result. Without `weights` it is a number, to which the last step's is rounded, or a
  /// bool. With them it is any type that a parameter may have, and that holds no entity.
  const Type* type = nullptr;
  Text text{};  ///< As it was written, for errors and for diffs.
  std::vector<FormulaStep> steps{};
  /// If there are any, the result is one of as many `choices`, which lie side by side. The last
  /// step gives a number from 0 to 1, of which each choice has a share by its weight.
  std::vector<double> weights{};
  std::vector<std::byte> choices{};
  /// It is the default of this part of a parameter: if a spawn has an argument for that parameter,
  /// the result is that part of the argument.
  std::optional<SourcePart> default_of{};
  std::vector<Constraint> constraints{};  ///< Its buffer gathers these.
};

struct BufferData;

/// Whether it can be the buffer's next formula. Gives a whole sentence if not.
std::optional<std::string> check_formula(const BufferData& data, const Formula& formula);

/// The kind that a formula reads a value of the type as: an enum is its integer.
inline Kind operand_kind(const Type& type) {
  return type.kind == Kind::enumeration ? type.item->kind : type.kind;
}

/// A number or a bool as a formula sees it. NaN for an integer beyond 2^53.
double formula_operand(Kind kind, const std::byte* value);

/// How many seeds, from an instance's own on, their draws take.
std::uint64_t seeds_taken(const std::vector<Formula>& formulas);

/// Roughly the bytes that it takes in memory, compiled form included.
std::uint64_t weight_of(const Formula& formula);

/// The numbers of a kind that a formula may give, and that lie within the range.
std::pair<double, double> limits_within(Kind kind, const Range& range);

}  // namespace prefab::detail
