#include <prefab/compiler/diagnostic.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/colors.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::compiler {
namespace {

namespace ink = toolchain::ink;
using toolchain::json_string;
using toolchain::printable;

std::string_view severity_name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

std::string position_text(const SourceSpan& span) {
  if (span.file.empty()) return "prefabc";
  if (span.line == 0) return printable(span.file);
  return fmt::format("{}:{}:{}", printable(span.file), span.line, span.column);
}

class TextRenderer {
 public:
  explicit TextRenderer(bool colored) : colorize_{colored} {}

  std::string render(const Diagnostic& diagnostic) const {
    std::string text =
        block(diagnostic.span, severity_name(diagnostic.severity),
              diagnostic.severity == Severity::error ? ink::bold_red : ink::bold_yellow,
              diagnostic.message);
    if (!diagnostic.help.empty()) {
      text += fmt::format("      = {} {}\n", colorize_("help:", ink::bold_green),
                          printable(diagnostic.help));
    }
    for (const Note& note : diagnostic.notes)
      text += block(note.span, "note", ink::bold_cyan, note.message);
    return text;
  }

 private:
  std::string block(const SourceSpan& span, std::string_view label, std::string_view color,
                    std::string_view message) const {
    return fmt::format("{} {} {}\n{}", colorize_(position_text(span) + ":", ink::bold),
                       colorize_(fmt::format("{}:", label), color),
                       colorize_(printable(message), ink::bold),
                       span.line == 0 ? "" : excerpt(span, color));
  }

  /// The caret is placed by the width of what is shown, which escapes and wide characters change.
  std::string excerpt(const SourceSpan& span, std::string_view color) const {
    std::string line = span.excerpt;
    std::replace(line.begin(), line.end(), '\t', ' ');
    const std::string_view before =
        toolchain::first_characters(line, span.column - span.excerpt_column);
    const std::string_view marked =
        toolchain::first_characters(std::string_view(line).substr(before.size()), span.length);
    const std::string_view cut = span.excerpt_column > 1 ? "..." : "";
    const std::string number = fmt::format("{:5}", span.line);
    std::string caret(std::max<std::size_t>(toolchain::display_width(printable(marked)), 1), '~');
    caret.front() = '^';
    return fmt::format("{} | {}{}\n{} | {}{}\n", number, cut, printable(line),
                       std::string(number.size(), ' '),
                       std::string(cut.size() + toolchain::display_width(printable(before)), ' '),
                       colorize_(caret, color));
  }

  toolchain::Colorizer colorize_;
};

std::string json_members(const SourceSpan& span, std::string_view message) {
  std::string text = fmt::format("\"message\": {}", json_string(message));
  if (!span.file.empty()) text += fmt::format(", \"file\": {}", json_string(span.file));
  if (span.line != 0) {
    text += fmt::format(R"(, "line": {}, "column": {}, "length": {})", span.line, span.column,
                        span.length);
  }
  return text;
}

std::string json_diagnostic(const Diagnostic& diagnostic) {
  std::string text = fmt::format(R"({{"severity": "{}", {})", severity_name(diagnostic.severity),
                                 json_members(diagnostic.span, diagnostic.message));
  if (!diagnostic.help.empty()) text += ", \"help\": " + json_string(diagnostic.help);
  text += ", \"notes\": [";
  for (const Note& note : diagnostic.notes) {
    if (&note != &diagnostic.notes.front()) text += ", ";
    text += "{" + json_members(note.span, note.message) + "}";
  }
  return text + "]}";
}

std::string percent_encode(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char letter : text) {
    if (special.find(letter) == std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<int>(letter));
    }
  }
  return encoded;
}

std::string github_annotation(const Diagnostic& diagnostic) {
  const SourceSpan& span = diagnostic.span;
  std::string text = fmt::format("::{}", severity_name(diagnostic.severity));
  if (!span.file.empty()) text += " file=" + percent_encode(printable(span.file), "%:,");
  if (span.line != 0) text += fmt::format(",line={},col={}", span.line, span.column);
  // GitHub annotates only the first ten. Of the rest, its log shows the message alone.
  std::string message = span.file.empty() ? "" : position_text(span) + ": ";
  message += printable(diagnostic.message);
  if (!diagnostic.help.empty()) message += "\nhelp: " + printable(diagnostic.help);
  for (const Note& note : diagnostic.notes) {
    message += fmt::format("\n{}: note: {}", position_text(note.span), printable(note.message));
  }
  return fmt::format("{}::{}\n", text, percent_encode(message, "%\n"));
}

}  // namespace

std::string format_diagnostics(std::span<const Diagnostic> diagnostics, DiagnosticFormat format) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (format == DiagnosticFormat::json) {
      text += (text.empty() ? "\n  " : ",\n  ") + json_diagnostic(diagnostic);
    } else if (format == DiagnosticFormat::github) {
      text += github_annotation(diagnostic);
    } else {
      text += TextRenderer(format == DiagnosticFormat::colored_text).render(diagnostic);
    }
  }
  return format == DiagnosticFormat::json ? "{\"diagnostics\": [" + text + "]}\n" : text;
}

}  // namespace prefab::compiler
