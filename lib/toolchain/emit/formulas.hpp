// Turns the computations of one prefab into the formulas of its buffer.
//
// A buffer's formula gives one value of one type, so a `Program` is cut wherever it rounds or
// draws. With `size` a parameter whose default is a draw, `100 * $size` in an i32 becomes:
//
//   source 0   the parameter
//   source 1   f32, the default of source 0:  chance * 1.5 + 0.5
//   source 2   i32:                           100 * source 1
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include <prefab/command/detail/recording.hpp>
#include <toolchain/emit/encode.hpp>
#include <toolchain/language/model/computation.hpp>

namespace prefab::toolchain {

using prefab::detail::SourcePart;

class FormulaRecorder {
 public:
  FormulaRecorder(prefab::detail::Recording& recording, Encoder& encoder, const Registry& registry)
      : recording_(recording), encoder_(encoder), registry_(registry) {}

  /// Call it for each of the buffer's parameters in order, once all are declared.
  void add_parameter(const FieldModel& parameter, const Encoded& default_value);
  /// Where a spawn finds a value that `varies`. `positions` is as for `program_of`.
  SourcePart source_of(const Bound& value, std::uint64_t positions);

 private:
  using Formula = prefab::detail::Formula;

  SourcePart source_of_argument(const Bound& argument);
  Formula last_formula_of(const Program& program);
  Formula formula_of_draw(const Step& step);
  SourcePart add(Formula formula, const Value& computed);

  prefab::detail::Recording& recording_;
  Encoder& encoder_;
  const Registry& registry_;
  std::unordered_map<const FieldModel*, std::uint32_t> parameters_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>
      defaults_;                                          // By source and offset.
  std::unordered_map<std::string, std::uint32_t> known_;  // So that equal ones run once.
};

}  // namespace prefab::toolchain
