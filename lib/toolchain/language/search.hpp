// Finds a project's files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <toolchain/language/project.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

/// Whether a search takes a file of this name, and whether it enters a folder of this name.
bool is_source_file(const std::filesystem::path& path);
bool is_searched_folder(const std::filesystem::path& path);

/// One of a project's sources, which may not have been read yet.
struct FoundSource {
  SourceText* source;
  std::uint32_t file;          ///< As in `Location`.
  std::filesystem::path path;  ///< Empty for a source that is already in memory.
  std::uintmax_t size;
};

/// Adds the sources of both inputs to the project, and their files and folders to its report.
std::vector<FoundSource> find_sources(Input input, Input context, Project& project,
                                      Reporter& reporter);

}  // namespace prefab::toolchain
