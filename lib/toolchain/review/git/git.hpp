// Reads a repository through the `git` program. Nothing here touches the working tree or the index.
// All of it throws `Exception`, with `ErrorCode::io`.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/core/detail/platform_process.hpp>

namespace prefab::review {

struct GitEntry {
  enum class Type { file, link, folder, submodule };
  Type type;
  std::string id;
  bool is_sparse = false;  ///< The index has it, and a sparse checkout leaves it off the disk.
};

/// By path from the top.
using GitEntries = std::map<std::string, GitEntry>;

class Repository {
 public:
  /// The one that git would use in this folder.
  static Repository around(const std::filesystem::path& folder);
  /// A submodule that is checked out there.
  explicit Repository(std::filesystem::path top) : folder_(top), top_(std::move(top)) {}

  /// The absolute path of its working tree.
  const std::filesystem::path& top() const { return top_; }

  /// The id of the object that a user's revision names. It can never be taken as an option.
  std::string resolve(const std::string& revision) const;
  bool has_tree(const std::string& id) const;
  std::vector<std::string> parents(const std::string& id) const;
  /// For two ids. `range` is how the user wrote them.
  std::string merge_base(const std::string& left, const std::string& right,
                         std::string_view range) const;

  /// All that a commit or a tree holds.
  GitEntries list(const std::string& id) const;
  /// What the index holds, which is no folders.
  GitEntries list_index() const;
  /// Fills in the bytes of each id, with one process for all of them.
  void read(std::map<std::string, std::string>& blobs) const;

  prefab::detail::ProcessOutput attempt(std::vector<std::string> arguments,
                                        std::string_view input = {}) const;
  /// What it prints.
  std::string run(const std::vector<std::string>& arguments, std::string_view input = {}) const;

 private:
  std::filesystem::path folder_;  // Where git runs.
  std::filesystem::path top_;
  /// Whether GIT_DIR and its like apply. A hook has them set, but only for its own repository and
  /// for the folder in which it started.
  bool obeys_environment_ = false;
};

}  // namespace prefab::review
