#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <prefab/compiler/input.hpp>

namespace prefab::review {

struct NamedInput {
  std::string name;  ///< Such as `'HEAD~1'` or `the working tree`, for messages.
  compiler::Input input;
};

struct InputPair {
  NamedInput before;
  NamedInput after;
};

/// The two sides of `REV` (against the working tree), `A..B` or `A...B`, in the repository of the
/// current folder. With no paths, they are `schemas` and `prefabs` in the nearest folder that has
/// either, from the current one up. A path may be missing on one side. Files are named from the
/// current folder. Throws `Exception`.
InputPair read_git_inputs(const std::string& range,
                          const std::vector<std::filesystem::path>& paths);

}  // namespace prefab::review
