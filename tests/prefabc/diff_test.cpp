#include <nlohmann/json.hpp>

#include <prefab/core/detail/platform_process.hpp>

#include "program.hpp"

namespace prefab::test {
namespace {

class DiffCommand : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    git({"init", "-q", "-b", "main"});
    commit();
  }

  std::string git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {"git", "-C", folder_.string(), "-c", "user.name=test", "-c",
                      "user.email=test@example.com", "-c", "commit.gpgsign=false"});
    const detail::ProcessOutput output = detail::run_process(arguments).value();
    EXPECT_EQ(output.status, 0) << output.errors;
    return output.out;
  }

  void commit() const {
    git({"add", "-A"});
    git({"commit", "-qm", "step"});
  }

  void set_image(const std::string& image, const std::string& file = "prefabs/lamp.yaml") const {
    write(file, "prefabs: {Lamp: {components: {Sprite: {image: " + image + "}}}}\n");
  }

  /// "prefab kind file" for each change, run from `subfolder`.
  std::string changes(std::vector<std::string> arguments,
                      const std::string& subfolder = ".") const {
    arguments.insert(arguments.begin(), {"diff", "--format", "json"});
    const Outcome outcome = run(arguments, [&] { std::filesystem::current_path(subfolder); });
    if (outcome.status == 2) return outcome.errors;
    const nlohmann::json answer = nlohmann::json::parse(outcome.out);
    std::string text;
    for (const nlohmann::json& change : answer.at("changes")) {
      text += change.value("prefab", "") + " " + change.value("kind", "") + " " +
              change.value("/cause/file"_json_pointer, "-") + ";";
    }
    EXPECT_EQ(outcome.status, text.empty() ? 0 : 1);
    return text;
  }
};

TEST_F(DiffCommand, OneRevisionIsComparedWithTheWorkingTreeWhichStaysAsItIs) {
  EXPECT_EQ(changes({"--git", "HEAD"}), "");
  set_image("other.png");
  write("prefabs/new $(file).YML", "prefabs: {Fresh: {}}");
  const std::string status = git({"status", "--porcelain"});
  EXPECT_EQ(changes({"--git", "HEAD"}),
            "Fresh added prefabs/new $(file).YML;Lamp changed prefabs/lamp.yaml;");
  EXPECT_EQ(git({"status", "--porcelain"}), status);
}

TEST_F(DiffCommand, ThreeDotsStartFromTheMergeBase) {
  git({"branch", "topic"});
  set_image("other.png");
  commit();
  git({"checkout", "-q", "topic"});
  write("prefabs/-a \"b\"\n.yaml", "prefabs: {Fresh: {}}");
  write("prefabs/.hidden/a.yaml", "not: valid");
  commit();
  write("prefabs/lamp.yaml", "not: valid");
  EXPECT_EQ(changes({"--git", "main..."}), "Fresh added prefabs/-a \"b\"\n.yaml;");
  EXPECT_THAT(changes({"--git", "main..topic"}), testing::HasSubstr("Lamp changed"));
}

TEST_F(DiffCommand, ASubfolderFindsTheProjectAndNamesFilesFromThere) {
  set_image("other.png");
  commit();
  EXPECT_EQ(changes({"--git", "HEAD~1..HEAD"}, "schemas"), "Lamp changed ../prefabs/lamp.yaml;");
  EXPECT_EQ(changes({"--git", "HEAD~1", ".", "../schemas/"}, "prefabs"),
            "Lamp changed ./lamp.yaml;");
  EXPECT_EQ(changes({"--git", "HEAD~1..", "lamp.yaml", "-I", "../schemas"}, "prefabs"),
            "Lamp changed lamp.yaml;");
}

TEST_F(DiffCommand, APathMayBeMissingOnOneSideOnly) {
  write("levels/a.yaml", "prefabs: {Level: {}}");
  EXPECT_EQ(changes({"--git", "HEAD", "levels"}), "Level added levels/a.yaml;");
  EXPECT_TRUE(exits_with(run({"diff", "--git", "HEAD", "levles"}), 2, "has 'levles'"));
  EXPECT_TRUE(exits_with(run({"diff", "--git", "HEAD", ".."}), 2, "outside the repository"));
}

TEST_F(DiffCommand, RevisionsAreReadThroughLinksAndSubmodules) {
  write("shared/a.yaml", "prefabs: {Linked: {}}");
  std::filesystem::create_directory_symlink("../shared", folder_ / "prefabs/link");
  std::filesystem::create_directory_symlink(".", folder_ / "prefabs/loop");
  write("prefabs/pack/a.yaml", "prefabs: {Packed: {}}");
  git({"-C", "prefabs/pack", "init", "-q"});
  git({"-C", "prefabs/pack", "add", "-A"});
  git({"-C", "prefabs/pack", "commit", "-qm", "step"});
  commit();
  EXPECT_EQ(changes({"--git", "HEAD"}), "");
  EXPECT_EQ(changes({"--git", "HEAD~1..HEAD"}),
            "Linked added prefabs/link/a.yaml;Packed added prefabs/pack/a.yaml;");
}

TEST_F(DiffCommand, ABadRevisionIsNamedAndIsNeverAnOptionOrACommand) {
  for (const std::string revision :
       {"nope", "--output=made", "-h", "$(touch made)", "^HEAD", "HEAD:prefabs/lamp.yaml"}) {
    EXPECT_TRUE(exits_with(run({"diff", "--git=" + revision}), 2, "bad revision '" + revision));
    EXPECT_TRUE(
        exits_with(run({"diff", "--git=HEAD.." + revision}), 2, "bad revision '" + revision));
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "made"));
  EXPECT_TRUE(exits_with(run({"diff", "--git", "HEAD"}, [] { setenv("PATH", "/absent", 1); }), 2,
                         "cannot run 'git'"));
}

TEST_F(DiffCommand, ASideThatDoesNotCompileIsNamed) {
  set_image("[]");
  EXPECT_TRUE(exits_with(run({"diff", "--git", "HEAD"}), 2,
                         "the new side, the working tree, does not compile"));
  commit();
  const Outcome outcome = run({"diff", "--git", "HEAD..HEAD~1"});
  EXPECT_TRUE(exits_with(outcome, 2, "the old side, 'HEAD', does not compile"));
  EXPECT_TRUE(exits_with(outcome, 2, "prefabs/lamp.yaml:1:"));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(DiffCommand, ASideIsAFolderAFileOrABundleOfAnyName) {
  ASSERT_TRUE(exits_with(run({"compile", "-o", "baked"}), 0));
  commit();
  set_image("other.png", "other/lamp.yaml");
  EXPECT_EQ(changes({"prefabs", "other/lamp.yaml", "-I", "schemas"}),
            "Lamp changed other/lamp.yaml;");
  EXPECT_EQ(changes({"baked", "other", "--context", "schemas"}), "Lamp changed -;");
  EXPECT_EQ(changes({"prefabs", "baked", "-I", "schemas"}), "");
  ASSERT_TRUE(exits_with(run({"compile", "schemas", "other", "-o", "baked"}), 0));
  EXPECT_EQ(changes({"--git", "HEAD", "baked"}), "Lamp changed -;");
}

TEST_F(DiffCommand, TroubleIsNeverTakenForADifference) {
  write("broken.pfb", "not a bundle");
  EXPECT_TRUE(exits_with(run({"diff", "broken.pfb", "schemas"}), 2, "cannot load 'broken.pfb'"));
  EXPECT_TRUE(exits_with(run({"diff", "schemas", "absent"}), 2, "cannot read 'absent'"));
  EXPECT_TRUE(exits_with(run({"diff", "schemas"}), 2, "OLD and NEW"));
}

}  // namespace
}  // namespace prefab::test
