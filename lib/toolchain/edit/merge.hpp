#pragma once

#include <optional>
#include <string>

#include <toolchain/edit/merged_text.hpp>

namespace prefab::toolchain {

struct MergeResult {
  std::string bytes;
  bool has_conflict = false;
};

struct MergeInput {
  std::string base;
  std::string ours;
  std::string theirs;
  /// What git makes of them. Nothing if it cannot merge them at all, as with UTF-16.
  std::optional<MergeResult> by_lines;
  ConflictMarkers markers;
};

/// Merges a file of the language by its structure, where a merge by lines falls short. For any
/// other file it gives `by_lines`.
std::optional<MergeResult> merge_file(const MergeInput& input);

}  // namespace prefab::toolchain
