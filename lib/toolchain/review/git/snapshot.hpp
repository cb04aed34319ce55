#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <toolchain/review/git/git.hpp>

namespace prefab::review {

/// A revision, searched as the compiler would search it if it were checked out: through symbolic
/// links, and into the submodules that are there. Paths are absolute, as the working tree has them.
class GitSnapshot {
 public:
  struct File {
    std::filesystem::path path;  ///< By which it was reached.
    std::filesystem::path repository;
    std::string id;
  };

  GitSnapshot(std::filesystem::path top, const std::string& id);

  bool has(const std::filesystem::path& path);
  /// Adds a file, or the sources in a folder. What is reached twice counts once.
  void gather(const std::filesystem::path& path);

  std::vector<File> files;
  /// What was reached outside the repository, which only the disk has.
  std::vector<std::filesystem::path> outside;

 private:
  struct Item {
    GitEntry entry;
    const std::filesystem::path* repository;
  };

  void add_tree(const std::filesystem::path& repository, const std::string& id);
  bool is_inside(const std::filesystem::path& path) const;
  std::optional<std::filesystem::path> resolve(const std::filesystem::path& path, int links_left);
  void gather(const std::filesystem::path& path, const std::filesystem::path& shown, bool is_named);

  std::filesystem::path top_;
  std::set<std::filesystem::path> repositories_;
  std::map<std::string, Item> items_;  // By absolute path.
  std::set<std::string> gathered_;
};

}  // namespace prefab::review
