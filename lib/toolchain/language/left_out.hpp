// Finds prefabs that lie near a project and that no command would read.
#pragma once

#include <filesystem>
#include <vector>

#include <toolchain/language/project_file.hpp>

namespace prefab::toolchain {

/// The folders and files in `folder`, but for the default ones, that have prefabs.
std::vector<std::filesystem::path> find_left_out(const FileSystem& files,
                                                 const std::filesystem::path& folder);
/// A warning for each of those.
compiler::Report warn_of_left_out(const FileSystem& files, const std::filesystem::path& folder);

/// For a project whose `file` was found by a search. If that path is relative, warns when the
/// current folder lies below it and has prefabs that the command does not read. For a command that
/// follows layers, it also warns of those anywhere beside the sources or, once the file has the key
/// `layers`, beside a layer in a folder such as `levels`.
compiler::Report warn_of_unlisted(const FileSystem& files, const std::filesystem::path& file,
                                  const ProjectFile& project, bool follows_layers);

/// For a project that is itself a layer. Warns of each that its game lists, and that builds on it.
compiler::Report warn_of_layers_above(const FileSystem& files, const ProjectFile& project);

}  // namespace prefab::toolchain
