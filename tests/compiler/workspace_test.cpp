#include <toolchain/language/workspace.hpp>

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

}  // namespace
}  // namespace prefab::test
