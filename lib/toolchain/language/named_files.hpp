// The files that a source names: assets and tables. Their letter case must be the disk's on every
// file system, or a project that passes on Windows would fail on Linux.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>

#include <toolchain/language/file_system.hpp>
#include <toolchain/language/model/syntax_tree.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

/// Reports what is not there, and adds all that it looks for to `report`. Paths have '/' in them.
class NamedFiles {
 public:
  NamedFiles(const FileSystem& files, Report& report, Reporter& reporter)
      : files_(files), spellings_(files), report_(report), reporter_(reporter) {}

  void check_asset_root(const std::filesystem::path& root);
  /// `root` is the same in every call, and the text of `path` outlives this object.
  void check_asset(const std::filesystem::path& root, const Name& path);
  std::optional<std::string> read_table(const std::filesystem::path& folder, const Name& path);

 private:
  struct Sought {
    bool is_there = false;
    std::string other_case;  ///< The disk's spelling, if only that is amiss.
  };

  Sought find_asset(const std::filesystem::path& root, std::string_view path);
  std::string closest_path(const std::filesystem::path& folder, std::string_view path) const;

  const FileSystem& files_;
  Spellings spellings_;
  Report& report_;
  Reporter& reporter_;
  std::unordered_map<std::string_view, Sought> assets_;
};

}  // namespace prefab::toolchain
