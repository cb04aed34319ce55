#include <gmock/gmock.h>

#include <toolchain/language/workspace.hpp>
#include <toolchain/review/explain/explain.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

/// The text of each fenced block of one language on a page of the manual.
std::vector<std::string> blocks_of(const std::string& page, const std::string& language) {
  const std::string text = read_text(PREFAB_SOURCE_DIR "/docs/" + page);
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != text.npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

TEST(Manual, TheLanguagesExamplesCompileAndDumpAsShown) {
  compiler::Input input;
  for (const std::string& block : blocks_of("language.md", "yaml")) {
    input.sources.push_back({"language.md", block});
  }
  const compiler::Compilation compiled = compiler::compile(input);
  ASSERT_EQ(messages_of(compiled), "");
  EXPECT_THAT(
      blocks_of("command-line.md", "console"),
      testing::Contains("$ prefabc dump game.pfb Gate\n" + dump_text(compiled, {{"Gate"}})));
  EXPECT_EQ(Json::parse(blocks_of("command-line.md", "json").at(0)),
            Json::parse(dump_text(compiled, {{"Wolf"}, {}, review::DumpFormat::json})));
}

TEST(Manual, TheTemplatingExamplesGiveWhatTheySay) {
  compiler::Input input{.sources = {{"guns.csv", blocks_of("templating.md", "csv").at(0)}}};
  for (const std::string& block : blocks_of("templating.md", "yaml"))
    input.sources.push_back({"orcs.yaml", block});
  const compiler::Compilation compiled = compiler::compile(input);
  ASSERT_EQ(messages_of(compiled), "");
  const Json all =
      Json::parse(dump_text(compiled, {{}, {}, review::DumpFormat::json})).at("prefabs");
  EXPECT_EQ(at_path(all.at("Warlord"))["Weapon"]["damage"], 13);
  EXPECT_EQ(at_path(all.at("EliteGiant"))["Health"]["max"], 96);
  EXPECT_EQ(at_path(all.at("GunPistol"))["Weapon"]["damage"], 5);
  EXPECT_EQ(at_path(all.at("Den"), "/chief")["Health"]["max"], 72);
  EXPECT_EQ(all.at("Palisade").at("entities").size(), 12U);
  const std::string explained =
      review::explain(toolchain::load_project(input), {.prefab = "Warlord", .field = "Health.max"})
          .value();
  EXPECT_EQ(blocks_of("templating.md", "console").at(0),
            "$ prefabc explain Warlord --field Health.max\n" + explained);
}

TEST(Manual, TheValueThatTheArchitectureFollowsIs48) {
  EXPECT_EQ(
      at_path(spawned(blocks_of("architecture.md", "yaml").at(0)).at("Elite"))["Health"]["max"],
      48);
}

TEST(Manual, TheDiagnosticIsAsShown) {
  const compiler::Compilation compiled = compiler::compile({.sources = {{"prefabs/den.yaml", R"(
components: {Hostile: {}}
prefabs:
  Den:
    children: {alpha: {components: {Hostile: }}}
  QuietDen:
    extends: Den
    override:
      alpah: {remove: {components: [Hostile]}}
)"}}});
  EXPECT_THAT(blocks_of("command-line.md", "text"), testing::Contains(messages_of(compiled)));
}

}  // namespace
}  // namespace prefab::test
