#include <prefab/schedule/schedule.hpp>
#include <prefab/world/dump.hpp>

#include "reloading.hpp"
#include "support/formulas.hpp"

namespace prefab::specimen {
namespace {

using testing::FieldsAre;

struct KeepingOrigins : Reloading {
  KeepingOrigins() { world.keep_origins(); }

  /// A root whose `Health.current` is the parameter `life`, with `arm` and `arm/hand` below it.
  Definition creature(int most) {
    return [this, most](EntityRecorder root) {
      life = commands.parameter<int>("life", 1);
      root.add(Health{1, most}).patch(&Health::current, life);
      child(child(root, "arm"), "hand");
    };
  }
  /// Each way spawns twice, since the first finds nothing prepared. Instance n has a life of n.
  std::vector<Entity> spawn_in_every_way(Entity parent) {
    int next = 0;
    for (int round = 0; round < 2; ++round) {
      world.spawn(thing, {.parent = parent, .args = {life(next++)}}).value();
      tracker.spawn(thing, {.parent = parent, .args = {life(next++)}}).value();
      std::vector<int> lives(10);
      std::vector<Entity> roots(lives.size());
      for (int& each : lives) each = next++;
      world.spawn_many(thing, roots, {life(lives)}, parent).value();
      for (const int run : {10, 1, 1}) {
        for (int call = 0; call < run; ++call)
          commands.call(thing, {.parent = parent, .args = {life(next++)}});
        commands.on(commands.reserve()).destroy();
      }
      world.apply(commands).value();
      commands.call(thing, {.args = {life(next++)}});
      world.replay(std::move(commands).seal().value(), {.parent = parent}).value();
    }
    std::vector<Entity> roots(next);
    world.query<const Health>().each(
        [&](Entity root, const Health& health) { roots.at(health.current) = root; });
    return roots;
  }

  Parameter<int> life;
};

TEST_F(KeepingOrigins, EveryWayOfSpawningIsRememberedAndFollowsEdits) {
  for (const bool is_flat : {false, true}) {
    for (const Entity parent : {Entity{}, world.create()}) {
      edit(creature(50));
      if (is_flat) {
        const Buffer flat = thing.buffer()->flatten().value();
        bundle = library.add("Thing", flat, {.replaces = bundle}).value();
      }
      const std::vector<Entity> roots = spawn_in_every_way(parent);
      const ReloadReport report = reload([this](EntityRecorder root) {
        life = commands.parameter<int>("life", 1);
        root.add(Health{1, 1}).patch(&Health::current, life).patch(&Health::max, life);
        child(root, "tail");
        child(child(root, "arm"), "hand");
      });
      EXPECT_EQ(report.instances, roots.size());
      EXPECT_TRUE(tracker.update()->empty());
      for (const Entity& root : roots) {
        ASSERT_EQ(world.get<Health>(root).max, &root - roots.data());
        const Entity hand = world.find(root, "arm/hand").value();
        ASSERT_EQ(world.parent(world.parent(hand)), root);
        ASSERT_THAT(world.origin(hand), FieldsAre(thing, root, "/arm/hand"));
        ASSERT_EQ(at(root, "tail"), children(root)[0]);
        world.destroy(root);
      }
    }
  }
}

TEST_F(KeepingOrigins, APathStartsFromAnEntityOrFromItsRoot) {
  const Entity root = spawn(creature(1));
  const Entity arm = world.find(root, "arm").value();
  const Entity hand = children(arm)[0];
  EXPECT_EQ(world.find(arm, "hand").value(), hand);
  EXPECT_EQ(world.find(hand, "/arm").value(), arm);
  EXPECT_TRUE(fails_with(world.find(arm, "foot"), ErrorCode::not_found, "'foot'"));
  EXPECT_TRUE(fails_with(world.find(world.create(), "arm"), ErrorCode::not_found, "not spawned"));

  world.set_parent(hand, {}).value();
  world.destroy(root);
  EXPECT_THAT(world.origin(hand), FieldsAre(thing, root, "/arm/hand"));
  EXPECT_FALSE(world.origin(root).prefab);
  EXPECT_FALSE(world.origin(world.create()).prefab);  // It has a slot that the instance had.
  EXPECT_THROW(World{library}.origin({}), Exception);
}

TEST_F(KeepingOrigins, ACallThatWasRecordedBeforeAReloadCatchesUp) {
  spawn(creature(1));
  Recorder late{registry};
  late.call(thing);
  reload(creature(2));
  const Entity root = world.apply(late)->root;
  EXPECT_EQ(tracker.update()->instances, 1U);
  EXPECT_EQ(world.get<Health>(root).max, 2);
}

TEST_F(KeepingOrigins, AnArgumentOutlastsAVersionThatLacksItsParameter) {
  edit(creature(9));
  const Entity root = world.spawn(thing, {.args = {life(7)}}).value();
  EXPECT_THAT(reload(with(Health{2, 9})).left_alone,
              ElementsAre(left_alone(Reason::argument_unused, "/", "life")));
  reload(creature(9));
  EXPECT_EQ(world.get<Health>(root).current, 7);
}

TEST_F(KeepingOrigins, WhatIsLeftAloneIsToldOnceAndTheGamesComponentStaysItsOwn) {
  const Entity root = spawn(with());
  world.add(root, Health{3, 3});
  EXPECT_EQ(reload(with(Health{1, 1})).left_alone.size(), 1U);
  reload(with());
  EXPECT_TRUE(world.has<Health>(root));

  library.unload(std::exchange(bundle, {})).value();
  EXPECT_THAT(tracker.update()->left_alone, ElementsAre(left_alone(Reason::prefab_unloaded, "/")));
  EXPECT_TRUE(tracker.update()->empty());
  EXPECT_TRUE(tracker.forget(root));
  EXPECT_TRUE(reload(with_children({"new"})).empty());
}

TEST_F(KeepingOrigins, AVersionIsLetGoWithItsLastInstance) {
  edit(creature(1));
  const Entity root = world.spawn(thing).value();
  const std::weak_ptr<const void> version = owner_of(thing.buffer()->flatten().value());
  library.unload(std::exchange(bundle, {})).value();
  world.run_events().value();
  EXPECT_EQ(world.origin(root).path, "/");
  world.destroy(root);
  world.run_events().value();
  EXPECT_TRUE(version.expired());
}

TEST_F(KeepingOrigins, AWorldIsDescribedTreeByTree) {
  const Entity root = spawn(creature(5));
  world.set_enabled(world.find(root, "arm").value(), false);
  const Entity loose = world.create(Health{2, 3});
  EXPECT_EQ(dump(world),
            "1v1 Thing\n"
            "  Health: {current: 1, max: 5}\n"
            "  2v1 Thing/arm (disabled)\n"
            "    3v1 Thing/arm/hand (disabled from above)\n"
            "4v1\n"
            "  Health: {current: 2, max: 3}\n");
  world.destroy(loose);
  EXPECT_EQ(dump(world, loose), "4v1 is not alive\n");
}

TEST_F(Reloading, TheTextOfALongChainGrowsOnlyWithItsLength) {
  Entity last;
  for (int link = 0; link < 1000; ++link) {
    const Entity entity = world.create();
    world.set_parent(entity, std::exchange(last, entity)).value();
  }
  EXPECT_THAT(dump(world), testing::EndsWith("\n" + std::string(64, ' ') + "1000v1 under 999v1\n"));
}

TEST_F(KeepingOrigins, AnInstanceKeepsItsDrawsHoweverItGotItsSeed) {
  const auto load_tree = [&](double base_health) {
    const Buffer flat = tree(registry, base_health).flatten().value();
    bundle = library.add("Thing", flat, {.replaces = bundle}).value();
  };
  load_tree(40);
  std::vector<Entity> many(12);
  world.spawn_many(thing, many).value();
  for (std::uint64_t round = 0; round < 4; ++round) {
    world.spawn(thing).value();
    world.spawn(thing, {.seed = 100 + round}).value();
    for (std::uint64_t call = 0; call <= round; ++call) commands.call(thing);
    commands.call(thing, {.seed = 200 + round});
    round % 2 == 0 ? world.apply(commands).value()
                   : world.replay(std::move(commands).seal().value()).value();
  }
  load_tree(60);
  const ReloadReport report = tracker.update().value();
  EXPECT_EQ(report.instances, world.size());
  EXPECT_EQ(report.fields_set, world.size());
  // With a wrong seed, the size that was drawn would look like a change by the game.
  const ReloadReport plain = reload(with(Place{}));
  EXPECT_THAT(plain.left_alone, testing::IsEmpty());
  EXPECT_EQ(plain.fields_set, world.size());
}

TEST_F(Reloading, ACallWhoseFormulaFailsIsSkippedOnRequest) {
  library.add("Thing", tree(registry).flatten().value()).value();
  const auto size = thing.parameter<float>("size").value();
  Schedule schedule{world, {.threads = 1}};
  const auto plant = [&](Recorder& planted) {
    for (const float each : {1.0F, 2.0F, 0.0F, 4.0F}) planted.call(thing, {.args = {size(each)}});
  };
  schedule.add("plant", plant, {.skip_refused_calls = true}).run(0).value();
  EXPECT_EQ(world.size(), 3U);
  ASSERT_EQ(schedule.report().refused_calls.size(), 1U);
  EXPECT_THAT(schedule.report().refused_calls[0].error.message, testing::HasSubstr("100 / $size"));
}

}  // namespace
}  // namespace prefab::specimen
