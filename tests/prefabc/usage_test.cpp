#include <array>
#include <nlohmann/json.hpp>

#include <prefab/bundle/bake.hpp>

#include "prefabc/program.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;

TEST_F(Program, CompilesTheUsualFoldersInSilenceAndDumpsTheResult) {
  const Outcome compiled = run({"compile", "-o", "game.pfb"});
  EXPECT_EQ(compiled.status, 0);
  EXPECT_EQ(compiled.out + compiled.errors, "");
  EXPECT_EQ(run({"dump", "game.pfb"}).out, "Lamp\n  Sprite: {image: \"art/lamp.png\"}\n");
  EXPECT_THAT(run({"inspect", "game.pfb", "Lamp"}).out, HasSubstr("art/lamp.png"));
}

TEST_F(Program, HelpHasExamples) {
  EXPECT_THAT(run({"--help"}).out, HasSubstr("Examples:\n  prefabc init\n  prefabc compile"));
  EXPECT_THAT(run({"dump", "--help"}).out, HasSubstr("Examples:\n  prefabc dump"));
}

TEST_F(Program, TheVersionIsTheReleaseAndTheFormatThatItWrites) {
  const std::string format = std::to_string(format_version);
  const Outcome version = run({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.out,
              testing::MatchesRegex(R"(prefabc [0-9]+\.[0-9]+\.[0-9]+ \(bundle format )" + format +
                                    "\\)\n"));
  run({"compile", "--keep-sources", "-o", "game.pfb"});
  EXPECT_THAT(run({"inspect", "game.pfb"}).out, HasSubstr("format version: " + format + '\n'));
}

TEST_F(Program, WrongUsageExitsWith2AndSaysWhatToType) {
  EXPECT_TRUE(exits_with(run({}), 2, "subcommand"));
  EXPECT_TRUE(exits_with(run({"compiel"}), 2, "did you mean 'compile'?"));
  EXPECT_TRUE(exits_with(run({"compile"}), 2, "--output"));
  EXPECT_TRUE(
      exits_with(run({"compile", "-o", "a", "--levle", "1"}), 2, "did you mean '--level'?"));
  EXPECT_TRUE(exits_with(run({"compile", "-o", "a", "--level", "23"}), 2, "0 to 22"));
  EXPECT_TRUE(exits_with(run({"compile", "--output=", "prefabs"}), 2, "no value"));
  EXPECT_TRUE(exits_with(run({"compile", "-o", "-"}), 2, "standard output"));
  EXPECT_TRUE(exits_with(run({"check", "--diagnostics", "jsn"}), 2, "'json'"));
  EXPECT_TRUE(exits_with(run({"generate", "-o", "a", "--namespace", "class"}), 2, "namespace"));
  EXPECT_TRUE(exits_with(run({"dump", "a", "--set", "x"}), 2, "NAME=VALUE"));
  EXPECT_TRUE(exits_with(run({"dump", "prefabs/lamp.yaml"}), 2, "prefabc compile"));
  EXPECT_TRUE(exits_with(run({"inspect", "prefabs"}), 2, "prefabc compile"));
}

TEST_F(Program, BadInputExitsWith1AndUnreadableInputWith2) {
  write("junk.pfb", std::string(100, 'x'));
  std::filesystem::create_directory(folder_ / "empty");
  EXPECT_TRUE(
      exits_with(run({"check", "prefabs"}), 1, "prefabs/lamp.yaml:1:31: error: unknown component"));
  EXPECT_TRUE(exits_with(run({"check", "empty"}), 1, "holds no .yaml"));
  EXPECT_TRUE(exits_with(run({"dump", "junk.pfb"}), 1, "junk.pfb"));
  EXPECT_TRUE(exits_with(run({"check", "missing"}), 2, "cannot read 'missing'"));
  EXPECT_TRUE(exits_with(run({"inspect", "missing"}), 2, "cannot read 'missing'"));
}

TEST_F(Program, AFileOverTheLimitIsRefusedUnread) {
  std::filesystem::resize_file(folder_ / "prefabs/lamp.yaml", (std::size_t{256} << 20U) + 1);
  EXPECT_TRUE(exits_with(run({"check"}), 1, "256 MiB"));
}

TEST_F(Program, ARepeatableOptionLeavesThePositionalArgumentsAlone) {
  write("prefabs/gun.yaml",
        "prefabs: {Gun: {params: {p: asset}, components: {Sprite: {image: $p}}}}");
  run({"compile", "-o", "game.pfb"});
  EXPECT_EQ(run({"dump", "--set", "p=a=b,c", "game.pfb", "Gun"}).out,
            "Gun\n  Sprite: {image: \"a=b,c\"}\n");
}

TEST_F(Program, TheSearchSkipsHiddenFoldersAndTakesEachFileOnce) {
  write("prefabs/.git/broken.yaml", "{");
  write("prefabs/._lamp.yaml", "{");
  write("prefabs/é (2)/More.YML", "prefabs: {More: }");
  std::filesystem::create_directory_symlink("..", folder_ / "prefabs/é (2)/loop");
  EXPECT_TRUE(exits_with(run({"compile", ".", "prefabs/lamp.yaml", "-o", "game.pfb"}), 0));
  EXPECT_EQ(run({"dump", "game.pfb", "More"}).out, "More\n");
}

TEST_F(Program, AssetsMustExistUnderTheAssetRoot) {
  write("assets/art/other.png", "");
  EXPECT_TRUE(
      exits_with(run({"check", "--asset-root", "assets"}), 1, "'art/lamp.png' does not exist"));
  write("assets/art/lamp.png", "");
  EXPECT_TRUE(exits_with(run({"check", "--asset-root", "assets"}), 0));
  EXPECT_TRUE(exits_with(run({"check", "--asset-root", "nowhere"}), 2, "not a folder"));
  write("prefabs/stray.yaml",
        "prefabs: {Stray: {components: {Sprite: {image: art/../../schemas}}}}");
  EXPECT_TRUE(exits_with(run({"check", "--asset-root", "assets"}), 1, "does not exist under"));
}

TEST_F(Program, JsonDiagnosticsAreOneDocumentEvenWhenWritingFails) {
  write("prefabs/old.yaml", "prefabs: {New: {was: [Old]}, User: {extends: Old}}");
  const Outcome outcome = run({"compile", "-o", "no/such/folder", "--diagnostics", "json"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(nlohmann::json::parse(outcome.errors).at("diagnostics").size(), 2U);
}

class OnATerminal : public Program {
 protected:
  std::string shown(const std::vector<std::string>& arguments, const char* no_color) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    run(arguments, [&] {
      dup2(open(ptsname(terminal), O_WRONLY | O_NOCTTY), STDERR_FILENO);
      setenv("TERM", "xterm", 1);
      setenv("NO_COLOR", no_color, 1);
    });
    std::string text;
    std::array<char, 512> piece{};
    for (ssize_t size = 0; (size = ::read(terminal, piece.data(), piece.size())) > 0;)
      text.append(piece.data(), size);
    close(terminal);
    return text;
  }
};

TEST_F(OnATerminal, ThereIsASummaryAndColourUnlessNoColorIsSet) {
  EXPECT_THAT(shown({"compile", "-o", "game.pfb"}, ""),
              HasSubstr("Compiled 1 prefab (1 entity) into game.pfb"));
  EXPECT_THAT(shown({"check", "prefabs"}, ""), HasSubstr("\x1b[1;31merror:"));
  const std::string plain = shown({"check", "prefabs"}, "1");
  EXPECT_THAT(plain, HasSubstr(": error: unknown component"));
  EXPECT_THAT(plain, HasSubstr("Failed: 1 error"));
}

TEST_F(Program, AnArgumentInBracketsIsTakenAsItIs) {
  write("old/a.yaml", "not: valid");
  for (const std::string name : {"[old]", "[old,old]", "[]", "{}", "\1[old]"}) {
    write(name + "/a.yaml", "prefabs: {'[Kept]': {}}");
    EXPECT_TRUE(exits_with(run({"compile", name, "-o", "[out]"}), 0)) << name;
    EXPECT_EQ(run({"dump", "[out]", "[Kept]"}).out, "[Kept]\n");
    EXPECT_TRUE(exits_with(run({"diff", "prefabs", "prefabs", "-I", name, "-I", "schemas"}), 0));
  }
}

TEST_F(Program, GithubIsGivenPathsFromTheTopOfTheRepository) {
  write(".git/HEAD", "");
  write("prefabs/pack/.git", "gitdir: ../../.git/modules/pack");
  write("prefabs/pack/bad.yaml", "prefabs: {Bad: {nope: 1}}");
  const auto check_from = [&](const char* folder, const std::string& path) {
    return run({"check", path, "--diagnostics", "github"},
               [&] { std::filesystem::current_path(folder); });
  };
  const std::string wanted =
      "::error file=prefabs/pack/bad.yaml,line=1,col=17::prefabs/pack/bad.yaml:1:17: ";
  EXPECT_TRUE(exits_with(check_from("prefabs", "pack"), 1, wanted));
  EXPECT_TRUE(exits_with(check_from("schemas", (folder_ / "prefabs/pack").string()), 1, wanted));
  std::filesystem::remove(folder_ / "prefabs/pack/.git");
  EXPECT_TRUE(exits_with(check_from("..", "project/prefabs/pack"), 1, wanted));
}

}  // namespace
}  // namespace prefab::test
