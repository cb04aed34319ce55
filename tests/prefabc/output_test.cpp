#include <sys/resource.h>

#include <chrono>
#include <csignal>

#include "prefabc/program.hpp"

namespace prefab::test {
namespace {

namespace fs = std::filesystem;

void limit_file_size(rlim_t bytes) {
  const rlimit size{bytes, bytes};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_FSIZE, &size);
  setrlimit(RLIMIT_CORE, &no_core);
}

class Output : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    write("prefabs/long.yaml",
          "prefabs: {Long: {components: {Sprite: {image: " + std::string(9000, 'x') + "}}}}");
    write("out/game.pfb", "earlier");
  }

  Outcome compile(const std::function<void()>& prepare = {}) const {
    return run({"compile", "-o", "out/game.pfb", "--level", "0"}, prepare);
  }

  void expect_only_the_earlier_output() const {
    EXPECT_EQ(read("out/game.pfb"), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "out"), {}), 1);
  }
};

TEST_F(Output, SurvivesErrorsInTheInput) {
  write("prefabs/bad.yaml", "prefabs: {Bad: {extends: Nothing}}");
  EXPECT_TRUE(exits_with(compile(), 1));
  expect_only_the_earlier_output();
}

TEST_F(Output, SurvivesAFullDisk) {
  EXPECT_TRUE(exits_with(compile([] { limit_file_size(4096); }), 2, "cannot write 'out/game.pfb'"));
  expect_only_the_earlier_output();
}

TEST_F(Output, SurvivesAnUnwritableFolder) {
  constexpr uid_t nobody = 65534;
  fs::permissions(folder_ / "out", fs::perms(0555));
  const Outcome outcome = compile([] {
    // No permission holds root back. A sanitizer cannot check for leaks after a change of user.
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1);
    if (geteuid() == 0 && setuid(nobody) != 0) _exit(127);
  });
  fs::permissions(folder_ / "out", fs::perms(0755));
  if (outcome.status == 127) GTEST_SKIP() << "an ordinary user cannot run the program from here";
  EXPECT_TRUE(exits_with(outcome, 2, "cannot write 'out/game.pfb'"));
  expect_only_the_earlier_output();
}

TEST_F(Output, SurvivesAKillInMidWrite) {
  // prefabc ignores this signal. Its way of writing is run without that, to die at a known byte.
  const Outcome outcome = compile([] {
    limit_file_size(4096);
    std::signal(SIGXFSZ, SIG_DFL);
    _exit(detail::write_file("out/game.pfb", std::vector<std::byte>(9000)) ? 0 : 1);
  });
  EXPECT_EQ(outcome.status, -1);
  EXPECT_EQ(read("out/game.pfb"), "earlier");
  EXPECT_TRUE(exits_with(compile(), 0));
}

TEST_F(Output, AFailureToPrintIsNotASuccess) {
  compile();
  EXPECT_TRUE(exits_with(run({"dump", "out/game.pfb"}, [] { limit_file_size(4096); }), 2,
                         "standard output"));
}

TEST_F(Output, IsNeverAnInputUnderAnyName) {
  const std::string before = read("prefabs/lamp.yaml");
  fs::create_symlink("prefabs/lamp.yaml", folder_ / "link");
  EXPECT_TRUE(exits_with(run({"compile", "-o", "link"}), 2, "input"));
  EXPECT_TRUE(exits_with(run({"compile", "-o", "prefabs/lamp.yaml", "schemas"}), 2, "input"));
  EXPECT_TRUE(exits_with(run({"generate", "-o", "a.hpp", "--depfile", "link"}), 2, "input"));
  EXPECT_TRUE(exits_with(run({"compile", "-o", "a", "--depfile", "./a"}), 2, "same file"));
  EXPECT_EQ(read("prefabs/lamp.yaml"), before);
}

TEST_F(Output, TheDepfileListsFilesAndFoldersEscaped) {
  write("odd/a b#$c:d.yaml", "");
  ASSERT_TRUE(exits_with(run({"compile", "odd", "-o", "my game.pfb", "--depfile", "game.d"}), 0));
  const std::string odd = (folder_ / "odd").string();
  const std::string file = odd + R"(/a\ b\#$$c\:d.yaml)";
  EXPECT_EQ(read("game.d"),
            "my\\ game.pfb: \\\n  " + file + " \\\n  " + odd + "\n" + file + ":\n" + odd + ":\n");
}

TEST_F(Output, TheListOfInputsHasNoEscapes) {
  write("odd/a b#$;'.yaml", "");
  const Outcome outcome = run({"generate", "odd", "-o", "a.hpp", "--list-inputs", "a.txt"});
  EXPECT_EQ(outcome.errors, "");
  const std::string odd = (folder_ / "odd").string();
  EXPECT_EQ(read("a.txt"), odd + "/a b#$;'.yaml\n" + odd + "\n");
}

TEST_F(Output, GoesThroughLinksToAFileThatIsNotThereYet) {
  fs::create_symlink("out/second", folder_ / "first");
  fs::create_symlink("new.pfb", folder_ / "out/second");
  ASSERT_TRUE(exits_with(run({"compile", "-o", "first"}), 0));
  EXPECT_TRUE(fs::is_symlink(folder_ / "first") && fs::is_symlink(folder_ / "out/second"));
  EXPECT_TRUE(exits_with(run({"dump", "out/new.pfb", "Lamp"}), 0));

  fs::create_symlink("loop", folder_ / "loop");
  fs::create_symlink("absent/a.pfb", folder_ / "astray");
  for (const std::string link : {"loop", "astray"}) {
    EXPECT_TRUE(exits_with(run({"compile", "-o", link}), 2, "cannot write '" + link));
    EXPECT_TRUE(fs::is_symlink(folder_ / link));
  }
}

TEST_F(Output, ADeniedWarningWritesNothing) {
  write("prefabs/old.yaml", "prefabs: {New: {was: [Old]}, User: {extends: Old}}");
  for (const char* subcommand : {"compile", "json-schema"}) {
    EXPECT_TRUE(
        exits_with(run({subcommand, "--deny-warnings", "-o", "out/game.pfb", "--depfile", "out/d"}),
                   1, "warning"));
    expect_only_the_earlier_output();
  }
  EXPECT_TRUE(exits_with(run({"check", "--deny-warnings"}), 1, "warning"));
  EXPECT_TRUE(exits_with(compile(), 0, "warning"));
}

TEST_F(Output, TheDepfileListsTheAssetsThatMustExist) {
  write("assets/art/lamp.png", "");
  ASSERT_TRUE(exits_with(run({"compile", "schemas", "prefabs/lamp.yaml", "-o", "a.pfb", "--depfile",
                              "a.d", "--asset-root", "assets"}),
                         0));
  EXPECT_THAT(read("a.d"), testing::HasSubstr((folder_ / "assets/art/lamp.png").string() + "\n"));
}

TEST_F(Output, AnUnchangedHeaderKeepsItsTime) {
  ASSERT_TRUE(exits_with(run({"generate", "-o", "game.hpp"}), 0));
  const auto long_ago = fs::last_write_time(folder_ / "game.hpp") - std::chrono::hours(1);
  fs::last_write_time(folder_ / "game.hpp", long_ago);
  write("prefabs/lamp.yaml", "prefabs: {Other: }");
  ASSERT_TRUE(exits_with(run({"generate", "-o", "game.hpp"}), 0));
  EXPECT_TRUE(fs::last_write_time(folder_ / "game.hpp") == long_ago);
}

}  // namespace
}  // namespace prefab::test
