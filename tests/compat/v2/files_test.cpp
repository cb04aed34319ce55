// Opens the files that release 1.1 wrote on x86-64 Linux, with the header that it generated there.
// Never edit it: every later release must compile and pass it as it is, on every platform.
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

#include "generated_then.inc"

namespace files_v2 {
namespace {

using prefab::Entity;
using testing::ElementsAre;

std::filesystem::path stored(const std::string& name) {
  return std::filesystem::path(V2_DIR) / name;
}

struct FilesV2 : testing::Test {
  FilesV2() { world.keep_origins(); }

  prefab::Prefab named(const char* name) const { return library.find(name).value(); }
  Entity spawn(const char* name, const prefab::SpawnOptions& options = {}) {
    return world.spawn(named(name), options).value();
  }
  const then::Health& health(Entity root, const char* path = "/") const {
    return world.get<then::Health>(world.find(root, path).value());
  }

  void expect_default_sums(Entity abacus) const {
    const then::Sums& sums = world.get<then::Sums>(abacus);
    EXPECT_THAT(sums.numbers,
                ElementsAre(-2.25, 7, 2, 3, -4, 1.5, 0.7780731968879212, -0.6281736227227391, -4.75,
                            9.25, -15.75, -1.75, 2, 3.375, -7, 2.25, -2, 0));
    EXPECT_THAT(sums.truths,
                ElementsAre(false, true, false, false, true, true, false, false, true, true));
    EXPECT_EQ(sums.whole, -4);
    EXPECT_EQ(sums.single, static_cast<float>(2.25 / 7));
    EXPECT_EQ(world.get<then::Place>(abacus).scale, (prefab::Vec3{3, 2, 1}));
  }

  prefab::Library library{then::schema()};
  prefab::World world{library};
};

struct GameV2 : FilesV2, testing::WithParamInterface<const char*> {
  GameV2() { library.load(stored(std::string("game_") + GetParam() + ".pfb")).value(); }
};
INSTANTIATE_TEST_SUITE_P(Each, GameV2,
                         testing::Values("flat_plain", "flat_zstd", "calls_plain", "calls_zstd"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(GameV2, FormulasGiveTheSameBits) {
  expect_default_sums(spawn("Abacus"));
  const auto danger = named("Grove").parameter<std::int32_t>("danger").value();
  const Entity grove = spawn("Grove", {.args = {danger(7)}});
  EXPECT_EQ(health(grove, "chief").max, 50);
  EXPECT_EQ(health(grove, "guard").max, 70);
  EXPECT_EQ(health(grove, "scout").max, 80);

  const auto level = named("Goblin").parameter<std::int32_t>("level").value();
  EXPECT_FALSE(world.spawn(named("Goblin"), {.args = {level(254)}}));  // Its damage is a u8.
}

TEST_P(GameV2, ASeedGivesTheSameDraws) {
  const Entity tree = spawn("Tree", {.seed = 3});
  EXPECT_EQ(health(tree).current, 342);
  EXPECT_EQ(health(tree).max, 1379);
  const then::Look look = world.get<then::Look>(tree);
  EXPECT_EQ(look.caption.view(), "\xC3\xA9lm");
  EXPECT_EQ(look.image.view(), "b.png");
  EXPECT_EQ(look.twin.name(), "Boss");
  EXPECT_EQ(look.tint, (prefab::Color{0.7451663F, 0.6850168F, 0.024594696F, 1}));

  const auto size = named("Tree").parameter<float>("size").value();
  EXPECT_EQ(health(spawn("Tree", {.args = {size(3.0F)}})).max, 3000);
  const Entity grove = spawn("Grove", {.seed = 0});
  EXPECT_EQ(health(grove, "tree_1").current, 205);
  EXPECT_EQ(health(grove, "stray").max, 80);
}

TEST_P(GameV2, OldNamesStillLeadSomewhere) {
  EXPECT_EQ(named("Imp"), named("Goblin"));
  const auto rank = named("Kobold").parameter<std::int32_t>("rank").value();
  const Entity claw = world.find(spawn("Imp", {.args = {rank(4)}}), "claw").value();
  EXPECT_EQ(world.get<then::Weapon>(claw).damage, 6);
  const Entity grove = spawn("Grove");
  EXPECT_EQ(world.find(grove, "chief/claw").value(), world.find(grove, "chief/hand").value());
}

TEST_F(FilesV2, TheHeaderKeepsItsDefaultsRangesAndStorage) {
  const prefab::Registry& registry = library.registry();
  EXPECT_EQ(registry.defaults<then::Pack>().stacks[0].count, 3);
  EXPECT_EQ(registry.defaults<then::Look>().caption.view(), "plain");
  EXPECT_EQ(registry.find<then::Burning>()->storage, prefab::Storage::gapped);
  EXPECT_EQ(registry.find<then::Shout>()->role, prefab::Role::event);
  world.create(then::Health{.current = -1});
  EXPECT_FALSE(prefab::save_world(world));
}

TEST_F(FilesV2, RecordedCallsTakeTheirSeedsInTurn) {
  for (const char* file : {"recorded_calls.pfb", "recorded_flat.pfb"}) {
    const prefab::Bundle bundle = library.load(stored(file)).value();
    const Entity farm = spawn("Farm", {.seed = 1});
    std::vector<int> drawn;
    for (const char* path : {"north/first", "north/fixed", "north/second", "south/first",
                             "south/fixed", "south/second"})
      drawn.push_back(health(farm, path).current);
    EXPECT_THAT(drawn, ElementsAre(990, 231, 37, 342, 231, 526)) << file;
    EXPECT_EQ(health(farm, "south/second").max, 3000);
    EXPECT_EQ(health(farm, "warden").max, 20);

    std::array<Entity, 3> ambush{};
    world.replay(named("Ambush").buffer().value(), {.entities = ambush}).value();
    EXPECT_TRUE(world.is_enabled(ambush[0]));
    EXPECT_FALSE(world.is_enabled(ambush[2]));
    library.unload(bundle).value();
  }
}

TEST_F(FilesV2, LayersHideRemoveAndNeedWhatTheyDid) {
  EXPECT_EQ(library.load(stored("mod.pfb")).error().code, prefab::ErrorCode::stale_layer);
  const prefab::Bundle game = library.load(stored("game_flat_zstd.pfb")).value();
  EXPECT_EQ(library.load(stored("tweak.pfb")).error().code, prefab::ErrorCode::stale_layer);
  const prefab::Bundle mod = library.load(stored("mod.pfb")).value();
  EXPECT_EQ(health(spawn("Bat")).max, 60);
  EXPECT_FALSE(library.find("Sword2"));
  const prefab::Bundle tweak = library.load(stored("tweak.pfb")).value();
  EXPECT_EQ(health(spawn("Bat")).max, 61);
  EXPECT_EQ(library.unload(game).error().code, prefab::ErrorCode::stale_layer);

  library.unload(tweak).value();
  library.unload(mod).value();
  EXPECT_EQ(health(spawn("Bat")).max, 20);
  EXPECT_TRUE(library.find("Sword2"));
}

TEST_F(FilesV2, ALevelIsStreamedOverTheGame) {
  struct Door {
    prefab::Text sign;
  };
  prefab::Schema types = then::schema();
  types.component<Door>("Door").field("sign", &Door::sign);
  prefab::Library wider{types};
  wider.load(stored("game_flat_plain.pfb")).value();
  const prefab::Bundle level = wider.load(stored("level.pfb"), {.streamed = true}).value();
  prefab::World crypt{wider};
  crypt.keep_origins();
  const Entity root = crypt.spawn(wider.find("Crypt").value()).value();
  EXPECT_EQ(crypt.get<then::Health>(crypt.find(root, "keeper").value()).max, 30);
  const Entity door = crypt.spawn(wider.find("Exit").value()).value();
  wider.unload(level).value();
  crypt.run_events().value();
  EXPECT_EQ(crypt.get<Door>(door).sign.view(), "way out");
}

TEST_F(FilesV2, ASaveWithNoOriginsOpens) {
  std::vector<int> heard;
  world.events().subscribe<then::Shout>([&](const then::Shout& shout, Entity source) {
    EXPECT_EQ(shout.line.view(), "carried");
    heard.push_back(world.get<then::Health>(source).max);
  });
  prefab::load_world(world, stored("bare.sav")).value();
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre(6));
}

TEST_F(FilesV2, ASaveWithLongTablesAndARetiredSlotOpens) {
  prefab::load_world(world, stored("worn.sav")).value();
  EXPECT_EQ(world.size(), 1U);
  EXPECT_EQ(world.get<then::Health>(Entity{300, 1}).max, 300);
  for (std::uint32_t slot = 299; slot > 1; --slot) ASSERT_EQ(world.create(), (Entity{slot, 2}));
  EXPECT_GT(world.create().index, 300U);  // Slot 1 has spent its generations.
}

/// A save keeps its handles, so these are those that world_plain.json names.
struct SaveV2 : FilesV2, testing::WithParamInterface<const char*> {
  SaveV2() {
    library.load(stored("game_flat_plain.pfb")).value();
    world.emplace_singleton<then::Score>();
    prefab::include_in_snapshots<then::Score>(world);
    report = prefab::load_world(world, stored(std::string("world_") + GetParam() + ".sav")).value();
  }

  static constexpr Entity hero{1, 2}, camp{3, 2}, tree{4, 2}, maimed{6, 2}, lost_hand{7, 2};
  prefab::Query<prefab::Changed<then::Health>> hurt = world.query<prefab::Changed<then::Health>>();
  prefab::LoadReport report;
};
INSTANTIATE_TEST_SUITE_P(Each, SaveV2, testing::Values("plain", "zstd"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(SaveV2, ItHasItsEntitiesAndValues) {
  EXPECT_EQ(world.size(), 9U);
  EXPECT_EQ(health(hero).current, 13);
  EXPECT_EQ(world.parent(camp), hero);
  EXPECT_EQ(world.get<then::Burning>(camp).seconds, 1.5F);
  EXPECT_TRUE(world.get<prefab::Disabled>(camp).by_itself());
  EXPECT_FALSE(world.get<prefab::Disabled>(tree).by_itself());
  EXPECT_EQ(world.get<then::Follow>(maimed).leader, lost_hand);
  EXPECT_FALSE(world.is_alive(lost_hand));
  const then::Pack pack = world.get<then::Pack>(Entity{8, 2});
  ASSERT_EQ(pack.stacks.size(), 2U);
  EXPECT_EQ(pack.stacks[1].item.name(), "GunRifle");
  expect_default_sums(Entity{9, 2});
}

TEST_P(SaveV2, ItHasItsSingletonOriginsSeedAndEvents) {
  EXPECT_EQ(world.next_seed(), 0x1'0000'0003U);
  const then::Score& score = world.singleton<then::Score>();
  EXPECT_EQ(score.points, -5'000'000'000);
  EXPECT_EQ(score.leader, hero);
  EXPECT_EQ(score.title.view(), "\xC3\xA9lite");
  EXPECT_EQ(world.origin(tree).prefab, named("Tree"));
  EXPECT_EQ(world.find(maimed, "hand").value(), lost_hand);
  EXPECT_THAT(report.missing_prefabs, ElementsAre("Relic"));
  EXPECT_THAT(report.migration_notes, testing::IsEmpty());
  EXPECT_EQ(report.edits.instances, 0U);

  std::vector<Entity> changed;
  hurt.each([&](Entity entity) { changed.push_back(entity); });
  EXPECT_THAT(changed, ElementsAre(hero));

  std::vector<std::string> heard;
  world.events().subscribe<then::Shout>(
      [&](const then::Shout& shout) { heard.emplace_back(shout.line.view()); });
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre("now"));
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre("now", "later"));
}

}  // namespace
}  // namespace files_v2
