#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include <prefab/save/save.hpp>
#include <prefab/world/dump.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"
#include "support/full_disk.hpp"
#include "support/scratch_folder.hpp"
#include "support/specimens.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace prefab::specimen {
namespace {

using test::fails_with;
using testing::ElementsAre;

struct SavedGame {
  explicit SavedGame(const std::vector<std::string>& load_order = {"Turret", "Ship"}) {
    for (const std::string& name : load_order)
      library.add(name, name == "Ship" ? ship(library.registry()) : turret(library.registry()))
          .value();
    world.keep_origins();
    world.emplace_singleton<Target>();
    include_in_snapshots<Target>(world);
    world.events().subscribe<Sound>([this](const Sound& sound, Entity source) {
      heard.push_back(
          (std::ostringstream{} << sound.clip.view() << sound.listener << source).str());
    });
  }

  /// Leaves a little of everything that a world can hold.
  void play() {
    const Prefab prefab = library.find("Ship").value();
    const Entity first = world.spawn(prefab).value();
    const Entity second =
        world.spawn(prefab, {.args = {prefab.parameter<std::int32_t>("armor").value()(12)}})
            .value();
    const Entity gone = world.create();
    world.singleton<Target>().entity = world.create(Target{gone}, Health{3, 4});
    world.run_events().value();
    world.destroy(gone);
    world.destroy(world.find(first, "left").value());
    world.set_enabled(world.find(second, "right").value(), false);
    world.events().raise(Sound{library.registry().asset("now.ogg"), gone}, first);
    world.events().raise_next_frame(Sound{library.registry().asset("later.ogg"), second}, first);
    world.events().raise_next_frame(Sound{}, gone);
  }

  /// All that two more frames show.
  std::vector<std::string> future() {
    heard.clear();
    for (int frame = 0; frame < 2; ++frame) {
      world.spawn(library.find("Turret").value(), {.parent = world.singleton<Target>().entity})
          .value();
      world.run_events().value();
      heard.push_back(dump(world) + std::to_string(world_hash(world) ^ world.next_seed()));
    }
    return heard;
  }

  Library library{schema()};
  World world{library};
  std::vector<std::string> heard;
};

std::vector<std::byte> a_save(const SaveOptions& options = {}) {
  SavedGame game;
  game.play();
  return save_world(game.world, options).value();
}

TEST(Save, AnotherLibraryWithAnotherOrderOfLoadingHasTheSameFuture) {
  SavedGame first;
  first.play();
  const std::vector<std::byte> bytes = save_world(first.world).value();

  SavedGame second({"Ship", "Turret"});
  second.world.create(Enemy{});
  second.world.events().raise(Sound{});
  const LoadReport report = load_world(second.world, bytes, {.streamed = true}).value();
  EXPECT_TRUE(report.migration_notes.empty() && report.edits.empty() &&
              report.missing_prefabs.empty());
  EXPECT_EQ(save_world(second.world).value(), bytes);
  EXPECT_EQ(second.future(), first.future());
  EXPECT_EQ(second.heard.size(), 4U);
}

TEST(Save, ItsOriginsAreKeptByAWorldThatDidNotAskForThem) {
  const std::vector<std::byte> bytes = a_save();
  SavedGame game;
  World world(game.library);
  world.emplace_singleton<Target>();
  include_in_snapshots<Target>(world);
  const Prefab turret = game.library.find("Turret").value();
  EXPECT_THROW(world.origin(world.spawn(turret).value()), Exception);
  load_world(world, bytes).value();
  load_world(game.world, save_world(world).value()).value();
  EXPECT_EQ(game.world.origin(Entity{1, 1}).prefab, game.library.find("Ship").value());
  EXPECT_EQ(world.origin(world.spawn(turret).value()).prefab, turret);
}

TEST(Save, OneFromTheFirstReleaseWithSavesStillLoads) {
  SavedGame game;
  load_world(game.world, std::filesystem::path(PREFAB_SOURCE_DIR "/tests/save/specimens.sav"))
      .value();
  EXPECT_EQ(game.world.size(), 9U);
  EXPECT_EQ(game.world.get<Health>(game.world.singleton<Target>().entity).max, 4);
}

#if !defined(_WIN32)
TEST(Save, AFullDiskOrAKillLeavesTheEarlierSave) {
  const test::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "slot.sav";
  SavedGame game;
  const Entity only = game.world.create(Health{3, 4});
  save_world(game.world, path).value();
  game.play();
  const auto save_until = [&](void (*on_full_disk)(int)) {
    test::limit_file_size(on_full_disk, 100);
    std::_Exit(fails_with(save_world(game.world, path), ErrorCode::io) ? 0 : 1);
  };
  EXPECT_EXIT(save_until(SIG_IGN), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(save_until([](int) { std::raise(SIGKILL); }), testing::KilledBySignal(SIGKILL), "");
  load_world(game.world, path).value();
  EXPECT_EQ(game.world.size(), 1U);
  EXPECT_EQ(game.world.get<Health>(only).max, 4);
}
#endif

TEST(Save, AnEmptyWorldEmptiesAnother) {
  SavedGame game;
  game.play();
  load_world(game.world, save_world(World(game.library)).value()).value();
  EXPECT_EQ(game.world.size(), 0U);
  EXPECT_EQ(game.world.create(), World(game.library).create());
}

TEST(Save, APrefabThatIsNotLoadedIsNamedAndItsInstancesStay) {
  SavedGame game(std::vector<std::string>{});
  EXPECT_THAT(load_world(game.world, a_save()).value().missing_prefabs,
              ElementsAre("Ship", "Turret"));
  EXPECT_EQ(game.world.size(), 9U);
}

TEST(Save, ASingletonThatTheWorldDoesNotIncludeIsDroppedWithANote) {
  const SavedGame game;
  World world(game.library);
  world.emplace_singleton<Target>();
  EXPECT_THAT(
      load_world(world, a_save()).value().migration_notes,
      ElementsAre(testing::FieldsAre(
          true, "dropped the singleton Target, which the world does not include in snapshots")));
  EXPECT_FALSE(world.singleton<Target>().entity);
  EXPECT_EQ(world.size(), 9U);
}

TEST(Save, WhatCannotBeSavedIsRefusedByNameUnlessItIsLeftOut) {
  struct Whisper {};
  struct Tally {};
  SavedGame game;
  const Entity spy = game.world.create(Secret{}, Health{});
  game.world.events().subscribe<Whisper>([](const Whisper&) {});
  game.world.events().raise_next_frame(Whisper{});
  game.world.emplace_singleton<Tally>();
  include_in_snapshots<Tally>(game.world);
  SaveOptions options;
  const auto is_refused = [&](std::string_view words) {
    return fails_with(save_world(game.world, options), ErrorCode::invalid_argument, words);
  };
  EXPECT_TRUE(is_refused("Secret of the entity 1v1"));
  options.leave_out<Secret>();
  EXPECT_TRUE(is_refused("Whisper"));
  options.leave_out<Whisper>();
  EXPECT_TRUE(is_refused("Tally"));
  options.leave_out<Tally>();
  game.world.get<Health>(spy).current = -1;
  EXPECT_TRUE(is_refused("Health.current"));
  game.world.get<Health>(spy).current = 1;
  load_world(game.world, save_world(game.world, options).value()).value();
  EXPECT_TRUE(game.world.has<Health>(spy) && !game.world.has<Secret>(spy));

  game.world.events().subscribe<Added<Enemy>>([](const Added<Enemy>&) {});
  game.world.create(Enemy{});
  EXPECT_TRUE(is_refused("lifecycle"));
  game.world.events().subscribe<Sound>([&](const Sound&) { EXPECT_TRUE(is_refused("must wait")); });
  game.world.events().raise(Sound{});
  game.world.run_events().value();
}

TEST(Save, OneThatIsCutFlippedOrTooLargeLeavesTheWorldAsItWas) {
  SavedGame game;
  SavedGame untouched;
  game.play();
  untouched.play();
  std::vector<std::byte> bytes = a_save();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_FALSE(load_world(game.world, std::span(bytes).first(at))) << at;
    bytes[at] ^= std::byte{1} << at % 8;
    ASSERT_FALSE(load_world(game.world, bytes)) << at;
    bytes[at] ^= std::byte{1} << at % 8;
  }
  EXPECT_TRUE(fails_with(load_world(game.world, bytes, {.max_entities = 5}), ErrorCode::limit));
  EXPECT_TRUE(fails_with(load_world(game.world, bytes, {.max_bytes = 500}), ErrorCode::limit));
  EXPECT_TRUE(fails_with(load_world(game.world, bake(prefabs(game.library.registry())).value()),
                         ErrorCode::invalid_argument, "not a save"));
  EXPECT_EQ(game.future(), untouched.future());
}

TEST(Save, ForgeriesPassTheFuzzersChecks) {
  const std::vector<std::byte> bytes = a_save({.level = 0});
  std::mt19937 engine(1);
  for (int forgery = 0; forgery < 400; ++forgery) {
    std::vector<std::byte> forged = bytes;
    forged[engine() % (forged.size() / 4) * 4] = static_cast<std::byte>(engine() % 12);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(forged.data()), forged.size());
  }
}

TEST(Save, AFailureLeavesTheEarlierFile) {
  const test::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "slot.sav";
  SavedGame game;
  EXPECT_TRUE(fails_with(load_world(game.world, path), ErrorCode::io, "slot.sav"));
  game.play();
  save_world(game.world, path).value();
  const std::uint64_t hash = world_hash(game.world);
  game.world.create(Secret{});
  EXPECT_FALSE(save_world(game.world, path));
  load_world(game.world, path).value();
  EXPECT_EQ(world_hash(game.world), hash);
}

TEST(Save, AQueryForChangesGoesOnWhereItWas) {
  SavedGame first;
  SavedGame second;
  auto before = first.world.query<Changed<Health>>();
  auto after = second.world.query<Changed<Health>>();
  first.world.create(Health{});
  const Entity hurt = first.world.create(Health{});
  before.each([](Entity) {});
  first.world.get<Health>(hurt).current = 1;
  load_world(second.world, save_world(first.world).value()).value();
  std::vector<Entity> met;
  after.each([&](Entity entity) { met.push_back(entity); });
  EXPECT_THAT(met, ElementsAre(hurt));
}

}  // namespace
}  // namespace prefab::specimen
