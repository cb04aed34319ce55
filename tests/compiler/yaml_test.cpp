#include <random>

#include "support/compiling.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace prefab::test {
namespace {

/// `lines` go under a prefab's `components`, and are indented by six.
std::string components(const std::string& lines) {
  return "prefabs:\n  A:\n    components:\n" + lines;
}

Json state_of(const std::string& written) {
  return at_path(
      spawned(components("      Sprite:\n        state: " + written))["A"])["Sprite"]["state"];
}

TEST(Yaml, EveryStyleOfScalarKeepsItsText) {
  EXPECT_EQ(state_of("it's [a \"b, {c} d#e f:g"), "it's [a \"b, {c} d#e f:g");
  EXPECT_EQ(state_of("one\n          \"two\n\n          [three # no"), "one \"two\n[three");
  EXPECT_EQ(state_of("'it''s\n          # on'"), "it's # on");
  EXPECT_EQ(state_of("\"a\\\n          b\\\"\\_\\N\\u00e9\""), "ab\"\u00a0\u0085é");
  EXPECT_EQ(state_of("|\n          \"[a: b\n          \t%c"), "\"[a: b\n\t%c\n");
  EXPECT_EQ(state_of("'a\n\n\n          '"), "a\n\n");
  EXPECT_EQ(state_of(">-\n          a\n          b\n"), "a b");
  EXPECT_EQ(state_of("\tspaced\t# tab"), "spaced");
  EXPECT_EQ(state_of("\n          -below"), "-below");
}

TEST(Yaml, EveryFinalLineBreakIsKeptWhereTheStyleAsksForIt) {
  for (const std::string anchor : {"", "&a ", "&a # note\n          "}) {
    EXPECT_EQ(state_of(anchor + "|+\n          a\n\n\n"), "a\n\n\n");
    EXPECT_EQ(state_of(anchor + ">+\n          a\n          b\n\n\n"), "a b\n\n\n");
    EXPECT_EQ(state_of(anchor + ">+\n          a\n"), "a\n");
    EXPECT_EQ(state_of(anchor + ">+\n          a\n           b\n\n"), "a\n b\n\n");
    EXPECT_EQ(state_of(anchor + ">2+\n           a\n          b\n\n        image:"), " a\nb\n\n");
    EXPECT_EQ(state_of(anchor + ">+\n           a\n\n          # note\n\n\n"), "a\n\n");
    EXPECT_EQ(state_of(anchor + ">+\n\n\n        image:"), "\n\n");
    EXPECT_EQ(state_of(anchor + "> # +\n          a\n\n\n"), "a\n");
    EXPECT_EQ(state_of(anchor + "'a\n\n\n          '"), "a\n\n");
    EXPECT_EQ(state_of(anchor + "\"a\\n\n\n\n          \""), "a\n\n\n");
    EXPECT_EQ(state_of(anchor + "\"a\n\n\n\n          \""), "a\n\n\n");
  }
}

TEST(Yaml, JsonIsReadWithTabsAndSurrogatePairs) {
  const Json all = spawned(
      "# made by a tool\n{\n\t\"prefabs\":{\"\\ud83d\\ude00\":{\n\t\t\"components\":"
      "{\"Health\":{\"max\":7\n\t}}}}\n}");
  EXPECT_EQ(at_path(all.at("😀"))["Health"]["max"], 7);
  EXPECT_TRUE(reports_as_marked("{\"prefabs\": {\n\"A\": {\"x\": 1}}} # error: 2:7"));
}

TEST(Yaml, AQuestionMarkBetweenBracketsIsText) {
  const Json all = spawned(components("      Loot: {tags: [Why?, a ? b, ?c]}"));
  EXPECT_EQ(at_path(all["A"])["Loot"]["tags"], Json({"Why?", "a ? b", "?c"}));
}

TEST(Yaml, NullIsANameWhereOnlyANameCanStand) {
  const Json all = spawned(
      "prefabs:\n  A:\n    children:\n      a:\n      null:\n"
      "        components: {Loot: {prices: {~: 1, NULL: 2}}}\n");
  EXPECT_EQ(at_path(all["A"], "/null")["Loot"]["prices"], Json({{"~", 1}, {"NULL", 2}}));
  EXPECT_TRUE(reports_as_marked(components("      Sprite: {state: null} # error: string, quotes")));
  EXPECT_TRUE(reports_as_marked(
      components("      Sprite:\n        state: &a # error: found null\n          null")));
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierMapsOverLater) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Weapon: &a {damage: 1, automatic: true}}}
  B: {components: {Weapon: &b {damage: 2, projectile: A}}}
  C: {components: {Weapon: {automatic: false, <<: [*a, *b]}}})");
  EXPECT_EQ(at_path(all["C"])["Weapon"],
            R"({"damage": 1, "muzzle": null, "projectile": "A", "automatic": false})"_json);
}

TEST(Yaml, AMistakeOfSyntaxIsNamedAtItsOwnLine) {
  for (const char* lines : {
           "      Health # error: colon\n        max: 1",
           "      Enemy # error: colon",
           "      Health:\n        max: 1\n        current 2 # error: colon",
           "      Health:\n        current 2 # error: colon\n        max: 1",
           "      Health:\n        max: 1\n        current:2 # error: space",
           "      Health:\n        max 1 # error: colon",
           "      Health: {max:1} # error: space",
           "      Health: max: 1 # error: second colon",
           "      Health:\n        max: 1\n          current: 2 # error: indent",
           "      Health:\n        max: 1\n       current: 2 # error: indent",
           "      Health:\n        max:\u00a01 # error: no-break",
           "      Health: {max: 1 # error: never closed\n      Enemy: {}\n  B: {}",
           "      Health: {max: 1 current: 2} # error: comma",
           "      Health: {max: 1}} # error: closes no bracket",
           "      Health: {max: 1}, # error: comma",
           "      Health: {max: 1,5} # error: comma, point",
           "      Loot: {tags: [a, b} # error: never closed",
           "      Loot: {tags: [, a]} # error: comma",
           "      Loot: {tags: [\"a\" \"b\"]} # error: comma",
           "      Loot:\n        tags:\n        - a\n          - b # error: indent",
           "      Loot:\n        tags:\n        - a\n        -b # error: space",
           "      Sprite: {tint: #ff0000} # error: comment\n      Enemy:",
           "      Sprite:\n        state: \"open # error: quote\n        image: \"a.png\"",
           "      Sprite:\n        state: 'it's' # error: quotes",
           "      Sprite:\n        state: @home # error: quotes",
           "      Sprite:\n        state: !!str a # error: tag",
           "      Sprite:\n        state: *nowhere # error: alias",
           "      Sprite:\n        state: \"a\x01\" # error: control",
           "      Sprite: {image: \"art\\ship.png\"} # error: backslash",
           "      Sprite: {image: \"art\\Lamp.png\"} # error: backslash",
           "      Health: {<<: 5} # error: merge",
           "      Health: {[a]: 5} # error: key",
           "      Enemy:\n% note # error: directive\n      Health:",
           "      Enemy:\n``` # error: Markdown",
       }) {
    EXPECT_TRUE(reports_as_marked(components(lines))) << lines;
  }
}

TEST(Yaml, WhatIsNotYamlAtAllIsRecognized) {
  EXPECT_TRUE(
      reports_as_marked("version https://git-lfs.github.com/spec/v1 # error: git-lfs\nsize 1"));
  EXPECT_TRUE(reports_as_marked("```yaml # error: fence\nprefabs:\n```"));
  EXPECT_TRUE(reports_as_marked(std::string("p\0r\0", 4) + " # error: UTF-16"));
  EXPECT_TRUE(reports_as_marked("- prefabs # error: map"));
  EXPECT_TRUE(reports_as_marked("  events: {}\nprefabs: {} # error: indentation"));
}

TEST(Yaml, MistakesThatLeaveTheStructureWholeAreAllReported) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {components: {Health: {max: 1, max: 2}}} # error: duplicate
  B: {components: {Health: !x {}}} # error: tag
prefabs: # error: duplicate
  C: {extends: D} # error: unknown prefab
  E: {extends: C})"));
}

TEST(Yaml, NamesThatABrokenFileMayDefineAreNotCalledUnknown) {
  const auto result = compiler::compile(
      {.sources = {{"a.yaml", "prefabs:\n  Base: {\n"},
                   {"b.yaml", "prefabs: {A: {extends: Base}, B: {extends: Other}}"}}});
  ASSERT_EQ(result.diagnostics.size(), 2U) << messages_of(result);
  EXPECT_EQ(result.diagnostics[1].message, "unknown prefab 'Other'");
}

TEST(Yaml, DamagedFilesMeetTheFuzzTargetsDemands) {
  const std::string clean = read_text(cases_folder() / "valid/arguments_at_spawn.yaml");
  constexpr std::string_view letters = "\n\t \"'[]{},:-?#&*!|>%$\\.0a\xFF";
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    std::vector<std::uint8_t> bytes(clean.begin(), clean.end());
    bytes[random() % bytes.size()] = static_cast<std::uint8_t>(letters[random() % letters.size()]);
    if (round % 3 == 0) bytes.resize(random() % bytes.size());
    EXPECT_EQ(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()), 0);
  }
}

}  // namespace
}  // namespace prefab::test
