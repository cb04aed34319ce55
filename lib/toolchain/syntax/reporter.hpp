#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <prefab/compiler/input.hpp>
#include <prefab/core/result.hpp>
#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

/// A diagnostic whose places have not been turned into lines and columns yet.
struct Problem {
  Severity severity = Severity::error;
  Location where;
  std::string message;
  std::string advice;
  std::vector<std::pair<Location, std::string>> notes;
  std::uint32_t size = 0;  ///< As `SourceText::span_of` takes it.

  Problem& help(std::string text);
  Problem& note(Location other, std::string text);
};

/// Collects problems. The same message at the same place is kept once, so a line that is read
/// again, through an alias or for another descendant, is not reported again.
class Reporter {
 public:
  /// The result is valid until the next problem is reported.
  Problem& error(Location where, std::string message);
  Problem& warning(Location where, std::string message);
  void add_all(const Reporter& other);

  /// Sees each new problem first. It may move it, add notes, or return false to drop it.
  std::function<bool(Problem&)> intercept;

  bool failed() const { return errors_ != 0; }
  /// Searching many names for a suggestion is slow, and past this point nobody reads them.
  bool wants_suggestions() const { return errors_ + warnings_ / 4 < 200; }

  /// Sorted by file name and position. File number n is `sources[n - 1]`.
  std::vector<Diagnostic> diagnostics(
      std::span<const std::shared_ptr<const SourceText>> sources) const;

 private:
  Problem& add(Problem problem);

  std::vector<Problem> problems_;
  std::set<std::pair<Location, std::string>> seen_;
  Problem discarded_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

/// Fails a finished report over an error that has no place in a source.
void add_error(Report& report, const Error& error, std::string help = {});

}  // namespace prefab::toolchain
