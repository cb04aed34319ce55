#include <gmock/gmock.h>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

/// `pattern` once for each number from 1 to `count`, with `@` for it and `^` for the one before.
std::string numbered(int count, std::string_view pattern) {
  std::string text;
  for (int number = 1; number <= count; ++number) {
    for (const char letter : pattern) {
      text += letter == '@'   ? std::to_string(number)
              : letter == '^' ? std::to_string(number - 1)
                              : std::string(1, letter);
    }
  }
  return text;
}

testing::AssertionResult is_refused(const std::string& yaml, const std::string& words,
                                    const compiler::Limits& limits = {}) {
  const auto result = compile_text(yaml, {.read = {.limits = limits}});
  const std::string messages = messages_of(result);
  if (!result && result.diagnostics[0].span.line != 0 && messages.find(words) != messages.npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << messages.substr(0, 1000);
}

TEST(Limits, DeepYamlIsRefusedHoweverItIsSpelt) {
  EXPECT_TRUE(is_refused(std::string(100'000, '['), "limit of 200"));
  EXPECT_TRUE(is_refused(numbered(1000, "- "), "limit of 200"));
  EXPECT_TRUE(is_refused("- &a0 x\n" + numbered(300, "- &a@ [*a^]\n"), "limit of 200"));
}

TEST(Limits, AnAliasChainIsRefusedBeforeItExpands) {
  EXPECT_TRUE(
      is_refused("- &a0 x\n" + numbered(40, "- &a@ [*a^, *a^, *a^, *a^]\n"), "aliases expand"));
}

TEST(Limits, APrefabHasUpTo4096Parameters) {
  const auto with = [](int count) {
    return "prefabs:\n  A:\n    params:\n" + numbered(count, "      p@: u8\n");
  };
  EXPECT_TRUE(compile_text(with(4096)));
  EXPECT_TRUE(is_refused(with(4097), "'p4097' is past the limit of 4096"));
}

TEST(Limits, ChildrenNestUpTo64Levels) {
  const auto nested = [](int levels) {
    return "prefabs:\n  P0:\n" + numbered(levels, "  P@: {children: {c: {extends: P^}}}\n");
  };
  EXPECT_EQ(spawned(nested(64), {{"P64"}})["P64"]["entities"].size(), 65U);
  EXPECT_TRUE(is_refused(nested(65), "limit of 64"));
  EXPECT_TRUE(
      compile_text(nested(64) + "  Cut: {children: {c: {extends: P64, remove: {children: [c]}}}}"));
}

TEST(Limits, TypesAndDefaultsCannotNestOrMultiplyWithoutEnd) {
  EXPECT_TRUE(
      is_refused("structs:\n  S0:\n" + numbered(70, "  S@: {fields: {s: S^}}\n"), "limit of 64"));
  EXPECT_TRUE(is_refused("structs:\n" + numbered(70, "  S^: {fields: {s: S@}}\n") + "  S70:",
                         "limit of 64"));
  EXPECT_TRUE(
      is_refused("structs:\n  S0:\n" +
                     numbered(60, "  S@: {fields: {s: {type: list<S^>, default: [{}, {}]}}}\n"),
                 "limit"));
  EXPECT_TRUE(is_refused(
      "structs:\n" + numbered(500, "  S^: {fields: {s: {type: list<S@>, default: [{}]}}}\n") +
          "  S500:",
      "limit"));
}

TEST(Limits, TheCapsCountAllPrefabsTogetherAndCanBeRaised) {
  const std::string yaml = "prefabs:\n" + numbered(10, "  P@: {components: {Health: }}\n");
  EXPECT_TRUE(is_refused(yaml, "--max-entities", {.entities = 9}));
  EXPECT_TRUE(is_refused(yaml, "--max-bytes", {.bytes = 79}));
  EXPECT_TRUE(compile_text(yaml, {.read = {.limits = {.entities = 10, .bytes = 80}}}));
}

TEST(Limits, AChainOfBasesMayBeOfAnyLength) {
  const std::string chain =
      "prefabs:\n  Mixin: {components: {Enemy: }}\n  P0:\n" +
      numbered(3000, "  P@: {abstract: true, extends: P^, children: {c@: }}\n");
  EXPECT_EQ(compile_text(chain + "  Last: {extends: [Mixin, P3000]}").entity_count, 3003U);
}

TEST(Limits, ALongCycleIsCutShortInItsMessage) {
  EXPECT_TRUE(is_refused("prefabs:\n  P0: {extends: P99}\n" + numbered(99, "  P@: {extends: P^}\n"),
                         "(80 more) -> P0"));
}

}  // namespace
}  // namespace prefab::test
