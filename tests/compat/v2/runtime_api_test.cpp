// A game written against what release 1.1 added to prefab::core and prefab::runtime.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/reload/plugin.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/save/capture.hpp>
#include <prefab/save/save.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/schema/disabled.hpp>
#include <prefab/schema/migration.hpp>
#include <prefab/world/dump.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

#include "generated_then.inc"

namespace runtime_v2 {
namespace {

using prefab::Entity;
using prefab::ErrorCode;
using testing::HasSubstr;
using then::Health;

static_assert(prefab::format_version >= 2);

struct Mesh {
  int handle = 0;
};

prefab::Schema schema() {
  prefab::Schema types = then::schema();
  types.opaque<Mesh>();
  return types;
}

struct RuntimeV2 : testing::Test {
  RuntimeV2() {
    std::filesystem::create_directory(scratch);
    library.load(folder / "game_flat_plain.pfb").value();
  }
  ~RuntimeV2() override {
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
  }
  prefab::Prefab named(const char* name) const { return library.find(name).value(); }
  int health(Entity entity) const { return world.get<Health>(entity).current; }

  const std::filesystem::path folder = V2_DIR;
  const std::filesystem::path scratch = std::filesystem::temp_directory_path() /
                                        ("prefab-v2-" + std::to_string(std::random_device()()));
  prefab::Library library{schema()};
  prefab::World world{library};
};

// With the seeds 1 to 5, a Tree's health is 990, 37, 342, 526 and 473.
TEST_F(RuntimeV2, EveryWayOfSpawningTakesASeed) {
  const prefab::Prefab tree = named("Tree");
  EXPECT_EQ(world.next_seed(), 0U);
  world.set_next_seed(1);
  EXPECT_EQ(health(world.spawn(tree).value()), 990);
  EXPECT_EQ(health(world.spawn(tree, {.seed = 5}).value()), 473);
  EXPECT_EQ(world.next_seed(), 2U);

  std::array<Entity, 2> roots{};
  world.spawn_many(tree, roots, {}, {}, 3).value();
  EXPECT_EQ(health(roots[1]), 526);
  prefab::Tracker{world}.spawn_many(tree, roots, {}, {}, 2).value();
  EXPECT_EQ(health(roots[1]), 342);

  prefab::Recorder commands{library.registry()};
  commands.call(tree, {.seed = 2});
  EXPECT_EQ(health(world.spawn(std::move(commands).seal().value()).value()), 37);
}

TEST_F(RuntimeV2, OriginsNameEntitiesAndLetATrackerFollowThemAll) {
  EXPECT_THROW(static_cast<void>(world.origin(world.create())), prefab::Exception);
  world.keep_origins();
  const Entity goblin = world.spawn(named("Goblin")).value();
  const Entity hand = world.find(goblin, "hand").value();
  const prefab::Origin origin = world.origin(hand);
  EXPECT_EQ(origin.prefab, named("Goblin"));
  EXPECT_EQ(origin.root, goblin);
  EXPECT_EQ(origin.path, "/hand");
  EXPECT_THAT(prefab::dump(world, hand), HasSubstr("Weapon"));
  EXPECT_THAT(prefab::dump(world), HasSubstr("Goblin"));

  bool has_looked = false;
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("look", [&](prefab::Hierarchy tree) {
    has_looked = tree.is_enabled(hand) && tree.origin(hand).root == tree.find(hand, "/").value();
  });
  schedule.run(0).value();
  EXPECT_TRUE(has_looked);

  prefab::Tracker tracker{world};
  const Entity bat = world.spawn(named("Bat")).value();
  library.load(folder / "mod.pfb").value();
  EXPECT_EQ(tracker.update().value().instances, 1U);
  EXPECT_EQ(world.get<Health>(bat).max, 60);
}

TEST_F(RuntimeV2, ABundleFileFollowsItsLayers) {
  prefab::Library other{schema()};
  prefab::BundleFile file = prefab::BundleFile::open(other, folder / "game_flat_zstd.pfb").value();
  const prefab::Bundle mod = file.add_layer(folder / "mod.pfb").value();
  EXPECT_EQ(mod.prefabs().size(), 2U);
  file.add_layer(folder / "tweak.pfb", {.streamed = true}).value();
  EXPECT_FALSE(file.poll().value());
  EXPECT_EQ(file.remove_layer(folder / "mod.pfb").error().code, ErrorCode::stale_layer);
  file.remove_layer(folder / "tweak.pfb").value();
  file.remove_layer(folder / "mod.pfb").value();
  EXPECT_TRUE(other.find("Sword2"));
}

TEST_F(RuntimeV2, WhatIsDisabledIsPassedOver) {
  const Entity goblin = world.spawn(named("Goblin")).value();
  EXPECT_TRUE(world.set_enabled(goblin, false));
  EXPECT_FALSE(world.is_enabled(goblin));
  EXPECT_EQ(world.query<const then::Weapon>().count(), 0U);
  EXPECT_EQ(world.query<prefab::With<prefab::Disabled>>().count(), 2U);
  EXPECT_EQ((world.query<const Health, prefab::Optional<const prefab::Disabled>>().count()), 1U);

  prefab::Recorder commands{library.registry()};
  commands.on(goblin).set_enabled(true);
  world.replay(std::move(commands).seal().value()).value();
  world.shrink_to_fit();
  EXPECT_EQ(world.query<const then::Weapon>().count(), 1U);
}

TEST_F(RuntimeV2, ASystemCanAskForChangesAndBeChangedItself) {
  const Entity first = world.create(Health{});
  world.create(Health{});
  int calls = 0;
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("count", [&](const Health&, prefab::Changed<Health>) { ++calls; });
  EXPECT_EQ(schedule.declaration("count").value().accesses[1].use, prefab::Use::changed);
  schedule.run(0).value();
  world.get<Health>(first).current = 1;
  schedule.run(0).value();
  EXPECT_EQ(calls, 3);

  schedule.replace("count", [&] { calls = -1; }).value();
  schedule.set_enabled("count", false).value();
  schedule.run(0).value();
  EXPECT_EQ(calls, 3);
  schedule.set_enabled("count", true).value();
  schedule.run(0).value();
  EXPECT_EQ(calls, -1);
  schedule.remove("count").value();
  EXPECT_FALSE(schedule.remove("count"));
}

TEST_F(RuntimeV2, AScheduleNeedNotEndTheFrameNorFailAtARefusedCall) {
  int shouts = 0;
  world.events().subscribe<then::Shout>([&](const then::Shout&) { ++shouts; });
  world.events().raise(then::Shout{});
  const Entity unarmed = world.create(then::Look{});
  prefab::Schedule menu{world, {.threads = 1, .ends_frame = false}};
  menu.add("twin",
           [](const then::Look& look, prefab::Recorder& commands) { commands.call(look.twin); },
           {.skip_refused_calls = true});
  menu.run(0).value();
  EXPECT_EQ(shouts, 0);
  ASSERT_EQ(menu.report().refused_calls.size(), 1U);
  const prefab::RefusedCall& refused = menu.report().refused_calls[0];
  EXPECT_EQ(refused.system, "twin");
  EXPECT_EQ(refused.entity, unarmed);
  EXPECT_FALSE(refused.error.message.empty());
}

TEST_F(RuntimeV2, ASnapshotTakesTheWorldBack) {
  world.emplace_singleton<then::Score>();
  prefab::include_in_snapshots<then::Score>(world);
  prefab::Snapshot first{world};
  const Entity tree = world.spawn(named("Tree")).value();
  first.take();
  const prefab::Snapshot moved = std::move(first);
  const std::uint64_t hash = prefab::world_hash(world);
  world.destroy(tree);
  world.singleton<then::Score>().points = 9;
  moved.restore();
  EXPECT_EQ(prefab::world_hash(world), hash);
  EXPECT_EQ(world.singleton<then::Score>().points, 0);
}

TEST_F(RuntimeV2, ASaveHoldsAllThatHasASchema) {
  const Entity entity = world.create(Health{.current = 7}, Mesh{});
  EXPECT_FALSE(prefab::save_world(world));
  prefab::SaveOptions options{.level = 0};
  options.leave_out<Mesh>();
  const std::vector<std::byte> bytes = prefab::save_world(world, options).value();
  prefab::save_world(world, scratch / "slot.sav", options).value();

  world.destroy(entity);
  EXPECT_EQ(prefab::load_world(world, bytes, {.max_bytes = 8}).error().code, ErrorCode::limit);
  const prefab::LoadReport report = prefab::load_world(world, bytes).value();
  EXPECT_TRUE(report.edits.empty());
  EXPECT_FALSE(world.has<Mesh>(entity));
  world.destroy(entity);
  prefab::load_world(world, scratch / "slot.sav").value();
  EXPECT_EQ(health(entity), 7);
}

TEST_F(RuntimeV2, ATreeIsCaptured) {
  const Entity goblin = world.spawn(named("Goblin")).value();
  world.get<Health>(goblin).current = 3;
  EXPECT_EQ(health(world.spawn(prefab::capture(world, goblin).value()).value()), 3);

  const Entity hand = *world.children(goblin).begin();
  EXPECT_FALSE(prefab::capture(world, hand));
  const prefab::CaptureOptions options{.null_outside_references = true};
  const Entity copy = world.spawn(prefab::capture(world, hand, options).value()).value();
  EXPECT_FALSE(world.get<then::Follow>(copy).leader);
}

TEST_F(RuntimeV2, APluginTakesBackWhatItGave) {
  const then::Look look;
  const Entity entity = world.create(look);
  prefab::copy_literals(world);
  EXPECT_EQ(world.get<then::Look>(entity).caption.view(), "plain");
  EXPECT_NE(world.get<then::Look>(entity).caption.begin(), look.caption.begin());
  world.add_extension<then::Ring>("ring", [](Entity, const then::Ring&) {}).value();
  EXPECT_TRUE(world.remove_extension("ring"));
  EXPECT_FALSE(world.remove_extension("ring"));
}

// Two versions of one component, declared in C++.
struct OldBag {
  prefab::Map<std::int32_t> prices;
  std::array<float, 2> sides{};
  prefab::Text label;
  std::int32_t hp = 0;
  bool is_open = false;
};
struct NewBag {
  std::int64_t life = 0;
  float area = 0;
};

TEST(MigrationV2, OldNamesAndHooksConvertABundle) {
  prefab::Schema before;
  before.component<OldBag>("Sack")
      .field("prices", &OldBag::prices)
      .field("sides", &OldBag::sides)
      .field("label", &OldBag::label)
      .field("hp", &OldBag::hp)
      .field("is_open", &OldBag::is_open);
  const prefab::Library old_library{before};
  const prefab::Registry& registry = old_library.registry();
  const prefab::Map<std::int32_t> prices = registry.map<std::int32_t>({{"axe", 10}});
  prefab::Recorder commands{registry};
  commands.on(commands.reserve()).add(OldBag{prices, {2, 3}, registry.text("jute"), 8, true});
  const std::vector<prefab::NamedBuffer> prefabs{{"Loot", std::move(commands).seal().value()}};
  const std::vector<std::byte> bytes = prefab::bake(prefabs).value();

  prefab::Schema after;
  after.component<NewBag>("Bag")
      .was("Sack")
      .field("life", &NewBag::life)
      .field("area", &NewBag::area)
      .renamed("hp", "life");
  prefab::Library library{after};
  EXPECT_EQ(library.load(bytes).error().code, ErrorCode::stale_bundle);

  const prefab::MigrationHook hook =
      prefab::migration_hook<NewBag>([](const prefab::OldValue& old, NewBag& bag) {
        EXPECT_EQ(old.type().name, "Sack");
        EXPECT_TRUE(old.has("is_open"));
        EXPECT_EQ(old["label"].text(), "jute");
        EXPECT_EQ(old["prices"].key(0), "axe");
        const prefab::OldValue sides = old.take("sides");
        EXPECT_EQ(sides.size(), 2U);
        bag.area = static_cast<float>(sides.item(0).number() * sides.item(1).number());
      });
  const prefab::Bundle bundle =
      library.load(bytes, {.migrate = true, .migration_hooks = {hook}}).value();
  ASSERT_FALSE(bundle.migration_notes().empty());
  const prefab::MigrationNote& note = bundle.migration_notes()[0];
  EXPECT_TRUE(note.is_loss);
  EXPECT_THAT(note.text, HasSubstr("Sack"));

  prefab::World world{library};
  const NewBag bag = world.get<NewBag>(world.spawn(library.find("Loot").value()).value());
  EXPECT_EQ(bag.life, 8);
  EXPECT_EQ(bag.area, 6);
}

}  // namespace
}  // namespace runtime_v2
