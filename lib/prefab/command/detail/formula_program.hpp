// Works out a sealed buffer's formulas.
//
// Their steps are compiled into instructions on registers. Each instruction ends with
// `(x + before) * factor + after`, which takes in the constants around it and rounds exactly as the
// steps would. So the usual formula or draw is one instruction:
//
//   40 + 8 * ($level - 1)    ->    r0 = ($level + -1) * 8 + 40
//
// An instruction runs for many instances at a time. It does not notice a failure, which travels on
// as NaN or infinity; the steps are then gone through one by one, to find the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/command/detail/formula.hpp>
#include <prefab/core/result.hpp>

namespace prefab::detail {

struct BufferData;

/// The seed of each of some instances.
struct Seeds {
  std::uint64_t operator[](std::size_t instance) const {
    return each == nullptr ? first + instance * step : load<std::uint64_t>(each + instance * step);
  }

  std::uint64_t first = 0;
  std::uint64_t step = 1;
  const std::byte* each = nullptr;  ///< If not null, they lie here, `step` bytes apart.
};

/// What a `chance` step gives.
double draw(const FormulaStep& step, std::uint64_t seed);

class FormulaProgram {
 public:
  FormulaProgram() = default;
  /// The buffer's formulas have been checked, and it has its `ParameterTable`.
  explicit FormulaProgram(const BufferData& data);

  /// One instance's results lie together, each in whole words.
  std::size_t results_size() const { return results_size_; }
  std::size_t result_offset(std::size_t formula) const { return formulas_[formula].result_offset; }

  /// Writes the results of `count` instances from `results` on, `stride` bytes apart. `sources` has
  /// the arguments, and room for the formulas, which it binds to those results.
  Result<> run(const BufferData& data, BoundArgument* sources, std::size_t count, Seeds seeds,
               std::byte* results, std::size_t stride) const;
  /// The same within one row of the `ParameterTable`. Returns false if it takes `run` to tell.
  bool run_on_row(std::byte* row, std::uint64_t given, std::uint64_t seed) const;

 private:
  enum class Code : std::uint8_t {
    // clang-format off
    number, source_f32, source_i32, source, chance, whole_chance, copy, add, subtract, multiply,
    divide, floor, apply,
    // clang-format on
  };
  struct Instruction {
    Code code = Code::number;
    FormulaOperation operation = FormulaOperation::number;
    Kind kind = Kind::f64;
    std::uint8_t from = 0;  ///< The register of its first operand. The others follow.
    std::uint8_t to = 0;
    bool ends_formula = false;
    std::uint32_t source = 0;
    std::uint32_t offset = 0;
    std::uint32_t row_offset = 0;
    std::uint64_t bits = 0;  ///< A source's bit in the `ParameterTable`, or a draw's key.
    double number = 0;       ///< A constant, a source that has no argument, or a draw's count.
    double before = 0;
    double factor = 1;
    double after = 0;
  };
  enum class Ending : std::uint8_t { f32, integer, f64, boolean, choice };
  struct Compiled {
    const Formula* formula;
    Ending ending;
    std::uint32_t instruction_count;
    std::uint64_t default_bit;  ///< That of the parameter whose default it is, or 0.
    std::uint32_t default_row_offset;
    std::size_t result_offset;
    /// A result within these is in range. One that is not may still be.
    double low;
    double high;
    std::vector<double> thresholds;  ///< The sums of a pick's weights, up to the last that counts.
  };
  class Compiler;

  /// The key that takes in the step's `later_seed`.
  static std::uint64_t full_key(const FormulaStep& step);

  template <std::size_t Width, class Sources>
  static const Instruction* execute(const Instruction* next, double (*registers)[Width],
                                    std::size_t count, const Sources& sources);
  static bool finish(const Compiled& compiled, double number, std::byte* result);

  std::vector<Instruction> instructions_;
  std::vector<Compiled> formulas_;
  std::size_t results_size_ = 0;
  std::size_t results_in_row_ = 0;
};

}  // namespace prefab::detail
