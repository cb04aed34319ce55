// Reads a repository through the `git` program. Nothing here touches the working tree or the index.
// All of it throws `Exception`, with `ErrorCode::io`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace prefab::review {

/// The absolute path of the working tree that `folder` lies in.
std::filesystem::path git_top_level(const std::filesystem::path& folder);

/// The id of the object that a user's revision names. It can never be taken as an option.
std::string git_resolve(const std::filesystem::path& folder, const std::string& revision);

/// For two ids. `range` is how the user wrote them.
std::string git_merge_base(const std::filesystem::path& folder, const std::string& left,
                           const std::string& right, std::string_view range);

struct GitEntry {
  enum class Type { file, link, folder, submodule };
  Type type;
  std::string id;
};

/// All that a commit or a tree holds, by its path from the top.
std::map<std::string, GitEntry> git_list(const std::filesystem::path& folder,
                                         const std::string& id);

/// Fills in the bytes of each id, with one process for all of them.
void git_read(const std::filesystem::path& folder, std::map<std::string, std::string>& blobs);

}  // namespace prefab::review
