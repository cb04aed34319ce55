#include <gmock/gmock.h>

#include <cstdio>

#include <prefab/bundle/bake.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/save/capture.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"
#include "game_folder.hpp"

namespace manual::saves {

struct SavesPage : testing::Test {
  SavesPage() { library.load("game.pfb").value(); }

  GameFolder folder{GAME_BUNDLE};
  prefab::Library library{game::schema()};
  prefab::World world{library};
};

struct GpuMesh {};

TEST_F(SavesPage, AHandleNamesTheSameEntityAfterLoading) {
  const prefab::Entity player = world.create(game::Health{.current = 40});
  prefab::save_world(world, "slot1.sav").value();

  world.destroy(player);
  const prefab::LoadReport report = prefab::load_world(world, "slot1.sav").value();
  EXPECT_EQ(world.get<game::Health>(player).current, 40);
  EXPECT_TRUE(report.missing_prefabs.empty());

  prefab::save_world(world, "slot1.sav", prefab::SaveOptions{}.leave_out<GpuMesh>()).value();
}

TEST_F(SavesPage, ACapturedTreeIsClonedAndBaked) {
  const prefab::Entity turret = world.spawn(library.find("Turret").value()).value();
  const std::size_t size = world.size();

  const prefab::Buffer copy = prefab::capture(world, turret).value();
  world.replay(copy).value();
  const std::vector<prefab::NamedBuffer> prefabs{{"MyTurret", copy}};
  const std::vector<std::byte> bundle = prefab::bake(prefabs).value();

  EXPECT_EQ(world.size(), 2 * size);
  EXPECT_TRUE(library.load(bundle));
}

namespace before {
struct Health {
  std::int32_t hp = 0;
};
}  // namespace before
namespace after {
struct Health {
  std::int32_t armour = 3;
  std::int32_t current = 0;
};
}  // namespace after

std::vector<std::byte> baked(const std::string& yaml) {
  auto result = prefab::compiler::compile({.sources = {{"game.yaml", yaml}}});
  EXPECT_TRUE(result) << prefab::compiler::format_diagnostics(result.diagnostics);
  return result.bundle;
}

TEST(SavesAfterAPatch, TheDesignersEditsArriveAndThePlayersDeedsStay) {
  std::vector<std::byte> save;
  prefab::Entity fresh;
  prefab::Entity wounded;
  prefab::Entity boss;
  {
    prefab::Schema schema;
    schema.component<before::Health>("Health").field("hp", &before::Health::hp);
    prefab::Library library{schema};
    library
        .load(baked(R"(
components: {Health: {fields: {hp: i32}}}
prefabs:
  Orc: {params: {hp: {type: i32, default: 50}}, components: {Health: {hp: $hp}}}
)"))
        .value();
    const prefab::Prefab orc = library.find("Orc").value();
    prefab::World world{library};
    world.keep_origins();
    fresh = world.spawn(orc).value();
    wounded = world.spawn(orc).value();
    boss = world.spawn(orc, {.args = {orc.parameter<std::int32_t>("hp").value()(500)}}).value();
    world.get<before::Health>(wounded).hp = 7;
    save = prefab::save_world(world).value();
  }

  prefab::Schema schema;
  schema.component<after::Health>("Health")
      .field("armour", &after::Health::armour)
      .field("current", &after::Health::current)
      .renamed("hp", "current");
  prefab::Library library{schema};
  library
      .load(baked(R"(
components: {Health: {fields: {armour: {type: i32, default: 3}, current: i32}}}
prefabs:
  Orc:
    params: {hp: {type: i32, default: 80}}
    components: {Health: {current: $hp}}
    children: {axe: {}}
)"))
      .value();
  prefab::World world{library};
  testing::internal::CaptureStdout();

  world.keep_origins();
  const prefab::LoadReport report = prefab::load_world(world, save).value();
  for (const prefab::MigrationNote& note : report.migration_notes) std::puts(note.text.c_str());
  std::fputs(report.edits.to_string().c_str(), stdout);
  for (const std::string& name : report.missing_prefabs)
    std::printf("%s is missing\n", name.c_str());

  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::HasSubstr("Health.armour"));
  EXPECT_EQ(world.get<after::Health>(fresh).current, 80);
  EXPECT_EQ(world.get<after::Health>(wounded).current, 7);
  EXPECT_EQ(world.get<after::Health>(boss).current, 500);
  for (const prefab::Entity orc : {fresh, wounded, boss}) {
    EXPECT_EQ(world.get<after::Health>(orc).armour, 3);
    EXPECT_TRUE(world.find(orc, "axe"));
  }
  ASSERT_EQ(report.edits.left_alone.size(), 1U);
  EXPECT_EQ(report.edits.left_alone[0].root, wounded);
  EXPECT_EQ(report.edits.left_alone[0].subject, "Health.current");
}

}  // namespace manual::saves
