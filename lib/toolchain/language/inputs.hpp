// Reads and parses a project's sources, several at once.
#pragma once

#include <string_view>
#include <vector>

#include <toolchain/language/project.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

struct Documents {
  std::vector<Node> roots;
  /// The text of each file that could not be parsed.
  std::vector<std::string_view> unparsed;
};

/// Fills in the project's sources, and its report's files, folders and `Status::unreadable`.
Documents read_inputs(Input input, const ProjectOptions& options, Project& project,
                      Reporter& reporter);

}  // namespace prefab::toolchain
