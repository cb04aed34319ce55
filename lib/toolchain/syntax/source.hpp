// Source text in one clean form, and positions in it.
#pragma once

#include <compare>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/compiler/input.hpp>

namespace prefab::toolchain {

using compiler::Diagnostic;
using compiler::Input;
using compiler::Limits;
using compiler::Note;
using compiler::Progress;
using compiler::ReadOptions;
using compiler::Report;
using compiler::Severity;
using compiler::Source;
using compiler::SourceSpan;
using compiler::Status;

/// A byte of a source's clean text. Files count from 1, so the default is nowhere.
struct Location {
  std::uint32_t file = 0;
  std::uint32_t offset = 0;

  explicit operator bool() const { return file != 0; }
  friend auto operator<=>(Location, Location) = default;
};

/// Why a file cannot be read any further.
struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
  std::string help;
};

/// Turns a file's bytes into UTF-8 with no byte-order mark, "\n" line ends and empty blank lines.
/// Every character keeps its line and column.
std::optional<SyntaxError> clean_text(std::string& text);

class SourceText {
 public:
  std::string name;
  std::string text;
  bool is_context = false;  ///< Its definitions give way to those of the other sources.

  /// These may be called from any thread, once `text` no longer changes.
  std::uint32_t line_of(std::uint32_t offset) const;
  /// The word or quoted text that starts at `offset`.
  SourceSpan span_of(std::uint32_t offset) const;

 private:
  mutable std::once_flag indexed_;
  mutable std::vector<std::uint32_t> line_starts_;
};

}  // namespace prefab::toolchain
