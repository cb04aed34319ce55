#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/compiler/compiler.hpp>

namespace prefabc {

enum class Exit {
  success = 0,
  bad_input = 1,    ///< Also for `diff`: there are differences.
  trouble = 2,      ///< Wrong usage, or a file that cannot be read or written.
  type_change = 3,  ///< What `diff --fail-on` looks for.
};

/// All that prefabc prints. Diagnostics are held back until `flush`, so that in JSON they make one
/// document.
class Console {
 public:
  Console();

  /// "text", "json" or "github".
  std::string format = "text";
  bool denies_warnings = false;

  /// Writes to standard output. Throws `prefab::Exception` if that fails.
  static void print(std::string_view text);
  /// Whether standard output may have colour.
  static bool prints_color();

  /// These return the exit status that the problem calls for.
  Exit report(const prefab::compiler::Report& report);
  Exit fail(const prefab::Error& error);
  Exit misuse(std::string message, std::string help = {});

  /// Whether a warning has been reported that must stop the work.
  bool has_denied_warning() const;

  /// Shows a progress line on a terminal, once the work has taken a while.
  prefab::compiler::Progress progress();
  /// What was done, for a last line that only a terminal gets. The time is added.
  void summarize(std::string summary) { summary_ = std::move(summary); }
  /// Prints what was held back, and starts the clock again.
  void flush();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_interactive() const { return on_terminal_ && format == "text"; }
  std::string last_line() const;

  std::vector<prefab::compiler::Diagnostic> diagnostics_;
  std::string summary_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point progress_shown_ = start_;
  bool on_terminal_;
};

}  // namespace prefabc
