// The limits that no option raises. docs/command-line.md lists them.
#pragma once

#include <cstddef>

namespace prefab::toolchain {

inline constexpr std::size_t max_file_size = std::size_t{256} << 20U;
inline constexpr std::size_t max_yaml_depth = 200;
inline constexpr std::size_t max_child_depth = 64;
inline constexpr std::size_t max_diagnostics = 5000;

}  // namespace prefab::toolchain
