// A game written against what release 1.1 added to prefab_bake and prefab::compiler, and the same
// game after a patch. Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/compiler/input.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/world.hpp>

#include "patched_types.hpp"
#include "v2_types.hpp"

namespace baking_v2 {
namespace {

namespace compiler = prefab::compiler;
using prefab::Entity;

std::filesystem::path stored(const char* name) { return std::filesystem::path(V2_DIR) / name; }

template <class Component>
Component spawned(const prefab::Library& library, const char* name) {
  prefab::World world{library};
  return world.get<Component>(world.spawn(library.find(name).value()).value());
}

TEST(BakingV2, TheBuildBakesAProjectAndALayerOnIt) {
  prefab::Library library{v2::schema()};
  library.load(FRESH_GAME).value();
  library.load(FRESH_MOD).value();
  EXPECT_EQ(spawned<v2::Health>(library, "Bat").max, 60);
}

TEST(BakingV2, AStoredModFitsTheSameGameBakedByALaterRelease) {
  prefab::Library library{v2::schema()};
  library.load(FRESH_GAME).value();
  library.load(stored("mod.pfb")).value();
  EXPECT_EQ(spawned<v2::Health>(library, "Bat").max, 60);
}

TEST(BakingV2, AStaleModIsBakedAgainFromItsKeptSources) {
  const compiler::Input balance{.sources = {{"balance.yaml",
                                             "constants: {sheet: {$csv: sheet.csv}}\n"
                                             "patches: {constants: {health: 50}}\n"
                                             "prefabs: {$(row.id): {for: {row: $sheet}}}\n"},
                                            {"sheet.csv", "id\nMarker\n"}}};
  compiler::CompileOptions options{.keep_sources = true};
  options.read.bases = {{.paths = {stored("game_flat_zstd.pfb")}}};
  const compiler::Compilation first = compiler::compile(balance, options);
  ASSERT_TRUE(first) << compiler::format_diagnostics(first.diagnostics);

  prefab::Library library{v2::schema()};
  library.load(stored("game_flat_zstd.pfb")).value();
  library.load(first.bundle).value();
  EXPECT_TRUE(library.find("Marker"));
  EXPECT_EQ(library.load(stored("mod.pfb")).error().code, prefab::ErrorCode::stale_layer);

  options.read.bases.push_back(balance);
  library.load(compiler::compile({.paths = {stored("mod.pfb")}}, options).bundle).value();
  EXPECT_EQ(spawned<v2::Health>(library, "Bat").max, 75);
}

TEST(BakingV2, StoredBundlesMigrateWithTheirFormulas) {
  for (const char* file : {"game_flat_plain.pfb", "game_calls_zstd.pfb"}) {
    prefab::Library library{patched::schema()};
    EXPECT_EQ(library.load(stored(file)).error().code, prefab::ErrorCode::stale_bundle);
    library.load(stored(file), {.migrate = true}).value();
    const auto life = spawned<patched::Life>(library, "Tree");
    EXPECT_EQ(life.armour, 3);
    EXPECT_EQ(life.current, 28);
    EXPECT_EQ(life.most, 1834);
  }
}

TEST(BakingV2, AStoredSaveMigratesAndTakesThePatchsEdits) {
  const compiler::Compilation patch = compiler::compile(
      {.paths = {stored("patched")},
       .sources = {{"goblin.yaml",
                    "prefabs: {Hobgoblin: {was: [Goblin], params: {level: i32},"
                    " components: {Life: {current: 99, most: 100 * $level}}}}"}}});
  ASSERT_TRUE(patch) << compiler::format_diagnostics(patch.diagnostics);
  prefab::Library library{patched::schema()};
  library.load(patch.bundle).value();
  prefab::World world{library};
  world.keep_origins();

  const auto hook = prefab::migration_hook<patched::Burning>(
      [](const prefab::OldValue& old, patched::Burning& burning) {
        burning.frames = static_cast<std::int32_t>(old.take("seconds").number() * 60);
      });
  const prefab::LoadReport report =
      prefab::load_world(world, stored("world_zstd.sav"), {.migration_hooks = {hook}}).value();
  EXPECT_FALSE(report.migration_notes.empty());
  EXPECT_THAT(report.missing_prefabs, testing::Contains("Tree"));
  EXPECT_EQ(world.get<patched::Burning>(Entity{3, 2}).frames, 90);
  const Entity hero{1, 2};
  EXPECT_EQ(world.get<patched::Life>(hero).most, 400);
  EXPECT_EQ(world.get<patched::Life>(hero).current, 13);  // It was wounded.
  EXPECT_FALSE(world.is_alive(Entity{2, 2}));             // Its hand is gone from the prefab.
}

}  // namespace
}  // namespace baking_v2
