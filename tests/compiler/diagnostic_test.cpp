#include <gmock/gmock.h>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using compiler::DiagnosticFormat;

std::string reported(const std::string& name, const std::string& yaml, DiagnosticFormat format) {
  return format_diagnostics(compiler::compile({.sources = {{name, yaml}}}).diagnostics, format);
}

constexpr const char* stale_override =
    "prefabs:\n  船: {children: {left_arm: }}\n  B: {extends: 船, override: {leftarm: }}\n";

TEST(Diagnostics, TextHasThePlaceTheLineACaretHelpAndNotes) {
  EXPECT_EQ(reported("a.yaml", stale_override, DiagnosticFormat::text),
            "a.yaml:3:30: error: cannot override 'leftarm': no child 'leftarm' is inherited there\n"
            "    3 |   B: {extends: 船, override: {leftarm: }}\n"
            "      |                               ^~~~~~~\n"
            "      = help: did you mean 'left_arm'?\n"
            "a.yaml:3:16: note: this is what it inherits from\n"
            "    3 |   B: {extends: 船, override: {leftarm: }}\n"
            "      |                ^~\n");
}

TEST(Diagnostics, JsonHasEveryPart) {
  EXPECT_EQ(Json::parse(reported("a\"\xFF.yaml", stale_override, DiagnosticFormat::json)),
            R"({"diagnostics": [{
    "severity": "error", "file": "a\"\ufffd.yaml", "line": 3, "column": 30, "length": 7,
    "message": "cannot override 'leftarm': no child 'leftarm' is inherited there",
    "help": "did you mean 'left_arm'?",
    "notes": [{"file": "a\"\ufffd.yaml", "line": 3, "column": 16, "length": 1,
               "message": "this is what it inherits from"}]}]})"_json);
  EXPECT_EQ(reported("a.yaml", "", DiagnosticFormat::json), "{\"diagnostics\": []}\n");
}

TEST(Diagnostics, UsersTextCannotStartAGithubCommand) {
  EXPECT_EQ(
      reported("a,b:c.yaml", R"(prefabs: {A: {extends: "50%\n::stop"}})", DiagnosticFormat::github),
      "::error file=a%2Cb%3Ac.yaml,line=1,col=24::a,b:c.yaml:1:24: "
      "unknown prefab '50%25\\n::stop'%0A"
      "help: the only choice is 'A'\n");
}

TEST(Diagnostics, UsersTextCannotSteerATerminal) {
  const std::string text = reported("\x1b[2J.yaml", "prefabs: {A: {extends: \"\\e[31m\\u202e\"}}",
                                    DiagnosticFormat::text);
  EXPECT_THAT(
      text, testing::StartsWith("\\x1b[2J.yaml:1:24: error: unknown prefab '\\x1b[31m\\u202e'\n"));
}

TEST(Diagnostics, OnlyAPartOfAVeryLongLineIsShown) {
  const std::string text =
      reported("a.yaml", "prefabs: {" + std::string(5000, ' ') + "A: 5}", DiagnosticFormat::text);
  EXPECT_THAT(text, testing::StartsWith("a.yaml:1:5014: error"));
  EXPECT_LT(text.size(), 400U);
}

TEST(Diagnostics, TheirOrderIsThatOfFilesAndLinesWhateverTheInputsOrder) {
  compiler::Input input{
      .sources = {{"b.yaml", "prefabs:\n  Z: 1\n  A: 2"}, {"a.yaml", "prefabs: {M: 3}"}}};
  const compiler::Compilation result = compiler::compile(input);
  std::vector<std::string> places;
  places.reserve(result.diagnostics.size());
  for (const auto& one : result.diagnostics)
    places.push_back(one.span.file + std::to_string(one.span.line));
  EXPECT_THAT(places, testing::ElementsAre("a.yaml1", "b.yaml2", "b.yaml3"));
  std::swap(input.sources[0], input.sources[1]);
  EXPECT_EQ(messages_of(compiler::compile(input)), messages_of(result));
}

}  // namespace
}  // namespace prefab::test
