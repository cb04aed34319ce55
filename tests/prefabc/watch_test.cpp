#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include "program.hpp"

namespace prefab::test {
namespace {

class Watching : public Program {
 protected:
  virtual std::vector<std::string> arguments() const {
    return {"compile", "--watch", "--level", "0", "--asset-root", "assets", "-o", "game.pfb"};
  }

  void SetUp() override {
    Program::SetUp();
    write("assets/art/lamp.png", "");
    write("assets/art/dark.png", "");
    write("../pid", "");
    write("../errors", "");
    watcher_ = std::async(std::launch::async, [this] {
      return run(arguments(), [this] { write("../pid", std::to_string(getpid()) + '\n'); });
    });
    ASSERT_TRUE(comes_to_hold("../pid", "\n"));
  }
  void TearDown() override {
    const bool is_running =
        watcher_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
    EXPECT_TRUE(is_running);
    if (is_running) kill(std::stoi(read("../pid")), SIGTERM);
    watcher_.wait();
    Program::TearDown();
  }

  /// Waits until the file has these words in it, or with `wanted` false until it does not.
  bool comes_to_hold(const std::string& name, const std::string& words, bool wanted = true) const {
    for (int tries = 0; tries < 3000; ++tries) {
      if (exists(folder_ / name) && (read(name).find(words) != std::string::npos) == wanted)
        return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
  }

 private:
  std::future<Outcome> watcher_;
};

TEST_F(Watching, EditedAddedAndRemovedFilesAreBaked) {
  ASSERT_TRUE(comes_to_hold("game.pfb", "art/lamp.png"));
  write("prefabs/lamp.yaml", "prefabs: {Lamp: {components: {Sprite: {image: art/dark.png}}}}\n");
  ASSERT_TRUE(comes_to_hold("game.pfb", "art/dark.png"));
  write("prefabs/new/folder/torch.yaml", "prefabs: {Torch: {}}\n");
  ASSERT_TRUE(comes_to_hold("game.pfb", "Torch"));
  remove_all(folder_ / "prefabs/new");
  EXPECT_TRUE(comes_to_hold("game.pfb", "Torch", false));
}

TEST_F(Watching, AnErrorIsReportedAndTheLastGoodBundleStaysUntilItIsMended) {
  ASSERT_TRUE(comes_to_hold("game.pfb", "Lamp"));
  const std::string good = read("game.pfb");
  write("prefabs/lamp.yaml", "prefabs: {Lamp: {components: {Sprit: }}}\n");
  ASSERT_TRUE(comes_to_hold("../errors", "lamp.yaml:1:31: error"));
  rename(folder_ / "prefabs", folder_ / "away");
  ASSERT_TRUE(comes_to_hold("../errors", "'prefabs'"));
  EXPECT_EQ(read("game.pfb"), good);
  write("prefabs/candle.yaml", "prefabs: {Candle: {}}\n");
  EXPECT_TRUE(comes_to_hold("game.pfb", "Candle"));
}

TEST_F(Watching, AnAssetThatAppearsOrGoesIsNoticed) {
  ASSERT_TRUE(comes_to_hold("game.pfb", "art/lamp.png"));
  write("prefabs/lamp.yaml", "prefabs: {Lamp: {components: {Sprite: {image: art/new.png}}}}\n");
  ASSERT_TRUE(comes_to_hold("../errors", "'art/new.png' does not exist"));
  write("assets/art/new.png", "");
  ASSERT_TRUE(comes_to_hold("game.pfb", "art/new.png"));
  write("prefabs/lamp.yaml", "prefabs: {Lamp: {components: {Sprite: {image: art/dark.png}}}}\n");
  ASSERT_TRUE(comes_to_hold("game.pfb", "art/dark.png"));
  remove(folder_ / "assets/art/dark.png");
  EXPECT_TRUE(comes_to_hold("../errors", "'art/dark.png' does not exist"));
}

TEST_F(Watching, AnOutputThatIsDeletedOrCouldNotBeWrittenIsWrittenAgain) {
  ASSERT_TRUE(comes_to_hold("game.pfb", "Lamp"));
  remove(folder_ / "game.pfb");
  ASSERT_TRUE(comes_to_hold("game.pfb", "Lamp"));
  std::filesystem::create_symlink("later/game.pfb", folder_ / "link");
  rename(folder_ / "link", folder_ / "game.pfb");
  write("prefabs/torch.yaml", "prefabs: {Torch: {}}\n");
  ASSERT_TRUE(comes_to_hold("../errors", "cannot write"));
  create_directory(folder_ / "later");
  EXPECT_TRUE(comes_to_hold("later/game.pfb", "Torch"));
}

TEST_F(Watching, TheProjectFileIsFollowed) {
  ASSERT_TRUE(comes_to_hold("game.pfb", "Lamp"));
  write("prefab.project", "sources: [schemas, levels]\n");
  ASSERT_TRUE(comes_to_hold("../errors", "cannot read 'levels'"));
  write("levels/cave.yaml", "prefabs: {Cave: {}}\n");
  ASSERT_TRUE(comes_to_hold("game.pfb", "Cave"));
  remove(folder_ / "prefab.project");
  EXPECT_TRUE(comes_to_hold("game.pfb", "Lamp"));
}

class WatchingACheck : public Watching {
  std::vector<std::string> arguments() const override {
    return {"check", "--watch", "--diagnostics", "json"};
  }
};

TEST_F(WatchingACheck, EachOfManyFilesGetsItsTurn) {
  for (int number = 0; number < 300; ++number)
    write("more/" + std::to_string(number) + ".yaml", "{}");
  write("more/last.yaml", "prefabs: {A: {extends: First}}");
  rename(folder_ / "more", folder_ / "prefabs/more");
  ASSERT_TRUE(comes_to_hold("../errors", "'First'"));
  write("prefabs/more/250.yaml", "prefabs: {B: {extends: Second}}");
  EXPECT_TRUE(comes_to_hold("../errors", "'Second'"));
}

TEST_F(Program, WatchingEndsIfTheOutputIsAnInput) {
  EXPECT_TRUE(
      exits_with(run({"compile", "--watch", "-o", "prefabs/lamp.yaml"}), 2, "will not write over"));
}

}  // namespace
}  // namespace prefab::test
