// What the compiler is given to read, and what it reports back. Plain values only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/compiler/diagnostic.hpp>

namespace prefab::compiler {

/// A file's bytes, in any encoding that a file may have. Diagnostics call it `name`. One whose name
/// ends in `.csv` or `.tsv` is not YAML, but a table that a constant can name. A bundle stands for
/// the sources that it keeps, here and as a path.
struct Source {
  std::string name;
  std::string text;
};

/// The order of the files makes no difference to a bundle or a header.
struct Input {
  /// Files, and folders to search for `.yaml` and `.yml` files.
  std::vector<std::filesystem::path> paths{};
  std::vector<Source> sources{};
};

/// Caps on what all the prefabs together expand to. They are checked before anything is expanded.
struct Limits {
  std::uint64_t entities = std::uint64_t{1} << 23U;
  std::uint64_t values = 1'000'000'000;           ///< Each field, lane and item counts.
  std::uint64_t bytes = std::uint64_t{1} << 30U;  ///< Of components and events.
};

/// Told how far a stage has come, in units of its own. The stage's name, such as "reading", is for
/// showing, and may change. It is called from any thread, but from one at a time, and never after
/// the function that was given it returns. It must not throw.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

struct ReadOptions {
  /// How many files are parsed at once; 0 is one for each core. It never changes the result.
  unsigned threads = 0;
  Limits limits{};
  /// If it is not empty, every asset must exist under this folder.
  std::filesystem::path asset_root{};
  Progress progress{};
  /// What the input builds on, in order: each is sources, or a bundle with kept sources.
  std::vector<Input> bases{};
};

enum class Status {
  ok,          ///< There may be warnings.
  invalid,     ///< The input has errors.
  unreadable,  ///< A file or folder could not be read.
};

struct Report {
  Status status = Status::ok;
  /// Those about the sources are sorted by file and position.
  std::vector<Diagnostic> diagnostics;
  /// What the result depends on, whether or not it succeeded: the files that were read, the
  /// folders that were searched for them, and what was looked for under an `asset_root`.
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> folders;
  std::vector<std::filesystem::path> assets;

  explicit operator bool() const { return status == Status::ok; }
};

}  // namespace prefab::compiler
