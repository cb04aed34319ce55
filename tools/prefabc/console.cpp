#include "console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefabc {
namespace {

namespace fs = std::filesystem;
using prefab::compiler::Diagnostic;
using prefab::compiler::DiagnosticFormat;
using prefab::compiler::Status;
using prefab::detail::from_utf8;

constexpr std::string_view erase_line = "\r\x1b[K";

bool color_is_wanted() {
  const char* no_color = std::getenv("NO_COLOR");
  return no_color == nullptr || *no_color == '\0';
}

bool write_all(std::string_view text, std::FILE* stream) {
  return text.empty() || (std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                          std::fflush(stream) == 0);
}

bool is_warning(const Diagnostic& diagnostic) {
  return diagnostic.severity == prefab::compiler::Severity::warning;
}

/// The nearest folder at or above this one that is the top of a git working tree, or nothing.
fs::path repository_top(fs::path folder) {
  for (std::error_code absent; !fs::exists(folder / ".git", absent);
       folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return {};
  }
  return folder;
}

/// GitHub places a file only by its path from the top of the repository. That is the current
/// folder's, which a submodule's files lie in too, or else the file's own.
void name_from_repository_top(std::string& file) {
  const fs::path path = prefab::detail::real_path(from_utf8(file));
  if (file.empty()) return;
  for (const fs::path& start : {prefab::detail::real_path("."), path.parent_path()}) {
    const fs::path from_top = path.lexically_relative(repository_top(start));
    if (from_top.empty() || *from_top.begin() == "..") continue;
    file = prefab::detail::to_utf8(from_top);
    return;
  }
}

}  // namespace

Console::Console() : on_terminal_(prefab::detail::is_terminal(stderr)) {}

void Console::print(std::string_view text) {
  if (write_all(text, stdout)) return;
  throw prefab::Exception({prefab::ErrorCode::io, "cannot write to standard output: " +
                                                      std::generic_category().message(errno)});
}

bool Console::prints_color() { return prefab::detail::is_terminal(stdout) && color_is_wanted(); }

Exit Console::report(const prefab::compiler::Report& report) {
  diagnostics_.insert(diagnostics_.end(), report.diagnostics.begin(), report.diagnostics.end());
  if (report.status == Status::unreadable) return Exit::trouble;
  return report && !has_denied_warning() ? Exit::success : Exit::bad_input;
}

bool Console::has_denied_warning() const {
  return denies_warnings && std::any_of(diagnostics_.begin(), diagnostics_.end(), is_warning);
}

Exit Console::fail(const prefab::Error& error) {
  diagnostics_.push_back({.message = error.message});
  return error.code == prefab::ErrorCode::io ? Exit::trouble : Exit::bad_input;
}

Exit Console::misuse(std::string message, std::string help) {
  diagnostics_.push_back({.message = std::move(message), .help = std::move(help)});
  return Exit::trouble;
}

prefab::compiler::Progress Console::progress() {
  if (!is_interactive()) return {};
  return [this](std::string_view stage, std::size_t done, std::size_t total) {
    const Clock::time_point now = Clock::now();
    if (now - progress_shown_ < std::chrono::milliseconds(progress_shown_ == start_ ? 500 : 100))
      return;
    progress_shown_ = now;
    write_all(
        fmt::format("{}{} {}%", erase_line, stage, done * 100 / std::max<std::size_t>(total, 1)),
        stderr);
  };
}

std::string Console::last_line() const {
  using prefab::toolchain::counted;
  const auto warnings =
      static_cast<std::size_t>(std::count_if(diagnostics_.begin(), diagnostics_.end(), is_warning));
  const std::size_t errors = diagnostics_.size() - warnings;
  if (errors == 0 && has_denied_warning())
    return fmt::format("Failed: {}, with --deny-warnings\n", counted(warnings, "warning"));
  const std::string and_warnings = warnings == 0 ? "" : ", " + counted(warnings, "warning");
  if (errors != 0 && (diagnostics_.size() > 1 || diagnostics_.front().span.line != 0)) {
    return fmt::format("Failed: {}{}\n", counted(errors, "error"), and_warnings);
  }
  if (errors != 0 || summary_.empty()) return {};
  return fmt::format("{} in {:.2f} s{}\n", prefab::toolchain::printable(summary_),
                     std::chrono::duration<double>(Clock::now() - start_).count(), and_warnings);
}

void Console::flush() {
  const DiagnosticFormat style = format == "json"     ? DiagnosticFormat::json
                                 : format == "github" ? DiagnosticFormat::github
                                 : on_terminal_ && color_is_wanted()
                                     ? DiagnosticFormat::colored_text
                                     : DiagnosticFormat::text;
  if (style == DiagnosticFormat::github) {
    for (Diagnostic& diagnostic : diagnostics_) {
      name_from_repository_top(diagnostic.span.file);
      for (auto& note : diagnostic.notes) name_from_repository_top(note.span.file);
    }
  }
  if (progress_shown_ != start_) write_all(erase_line, stderr);
  write_all(prefab::compiler::format_diagnostics(diagnostics_, style), stderr);
  if (is_interactive()) write_all(last_line(), stderr);
  diagnostics_.clear();
  summary_.clear();
  progress_shown_ = start_ = Clock::now();
}

}  // namespace prefabc
