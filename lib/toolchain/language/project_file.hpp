// `prefab.project` says which files make up a project, so that no command has to be told:
//
//   sources: [schemas, prefabs, levels]
//   asset_root: art
//   bases: [../game/prefab.project]
//   layers: [levels/crypt, mods/hard]
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <prefab/compiler/input.hpp>
#include <toolchain/language/file_system.hpp>

namespace prefab::toolchain {

inline constexpr const char* project_file_name = "prefab.project";
/// The sources of a project that has no such file.
inline constexpr std::array<const char*, 2> default_folders{"schemas", "prefabs"};

/// A level or a mod that builds on a project, and is kept with it.
struct ListedLayer {
  std::string name;            ///< Its path from the project file.
  std::filesystem::path path;  ///< Sources, or a folder that has a project file.
  std::filesystem::path identity;
  /// The sources that the same project file lists. It must build on all of them.
  std::vector<std::filesystem::path> ground;
};

struct ProjectFile {
  /// Its mistakes, and in `files` its own path. Unless it is ok, the rest is incomplete.
  compiler::Report report;
  /// These start where the file's own path does, and not at the file.
  std::vector<std::filesystem::path> sources;
  std::filesystem::path asset_root;
  std::vector<compiler::Input> bases{};
  std::vector<ListedLayer> layers{};
  bool has_layers_key = false;
  std::vector<ListedLayer> layers_of_bases{};
};

inline bool is_project_file(const std::filesystem::path& path) {
  return path.filename() == project_file_name;
}

ProjectFile read_project_file(const FileSystem& files, const std::filesystem::path& path);

/// Adds one more base. A project file stands for its bases, and then its sources.
void add_base(ProjectFile& project, const FileSystem& files, const std::filesystem::path& base);

/// One of a project's layers as a project, which has that one among its bases.
ProjectFile read_layer(const FileSystem& files, const ProjectFile& project,
                       const ListedLayer& layer);

/// Whether a base of another project has any of this one's sources.
bool holds_sources(const FileSystem& files, const compiler::Input& base,
                   const ProjectFile& project);

/// The nearest one on the disk, as a path from `start`, which is absolute. The search goes up, and
/// ends at the first folder that has one of the default folders.
std::optional<std::filesystem::path> find_project_file(const std::filesystem::path& start);

/// Adds the diagnostics and the files of `earlier`, which led to the sources, ahead of theirs.
void add_report(compiler::Report& report, const compiler::Report& earlier);

}  // namespace prefab::toolchain
