// A revision, or the working tree, as the files that a full checkout of it would have.
//
// The disk alone would give a wrong picture of the working tree: a sparse checkout lacks files that
// nobody removed, and with core.symlinks=false a link is a small file that holds its target. The
// index tells both. So here `prefabs/more/bush.yaml` is there, with the bytes that the index has,
// after `git sparse-checkout` has taken it off the disk.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/language/file_system.hpp>
#include <toolchain/review/git/git.hpp>

namespace prefab::review {

/// Relative paths start at the current folder. What lies outside the repository comes from the
/// disk. Any member may throw `Exception` if git fails.
class GitFiles final : public toolchain::FileSystem {
 public:
  /// With no `id` it is the working tree.
  GitFiles(const Repository& repository, const std::optional<std::string>& id);

  Result<toolchain::FileInfo> info(const std::filesystem::path& path) const override;
  Result<std::vector<std::filesystem::path>> list(
      const std::filesystem::path& folder) const override;
  Result<std::string> read(const std::filesystem::path& path) const override;
  void will_read(std::span<const std::filesystem::path> paths) const override;

  /// The commit of each submodule that was entered but is not checked out, by its absolute path.
  /// It has counted as an empty folder.
  const std::map<std::filesystem::path, std::string>& unread_submodules() const { return unread_; }

 private:
  /// What git knows of one path.
  struct Item {
    GitEntry entry;
    const Repository* repository;
    bool is_entered = false;
  };
  /// A path with no links in it. Without an item it is the disk's to answer for.
  struct Found {
    std::filesystem::path real;
    const Item* item = nullptr;
  };

  void add_repository(Repository repository, const std::optional<std::string>& id) const;
  void enter_submodule(const std::filesystem::path& real, Item& item) const;
  /// Where the disk ignores letter case, a checkout of `prefabs` is found as `Prefabs` too.
  std::filesystem::path as_git_has_it(const std::filesystem::path& real) const;
  std::optional<Found> find(const std::filesystem::path& path, int links_left = 16) const;
  std::optional<Found> step(const std::filesystem::path& real, int links_left) const;
  const std::string& blob_of(const Item& item) const;

  std::filesystem::path here_ = prefab::detail::real_path(".");
  std::filesystem::path top_;
  bool is_working_tree_;
  bool ignores_case_ = false;
  // All of these fill up as submodules are entered and files are read.
  mutable std::deque<Repository> repositories_;
  /// By absolute path. For the working tree, only those of which the disk may give a wrong picture.
  mutable std::map<std::string, Item> items_;
  mutable std::map<std::string, std::string> by_folded_path_;  // A revision's, if `ignores_case_`.
  mutable std::map<std::filesystem::path::string_type, std::optional<Found>> found_;
  mutable std::map<std::string, std::string> blobs_;
  mutable std::map<std::filesystem::path, std::string> unread_;
};

}  // namespace prefab::review
