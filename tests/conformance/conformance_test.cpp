// Holds the compiler to the cases under cases/. Each compiles together with schema.yaml.
//
//   valid/NAME.yaml    dumps as NAME.json. `# spawn: PREFAB NAME=VALUE ...` passes arguments, and
//                      `# close` allows computed floats to be off by 1e-6.
//   invalid/NAME.yaml  fails with the errors that it marks; see `MarkedText`.
#include "support/compiling.hpp"

namespace prefab::test {
namespace {

std::vector<std::string> case_names(const char* group) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder() / group)) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string own_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

review::DumpOptions spawn_options(const std::string& text) {
  constexpr std::string_view mark = "# spawn: ";
  const std::size_t start = text.find(mark);
  if (start == text.npos) return {};
  std::istringstream words(
      text.substr(start + mark.size(), text.find('\n', start) - start - mark.size()));
  review::DumpOptions options{{""}};
  words >> options.prefabs.front();
  for (std::string pair; words >> pair;) {
    options.arguments.push_back({pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1)});
  }
  return options;
}

class Valid : public testing::TestWithParam<std::string> {};

TEST_P(Valid, SpawnsAsItsJsonSays) {
  const MarkedText source(read_text(cases_folder() / "valid" / (GetParam() + ".yaml")));
  EXPECT_TRUE(source.agrees_with(compile_text(source.text)));
  const Json want =
      Json::parse(read_text(cases_folder() / "valid" / (GetParam() + ".json"))).at("prefabs");
  const Json got = spawned(source.text, spawn_options(source.text));
  for (const Json& change : Json::diff(want, got)) {
    const bool may_be_close = source.text.starts_with("# close") && change.at("op") == "replace";
    ASSERT_TRUE(may_be_close) << change;
    const Json::json_pointer place(change.at("path").get<std::string>());
    EXPECT_NEAR(got.at(place).get<double>(), want.at(place).get<double>(), 1e-6) << change;
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, Valid, testing::ValuesIn(case_names("valid")), own_name);

class Invalid : public testing::TestWithParam<std::string> {};

TEST_P(Invalid, FailsWithTheMarkedErrors) {
  const MarkedText source(read_text(cases_folder() / "invalid" / (GetParam() + ".yaml")));
  const compiler::Compilation result = compile_text(source.text);
  EXPECT_EQ(result.status, compiler::Status::invalid);
  EXPECT_TRUE(result.bundle.empty());
  EXPECT_TRUE(source.agrees_with(result));
}

INSTANTIATE_TEST_SUITE_P(Cases, Invalid, testing::ValuesIn(case_names("invalid")), own_name);

std::string with_line_ends(const std::string& text, const std::string& end,
                           std::size_t count = ~std::size_t{0}) {
  std::string changed;
  for (const char letter : text) {
    const bool replaces = letter == '\n' && count > 0;
    changed += replaces ? end : std::string(1, letter);
    count -= replaces ? 1 : 0;
  }
  return changed;
}

std::string as_utf16(const std::string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + detail::from_utf8(text).u16string()) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

struct Form {
  std::string name;
  std::string (*write)(const std::string&);
};

void PrintTo(const Form& form, std::ostream* out) { *out << form.name; }

std::vector<Form> all_forms() {
  using Text = const std::string&;
  return {
      {"bom", [](Text text) { return "\xEF\xBB\xBF" + text; }},
      {"utf16", [](Text text) { return as_utf16(with_line_ends(text, "\r\n"), false); }},
      {"utf16_big_endian", [](Text text) { return as_utf16(text, true); }},
      {"crlf", [](Text text) { return with_line_ends(text, "\r\n"); }},
      {"cr", [](Text text) { return with_line_ends(text, "\r"); }},
      {"mixed_line_ends", [](Text text) { return with_line_ends(text, "\r\n", 7); }},
      {"no_last_newline", [](Text text) { return text.substr(0, text.size() - 1); }},
      {"tab_only_lines", [](Text text) { return with_line_ends(text, "\n\t\n"); }},
      {"tabbed_comments", [](Text text) { return with_line_ends(text, "\n\t# note\n"); }},
      {"trailing_blanks", [](Text text) { return with_line_ends(text, " \t \n"); }},
      {"markers", [](Text text) { return "%YAML 1.2\n---\n" + text + "...\n"; }},
      {"all_indented", [](Text text) { return "  " + with_line_ends(text, "\n  "); }},
  };
}

class Forms : public testing::TestWithParam<Form> {};

TEST_P(Forms, BakeToTheSameBytesInAnyFileOrder) {
  const std::string clean = read_text(cases_folder() / "valid/fleet.yaml");
  compiler::Input input = with_schema(GetParam().write(clean));
  std::reverse(input.sources.begin(), input.sources.end());
  const compiler::Compilation result = compiler::compile(input, {.read = {.threads = 1}});
  ASSERT_TRUE(result) << messages_of(result);
  EXPECT_TRUE(result.bundle == compile_text(clean).bundle);
}

TEST_P(Forms, KeepTheColumnOfAnErrorInCharacters) {
  const auto result = compile_text(GetParam().write("prefabs: {Sjöräv船: {extends: Nothing}}\n"));
  ASSERT_EQ(result.diagnostics.size(), 1U);
  const compiler::SourceSpan& span = result.diagnostics[0].span;
  EXPECT_EQ(span.line, GetParam().name == "markers" ? 3U : 1U);
  EXPECT_EQ(span.column, GetParam().name == "all_indented" ? 32U : 30U);
}

INSTANTIATE_TEST_SUITE_P(Cases, Forms, testing::ValuesIn(all_forms()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace prefab::test
