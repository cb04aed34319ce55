// Plays examples/campaign on a copy of its sources, which the tests edit and bake as a team would.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <prefab/compiler/compiler.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/world/hash.hpp>

#include "../../examples/campaign/game.hpp"
#include "support/scratch_folder.hpp"

namespace campaign {
namespace {

using std::filesystem::path;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Campaign : testing::Test {
  Campaign() {
    for (const char* part : {"schemas", "prefabs", "rooms", "mods"})
      copy(project / "examples/campaign" / part, folder / part);
    bake_all();
  }

  void bake(const prefab::compiler::Input& input, const char* bundle) const {
    prefab::compiler::CompileOptions options{.keep_sources = true};
    if (folder / bundle != base) options.read.bases = {{.paths = {base}}};
    const prefab::compiler::Compilation baked = prefab::compiler::compile(input, options);
    ASSERT_EQ(prefab::compiler::format_diagnostics(baked.diagnostics), "");
    prefab::detail::write_file(folder / bundle, baked.bundle).value();
  }
  void bake_base() const {
    bake({.paths = {folder / "schemas", folder / "prefabs"}}, "campaign.pfb");
  }
  void bake_all() const {
    bake_base();
    bake({.paths = {folder / "rooms/room1.yaml"}}, "room1.pfb");
    bake({.paths = {folder / "rooms/room2.yaml"}}, "room2.pfb");
    bake({.paths = {folder / "mods/hard.yaml"}}, "hard.pfb");
  }
  void edit(const char* file, const std::string& from, const std::string& to) const {
    std::string text = prefab::detail::read_file(folder / file, 10'000).value();
    text.replace(text.find(from), from.size(), to);
    prefab::detail::write_file(folder / file, std::as_bytes(std::span(text))).value();
  }

  static void play(Game& game, int frames = 1000) {
    for (; frames > 0 && !game.is_over(); --frames) game.play_frame();
  }
  /// Until the cave's first ogre is wounded, and its second has just come out.
  static void play_into_the_cave(Game& game) {
    while (game.progress().room_number < 2) game.play_frame();
    play(game, 17);
  }
  template <class Component, class Field>
  static std::multiset<Field> all(Game& game, Field Component::* field) {
    std::multiset<Field> values;
    game.world().query<const Component>().each(
        [&](const Component& component) { values.insert(component.*field); });
    return values;
  }
  std::string take_log() { return std::exchange(log, {}).str(); }

  const path project = PREFAB_SOURCE_DIR;
  const prefab::test::ScratchFolder scratch;
  const path folder = scratch.path();
  const path base = folder / "campaign.pfb";
  const path slot = folder / "slot.sav";
  const std::vector<path> hard{folder / "hard.pfb"};
  std::ostringstream log;
};

TEST_F(Campaign, TheSpreadsheetMakesTheCreepsAndTheModDoublesThem) {
  edit("prefabs/creeps.csv", "Ogre,ogre,30", "Ogre,troll,45");
  bake_all();
  for (const bool is_modded : {false, true}) {
    Game game(folder, is_modded ? hard : std::vector<path>(), log);
    game.start(1);
    play_into_the_cave(game);
    EXPECT_EQ(*all(game, &Health::points).rbegin(), is_modded ? 90 : 45);
    play(game);
    EXPECT_THAT(take_log(), HasSubstr("troll escapes"));
  }
}

TEST_F(Campaign, TheSeedDecidesWhoComesAndWhatTheyDrop) {
  const auto story = [&](std::uint64_t seed) {
    Game game(folder, {}, log);
    game.start(seed);
    play(game);
    return take_log();
  };
  std::string stories;
  for (std::uint64_t seed = 0; seed < 20; ++seed) stories += story(seed);
  EXPECT_THAT(stories, AllOf(HasSubstr("rat "), HasSubstr("bat "), HasSubstr("drops 1 gold"),
                             HasSubstr("drops 6 gold"), Not(HasSubstr("drops 7 gold"))));
  EXPECT_EQ(story(5), story(5));
}

TEST_F(Campaign, ARoomIsLoadedOnlyWhileItIsPlayed) {
  Game game(folder, hard, log);
  game.start(1);
  const prefab::Prefab cellar = game.world().origin(game.progress().room).prefab;
  const prefab::Text name = game.world().get<Name>(game.progress().room).text;
  EXPECT_EQ(name.view(), "the cellar");
  EXPECT_FALSE(prefab::Prefab(game.world().registry().prefab("Room2")).buffer());
  play_into_the_cave(game);
  EXPECT_FALSE(cellar.buffer());
  EXPECT_THROW(static_cast<void>(name.view()), prefab::Exception);  // Its memory has gone back.
}

TEST_F(Campaign, AnEditReachesWhatASystemSpawnedThroughTheModAndTheRoom) {
  Game game(folder, hard, log);
  game.start(1);
  play_into_the_cave(game);
  const int wounded = *all(game, &Health::points).begin();
  ASSERT_THAT(all(game, &Health::points), ElementsAre(testing::Lt(60), 60));
  const std::multiset<int> bounties = all(game, &Bounty::gold);

  edit("prefabs/creeps.csv", "ogre,30,1", "ogre,50,0.5");
  edit("prefabs/campaign.yaml", "damage: 2", "damage: 9");
  bake_all();
  take_log();
  game.reload();
  EXPECT_THAT(take_log(), AllOf(HasSubstr("reloaded 3 instances"), Not(HasSubstr("cannot"))));
  EXPECT_THAT(all(game, &Health::points), ElementsAre(wounded, 100));
  EXPECT_THAT(all(game, &Walker::speed), ElementsAre(0.5F, 0.5F));
  EXPECT_THAT(all(game, &Gun::damage), ElementsAre(9, 9));
  EXPECT_EQ(all(game, &Bounty::gold), bounties);
}

TEST_F(Campaign, ABaseThatIsBakedAheadOfItsLayersWaitsForThem) {
  Game game(folder, hard, log);
  game.start(1);
  edit("prefabs/creeps.csv", "ogre,30", "ogre,50");
  edit("prefabs/campaign.yaml", "damage: 2", "damage: 9");
  bake_base();
  take_log();
  game.reload();
  EXPECT_THAT(take_log(), AllOf(HasSubstr("campaign.pfb"), HasSubstr("'Ogre' has changed")));
  game.reload();
  EXPECT_EQ(take_log(), "");
  EXPECT_THAT(all(game, &Gun::damage), ElementsAre(2));

  bake_all();
  game.reload();
  EXPECT_THAT(all(game, &Gun::damage), ElementsAre(9));
}

TEST_F(Campaign, ADamagedLayerDoesNotHoldUpTheOthers) {
  Game game(folder, hard, log);
  game.start(1);
  edit("rooms/room1.yaml", "x: 6", "x: 7");
  bake_all();
  resize_file(hard[0], 100);
  take_log();
  game.reload();
  EXPECT_THAT(take_log(), HasSubstr("hard.pfb"));
  game.reload();
  EXPECT_THAT(take_log(), AllOf(HasSubstr("reloaded 1 instance"), Not(HasSubstr("hard.pfb"))));
}

TEST_F(Campaign, SavingAndLoadingChangesNothing) {
  Game first(folder, hard, log);
  first.start(3);
  play(first, 6);
  first.save(slot);
  take_log();
  play_into_the_cave(first);
  const std::string story = take_log();

  Game second(folder, hard, log);
  second.load(slot);
  play_into_the_cave(second);
  EXPECT_EQ(take_log(), story);
  EXPECT_EQ(prefab::world_hash(second.world()), prefab::world_hash(first.world()));
  EXPECT_EQ(second.progress().gold, first.progress().gold);
}

TEST_F(Campaign, ASaveTakesAPatchToTheGameAndToItsRoom) {
  Game before(folder, hard, log);
  before.start(1);
  play_into_the_cave(before);
  before.save(slot);
  const int wounded = *all(before, &Health::points).begin();

  edit("prefabs/creeps.csv", "ogre,30", "ogre,50");
  edit("rooms/room2.yaml", "{i: 2}", "{i: 3}");
  bake_all();
  Game after(folder, hard, log);
  after.load(slot);
  EXPECT_THAT(all(after, &Health::points), ElementsAre(wounded, 100));
  EXPECT_EQ(all(after, &Gun::damage).size(), 3U);
  EXPECT_EQ(all(after, &Bounty::gold), all(before, &Bounty::gold));
  EXPECT_THAT(all(after, &Gate::left), ElementsAre(0));
}

// That build had `Health.hp`, an i16, and `Walker.limp`. Its ogres had 24 points, and its towers
// did 1 damage. It was saved on x86-64 Linux, in the cave, with one ogre wounded and one not.
TEST_F(Campaign, ASaveOfAnEarlierBuildWithOtherTypesPlaysOn) {
  Game game(folder, {}, log);
  game.load(project / "tests/campaign/earlier_build.sav");
  EXPECT_THAT(take_log(), HasSubstr("dropped the field Walker.limp"));
  EXPECT_EQ(game.progress().room_number, 2);
  EXPECT_THAT(all(game, &Health::points), ElementsAre(15, 30));
  EXPECT_THAT(all(game, &Gun::damage), ElementsAre(2, 2));
  play(game);
  EXPECT_TRUE(game.is_over());
  EXPECT_THAT(take_log(), HasSubstr("ogre falls"));
}

}  // namespace
}  // namespace campaign
