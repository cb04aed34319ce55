// `prefab.project` says which files make up a project, so that no command has to be told:
//
//   sources: [schemas, prefabs, levels]
//   asset_root: art
//   bases: [../game/prefab.project]
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include <prefab/compiler/input.hpp>
#include <toolchain/language/file_system.hpp>

namespace prefab::toolchain {

inline constexpr const char* project_file_name = "prefab.project";
/// The sources of a project that has no such file.
inline constexpr std::array<const char*, 2> default_folders{"schemas", "prefabs"};

struct ProjectFile {
  /// Its mistakes, and in `files` its own path. Unless it is ok, the rest is incomplete.
  compiler::Report report;
  /// These start where the file's own path does, and not at the file.
  std::vector<std::filesystem::path> sources;
  std::filesystem::path asset_root;
  std::vector<compiler::Input> bases{};
};

inline bool is_project_file(const std::filesystem::path& path) {
  return path.filename() == project_file_name;
}

ProjectFile read_project_file(const FileSystem& files, const std::filesystem::path& path);

/// Adds one more base. A project file stands for its bases, and then its sources.
void add_base(ProjectFile& project, const FileSystem& files, const std::filesystem::path& base);

/// The nearest one on the disk, as a path from `start`, which is absolute. The search goes up, and
/// ends at the first folder that has one of the default folders.
std::optional<std::filesystem::path> find_project_file(const std::filesystem::path& start);

/// The folders and files in `folder`, but for the default ones, that have prefabs.
std::vector<std::filesystem::path> find_left_out(const FileSystem& files,
                                                 const std::filesystem::path& folder);
/// A warning for each of those.
compiler::Report warn_of_left_out(const FileSystem& files, const std::filesystem::path& folder);

/// Adds the diagnostics and the files of `earlier`, which led to the sources, ahead of theirs.
void add_report(compiler::Report& report, const compiler::Report& earlier);

}  // namespace prefab::toolchain
