#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prefab::toolchain {

/// Each with its line end.
std::vector<std::string_view> split_lines(std::string_view text);

/// The old lines from `old_begin` up to `old_end` have become those between the other two.
struct Hunk {
  std::size_t old_begin;
  std::size_t old_end;
  std::size_t new_begin;
  std::size_t new_end;
};

/// In order, with at least one equal line between any two.
std::vector<Hunk> diff_lines(std::span<const std::string_view> before,
                             std::span<const std::string_view> after);

/// As `git apply` reads it.
std::string unified_diff(std::string_view name, std::string_view before, std::string_view after);

}  // namespace prefab::toolchain
