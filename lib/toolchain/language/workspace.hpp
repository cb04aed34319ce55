// The way from files to a `Project`.
//
//   Workspace workspace;
//   const Project first = workspace.load({.paths = {"schemas", "prefabs"}});
//   ...                                    // someone saves prefabs/orc.yaml
//   const Project second = workspace.load({.paths = {"schemas", "prefabs"}});  // parses one file
//
// Parsing is four fifths of a check, so a workspace keeps each file's parse for as long as its
// bytes stay the same, and resolves everything again. Nothing else is carried from one load to the
// next.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include <toolchain/language/file_system.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// For one thread at a time. The projects that it gives outlive it, and later loads leave them be.
class Workspace {
 public:
  explicit Workspace(std::shared_ptr<const FileSystem> files = disk()) : files_(std::move(files)) {}

  /// Text that has not been saved takes the place of a file's own, or makes a new file. `path` must
  /// start as the paths that are given to `load` do: both relative, or both absolute.
  void set_overlay(const std::filesystem::path& path, std::string text);
  void remove_overlay(const std::filesystem::path& path);

  /// Reports every error that `compile` would find in the sources.
  Project load(Input input, const ProjectOptions& options = {});

  /// How many files it has parsed, over all loads.
  std::size_t parse_count() const { return parse_count_; }

 private:
  class Loader;

  /// A file keeps its number from one load to the next, since its nodes hold that.
  struct Kept {
    std::uint32_t number = 0;
    std::shared_ptr<const SourceText> source;
    std::shared_ptr<const Document> document;
    std::uint64_t alias_allowance = 0;
    std::uint64_t load = 0;                // The last one that had it.
    std::shared_ptr<const Table> table{};  // In place of a document.
  };

  std::shared_ptr<const FileSystem> files_;
  MemoryFiles overlays_;
  std::multimap<std::string, Kept> kept_;  // By name, which two sources in memory may share.
  std::uint64_t loads_ = 0;
  std::size_t parse_count_ = 0;
};

/// One load from the disk.
inline Project load_project(Input input, const ProjectOptions& options = {}) {
  return Workspace().load(std::move(input), options);
}

}  // namespace prefab::toolchain
