#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <toolchain/review/diff/side.hpp>

namespace prefab::review {

// Both of these read the repository of the current folder, and throw `Exception`. With no paths,
// each side has those of its own project file, or else `schemas` and `prefabs`, in the nearest
// folder in which any side has one of the three. A path may be missing on some sides. Files are
// named from the current folder.

/// The old and the new side of `REV` (against the working tree), `A..B` or `A...B`.
std::vector<SideInput> git_range_inputs(const std::string& range,
                                        const std::vector<std::filesystem::path>& paths);
/// The merge base of a merge commit's two parents, those parents, and the commit.
std::vector<SideInput> git_merge_inputs(const std::string& revision,
                                        const std::vector<std::filesystem::path>& paths);

/// The sources at these paths on the disk, in memory, so that a revision can have them as context.
Input read_from_disk(const std::vector<std::filesystem::path>& paths);

}  // namespace prefab::review
