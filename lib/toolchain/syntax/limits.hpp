// The limits that no option raises. docs/command-line.md lists them.
#pragma once

#include <cstddef>

namespace prefab::toolchain {

inline constexpr std::size_t max_file_size = std::size_t{256} << 20U;
inline constexpr std::size_t max_yaml_depth = 200;
inline constexpr std::size_t max_child_depth = 64;
inline constexpr std::size_t max_loop_variables = 64;  ///< In sight at once.
inline constexpr std::size_t max_table_cells = 4'000'000;
/// Brackets, calls and signs, one in another.
inline constexpr std::size_t max_formula_nesting = 32;
inline constexpr std::size_t max_formula_terms = 256;   ///< Operands and operations, as written.
inline constexpr std::size_t max_formula_steps = 1024;  ///< With all that `base` and `with` put in.
inline constexpr std::size_t max_constant_depth = 200;  ///< Constants that use one another.
/// What `$(...)` adds to a text.
inline constexpr std::size_t max_filled_size = std::size_t{1} << 16U;
inline constexpr std::size_t max_diagnostics = 5000;

}  // namespace prefab::toolchain
