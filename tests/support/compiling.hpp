// Compiles YAML from memory, with the conformance cases' schema, and looks at the result.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include <prefab/compiler/compiler.hpp>
#include <prefab/core/detail/files.hpp>
#include <toolchain/review/dump.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::test {

using Json = nlohmann::json;

inline std::filesystem::path cases_folder() {
  return std::filesystem::path(PREFAB_SOURCE_DIR) / "tests/conformance/cases";
}

inline std::string read_text(const std::filesystem::path& path) {
  return detail::read_file(path, std::size_t{1} << 20U).value();
}

/// The one table that the cases name.
inline compiler::Source case_table() {
  return {"template_table.csv", read_text(cases_folder() / "valid/template_table.csv")};
}

inline compiler::Input with_schema(std::string yaml) {
  return {.sources = {{"schema.yaml", read_text(cases_folder() / "schema.yaml")},
                      {"case.yaml", std::move(yaml)},
                      case_table()}};
}

inline compiler::Compilation compile_text(std::string yaml,
                                          const compiler::CompileOptions& options = {}) {
  return compiler::compile(with_schema(std::move(yaml)), options);
}

inline std::string messages_of(const compiler::Report& report) {
  return compiler::format_diagnostics(report.diagnostics);
}

/// What `dump` prints, or else its diagnostics.
inline std::string dump_text(const compiler::Compilation& compiled,
                             const review::DumpOptions& options) {
  if (!compiled) throw Exception({ErrorCode::invalid_source, messages_of(compiled)});
  std::string text;
  const auto file = review::StandaloneBundle::open(compiled.bundle);
  const compiler::Report report =
      dump(file.value(), options, [&](std::string_view piece) { text += piece; });
  return text + messages_of(report);
}

/// The dump's "prefabs", which must be the same whether or not calls are flattened.
inline Json spawned(const std::string& yaml, review::DumpOptions options = {}) {
  options.format = review::DumpFormat::json;
  const std::string flat = dump_text(compile_text(yaml), options);
  EXPECT_EQ(flat, dump_text(compile_text(yaml, {.bake = {.level = 0, .flatten = false}}), options));
  return Json::parse(flat).at("prefabs");
}

/// The components of the entity at `path` in one prefab of `spawned`; null if there is none.
inline Json at_path(const Json& prefab, const std::string& path = "/") {
  for (const Json& entity : prefab.at("entities")) {
    if (entity.at("path") == path) return entity.at("components");
  }
  return nullptr;
}

/// YAML in which `# error: WORD, ...` or `# warning: ...` ends each line that must get one, with
/// those words in its text. `# error anywhere: ...` leaves the line open. A mark that would also
/// fit a diagnostic with no message is refused, so each one can fail.
class MarkedText {
 public:
  explicit MarkedText(const std::string& marked)
      : allows_more_(marked.find("# more errors") != marked.npos) {
    std::istringstream lines(marked);
    std::uint32_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      const std::size_t start = std::min(line.find("# error"), line.find("# warning"));
      if (start != line.npos) {
        const std::size_t colon = line.find(':', start);
        marks_.push_back(
            {line[start + 2] == 'e' ? compiler::Severity::error : compiler::Severity::warning,
             line.substr(0, colon).ends_with("anywhere") ? 0 : number, line.substr(colon + 1)});
        line.erase(start);
      }
      text += line + '\n';
    }
  }

  std::string text;  ///< Without the marks.

  testing::AssertionResult agrees_with(const compiler::Report& report) const {
    for (const Mark& mark : marks_) {
      const auto found =
          std::find_if(report.diagnostics.begin(), report.diagnostics.end(),
                       [&](const auto& diagnostic) { return fits(mark, diagnostic); });
      if (found == report.diagnostics.end()) {
        return testing::AssertionFailure()
               << "line " << mark.line << " lacks" << mark.words << " in\n"
               << messages_of(report);
      }
      compiler::Diagnostic speechless{found->severity, found->span};
      speechless.span.column = speechless.span.excerpt_column = 1;
      if (fits(mark, speechless))
        return testing::AssertionFailure() << "the mark" << mark.words << " fits any message";
    }
    if (allows_more_ || report.diagnostics.size() <= marks_.size())
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "more than " << marks_.size() << " diagnostics:\n"
                                       << messages_of(report);
  }

 private:
  struct Mark {
    compiler::Severity severity;
    std::uint32_t line;
    std::string words;
  };

  static bool fits(const Mark& mark, compiler::Diagnostic diagnostic) {
    using toolchain::lower_case;
    // The quoted source lines hold many a word whatever the message says.
    diagnostic.span.excerpt.clear();
    for (compiler::Note& note : diagnostic.notes) note.span.excerpt.clear();
    const std::string said = lower_case(compiler::format_diagnostics({&diagnostic, 1}));
    std::istringstream words(lower_case(mark.words));
    for (std::string word; std::getline(words, word, ',');) {
      if (said.find(toolchain::trim(word)) == said.npos) return false;
    }
    return diagnostic.severity == mark.severity && diagnostic.span.file == "case.yaml" &&
           (mark.line == 0 || mark.line == diagnostic.span.line);
  }

  std::vector<Mark> marks_;
  bool allows_more_;
};

/// Holds if compiling gives just the diagnostics that are marked.
inline testing::AssertionResult reports_as_marked(const std::string& marked) {
  const MarkedText input(marked);
  return input.agrees_with(compile_text(input.text));
}

}  // namespace prefab::test
