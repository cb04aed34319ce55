// Finds a project's files, and parses them.
#pragma once

#include <filesystem>
#include <vector>

#include <prefab/compiler/detail/project.hpp>
#include <prefab/compiler/detail/reporter.hpp>

namespace prefab::compiler::detail {

/// Whether a search takes a file of this name, and whether it enters a folder of this name.
bool is_source_file(const std::filesystem::path& path);
bool is_searched_folder(const std::filesystem::path& path);

struct Documents {
  std::vector<Node> roots;
  /// The text of each file that could not be parsed.
  std::vector<std::string_view> unparsed;
};

/// Fills in the project's sources, and its report's files, folders and `Status::unreadable`.
Documents read_inputs(Input input, const ProjectOptions& options, Project& project,
                      Reporter& reporter);

}  // namespace prefab::compiler::detail
