// What the compiler has to say about its input, as plain values and as text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace prefab::compiler {

enum class Severity { error, warning };

/// A stretch of one line of a source file. Lines and columns count from 1, in characters.
struct SourceSpan {
  std::string file;        ///< Empty if the matter belongs to no file.
  std::uint32_t line = 0;  ///< 0 if it belongs to no line.
  std::uint32_t column = 0;
  std::uint32_t length = 0;
  /// The source line, or of a very long one the part that starts at `excerpt_column`.
  std::string excerpt;
  std::uint32_t excerpt_column = 1;
};

/// Another place that has a part in a diagnostic.
struct Note {
  SourceSpan span;
  std::string message;
};

/// One mistake in the input. All text is UTF-8, and its wording may change between versions.
struct Diagnostic {
  Severity severity = Severity::error;
  SourceSpan span;
  std::string message;
  std::string help;  ///< What to type instead, if that is known.
  std::vector<Note> notes;
};

enum class DiagnosticFormat {
  text,          ///< `FILE:LINE:COLUMN: error: message`, the source line and a caret.
  colored_text,  ///< The same, with a terminal's colour sequences.
  json,          ///< One document, even if there are no diagnostics.
  github,        ///< Workflow commands, which GitHub Actions shows on the lines they name.
};

/// Text from the sources is escaped as each format needs, so it can never act as markup or control.
std::string format_diagnostics(std::span<const Diagnostic> diagnostics,
                               DiagnosticFormat format = DiagnosticFormat::text);

}  // namespace prefab::compiler
