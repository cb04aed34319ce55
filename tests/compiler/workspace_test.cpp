#include <toolchain/language/workspace.hpp>

#include <toolchain/language/left_out.hpp>
#include "support/compiling.hpp"

namespace prefab::test {
namespace {

class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() {
    files->write("game/types.yaml", "components: {Tag: {}}");
    files->write("game/prefabs/a.yaml", "prefabs: {A: {components: {Tag: {}}}}");
    files->write("game/prefabs/b.yaml", "prefabs: {B: {extends: A}}");
    files->write("game/notes.txt", "not: [yaml");
  }

  toolchain::Project load() { return workspace.load({.paths = {"game"}}); }

  std::shared_ptr<toolchain::MemoryFiles> files = std::make_shared<toolchain::MemoryFiles>();
  toolchain::Workspace workspace{files};
};

TEST_F(WorkspaceTest, ParsesOnlyWhatHasChangedAndResolvesAll) {
  const toolchain::Project first = load();
  EXPECT_TRUE(first.report) << messages_of(first.report);
  EXPECT_EQ(workspace.parse_count(), 3U);

  files->write("game/prefabs/a.yaml", "prefabs: {A: {}}");
  const toolchain::Project second = load();
  EXPECT_EQ(workspace.parse_count(), 4U);
  EXPECT_EQ(second.find_prefab("B")->root->find_component("Tag"), nullptr);
  EXPECT_NE(first.find_prefab("B")->root->find_component("Tag"), nullptr);
}

TEST_F(WorkspaceTest, TellsOfAMistakeAtEveryLoadAndInItsOwnFile) {
  files->write("game/prefabs/c.yaml", "prefabs: {C: {,}}");
  const std::string told = messages_of(load().report);
  EXPECT_TRUE(told.starts_with("game/prefabs/c.yaml:1:")) << told;
  files->remove("game/prefabs/b.yaml");
  files->write("game/a_new_one.yaml", "");
  EXPECT_EQ(messages_of(load().report), told);
}

TEST_F(WorkspaceTest, UnsavedTextHidesAFileOrAddsOne) {
  workspace.set_overlay("game/prefabs/b.yaml", "prefabs: {Other: {}}");
  workspace.set_overlay("game/new/c.yaml", "prefabs: {C: {}}");
  const toolchain::Project unsaved = load();
  EXPECT_TRUE(unsaved.report) << messages_of(unsaved.report);
  EXPECT_EQ(unsaved.find_prefab("B"), nullptr);
  EXPECT_NE(unsaved.find_prefab("C"), nullptr);
  workspace.remove_overlay("game/prefabs/b.yaml");
  EXPECT_NE(load().find_prefab("B"), nullptr);
}

TEST_F(WorkspaceTest, LooksForAssetsInItsOwnFiles) {
  files->write("art/ship.png", "");
  files->write("game/c.yaml",
               "components: {Look: {fields: {a: {type: asset, default: ship.png}}}}");
  const toolchain::ProjectOptions options{.read = {.asset_root = "art"}};
  EXPECT_TRUE(workspace.load({.paths = {"game"}}, options).report);
  files->remove("art/ship.png");
  files->write("art/shop.png", "");
  EXPECT_EQ(workspace.load({.paths = {"game"}}, options).report.diagnostics.at(0).help,
            "did you mean 'shop.png'?");
}

/// As on Windows and macOS, any letter case finds a file. An identity keeps the case that was asked
/// for, as it does where Linux mounts such a disk.
class CaseBlindFiles final : public toolchain::FileSystem {
 public:
  explicit CaseBlindFiles(const toolchain::MemoryFiles& files) : files_(files) {}

  Result<toolchain::FileInfo> info(const std::filesystem::path& path) const override {
    Result<toolchain::FileInfo> found = files_.info(stored(path));
    if (found) found->identity = path.lexically_normal();
    return found;
  }
  Result<std::vector<std::filesystem::path>> list(
      const std::filesystem::path& folder) const override {
    std::vector<std::filesystem::path> paths = files_.list(stored(folder)).value();
    for (std::filesystem::path& path : paths) path = folder / path.filename();
    return paths;
  }
  Result<std::string> read(const std::filesystem::path& path) const override {
    return files_.read(stored(path));
  }

 private:
  std::filesystem::path stored(const std::filesystem::path& path) const {
    return detail::from_utf8(toolchain::Spellings(files_).as_listed({}, detail::to_utf8(path)));
  }

  const toolchain::MemoryFiles& files_;
};

TEST_F(WorkspaceTest, AFolderInTwoLetterCasesIsReadOnceOnlyIfItIsOneFolder) {
  const toolchain::Project once = toolchain::Workspace(std::make_shared<CaseBlindFiles>(*files))
                                      .load({.paths = {"GAME/Prefabs/A.yaml", "GAME", "game"}});
  EXPECT_TRUE(once.report) << messages_of(once.report);
  EXPECT_EQ(once.report.files.size(), 3U);

  files->write("GAME/prefabs/a.yaml", "prefabs: {Other: {}}");
  EXPECT_EQ(workspace.load({.paths = {"GAME", "game"}}).prefabs.size(), 3U);
}

TEST_F(WorkspaceTest, ADefaultFolderInAnotherLetterCaseIsLeftOutOnlyIfItIsNotRead) {
  files->write("other/Prefabs/a.yaml", "prefabs: {A: {}}");
  EXPECT_EQ(toolchain::find_left_out(*files, "other").size(), 1U);
  EXPECT_TRUE(toolchain::find_left_out(CaseBlindFiles(*files), "other").empty());
}

TEST_F(WorkspaceTest, AssetsAndTablesNeedTheDisksLetterCaseOnEveryFileSystem) {
  files->write(detail::from_utf8("art/My Ships/\xC3\x89"
                                 "clair.png"),
               "");
  files->write("game/Guns.csv", "id\nPistol\n");
  const auto told = [&](const std::string& asset, const std::string& table) {
    files->write("game/prefabs/b.yaml",
                 "prefabs: {B: {params: {a: {type: asset, default: " + asset +
                     "}}}}\nconstants: {guns: {$csv: " + table + "}}");
    const toolchain::ProjectOptions options{.read = {.asset_root = "art"}};
    std::string messages = messages_of(workspace.load({.paths = {"game"}}, options).report);
    toolchain::Workspace blind(std::make_shared<CaseBlindFiles>(*files));
    EXPECT_EQ(messages_of(blind.load({.paths = {"game"}}, options).report), messages);
    return messages;
  };
  const std::string asset =
      "My Ships/\xC3\x89"
      "clair.png";
  EXPECT_EQ(told("/./x/../" + asset, "../Guns.csv"), "");
  for (const std::string& wrong : {toolchain::lower_case(asset), toolchain::fold_case(asset)})
    EXPECT_NE(told(wrong, "../Guns.csv").find("spelt '" + asset + "'"), std::string::npos);
  EXPECT_NE(told(asset, "../guns.csv").find("spelt '../Guns.csv'"), std::string::npos);
  EXPECT_NE(told("'C:/" + asset + "'", "../Guns.csv").find("does not exist"), std::string::npos);
}

}  // namespace
}  // namespace prefab::test
