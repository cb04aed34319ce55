#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include <prefab/compiler/compiler.hpp>
#include <prefab/core/detail/file_watch.hpp>

namespace prefabc {

/// Polls a project's sources, the folders in which more may appear, and whether its assets exist.
class SourceWatch {
 public:
  /// `roots` are watched whether or not they exist.
  explicit SourceWatch(std::vector<std::filesystem::path> roots);

  /// Watches what this report depends on, and no more. Returns false if any of that was not watched
  /// while it was read, so that the report may be out of date already.
  bool follow(const prefab::compiler::Report& report);

  /// Returns once something has changed and then stayed the same for a moment. An editor may empty
  /// a file before it writes it, and a running game must not be handed that.
  void wait();

 private:
  bool changed();

  std::vector<std::filesystem::path> roots_;
  std::map<std::filesystem::path, prefab::detail::FileWatch> files_;
  /// What a search would take from each.
  std::map<std::filesystem::path, std::set<std::filesystem::path>> folders_;
  std::map<std::filesystem::path, bool> assets_;
};

}  // namespace prefabc
