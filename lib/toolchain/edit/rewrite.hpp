// A change to several files that is made whole or not at all.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <toolchain/language/projects.hpp>
#include <toolchain/syntax/edit.hpp>

namespace prefab::toolchain {

struct RewrittenFile {
  std::shared_ptr<const SourceText> before;
  std::string bytes;
  std::vector<Edit> edits;  ///< Those that give it.
};

/// Loads a project and its layers again, with their uses, as they would be with these files.
using Reload = std::function<Projects(std::span<const RewrittenFile>)>;

struct Rewrite {
  Report report;                     ///< Unless it is ok, there are no files.
  std::vector<RewrittenFile> files;  ///< That of a renamed definition comes first.
  std::size_t use_count = 0;

  std::string unified_diff() const;

  /// Writes each as `NAME.prefab-new`, and only when all of those are whole moves them into place,
  /// in order. After a failure every file is as it was. It refuses a file that is read-only, or has
  /// changed since it was read.
  Result<> write() const;
};

}  // namespace prefab::toolchain
