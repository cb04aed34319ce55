#include <gmock/gmock.h>

#include <prefab/bundle/bake.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>

#include "support/toy_types.hpp"

namespace prefab::toy {
namespace {

using testing::ElementsAre;

struct Disabling : testing::Test {
  Disabling() {
    world.set_parent(turret, ship).value();
    world.set_parent(barrel, turret).value();
  }
  template <class... Terms>
  std::vector<Entity> all() {
    std::vector<Entity> found;
    world.query<Terms...>().each([&](Entity entity, auto&&...) { found.push_back(entity); });
    return found;
  }

  Library library{schema()};
  World world{library};
  Recorder commands{library.registry()};
  Entity ship = world.create(Position{1});
  Entity turret = world.create(Position{2}, Burning{});
  Entity barrel = world.create(Position{3}, Burning{});
};

TEST_F(Disabling, ATreeIsHiddenFromQueriesThatDoNotAskAndKeepsItsHandles) {
  auto kept = world.query<Position>();
  EXPECT_EQ(kept.count(), 3U);
  const std::uint64_t hash = world_hash(world);
  EXPECT_TRUE(world.set_enabled(turret, false));
  EXPECT_EQ(kept.count(), 1U);
  EXPECT_THAT(all<>(), ElementsAre(ship));
  EXPECT_THAT(all<Burning>(), ElementsAre());
  EXPECT_THAT((all<Burning, With<Disabled>>()), ElementsAre(turret, barrel));
  EXPECT_EQ((all<Position, Optional<const Disabled>>().size()), 3U);
  EXPECT_EQ(world.get<Position>(barrel).x, 3);
  EXPECT_EQ(world.components(barrel).size(), 2U);
  EXPECT_NE(world_hash(world), hash);
  world.set_enabled(turret, true);
  EXPECT_EQ(world_hash(world), hash);
  EXPECT_FALSE(world.set_enabled({}, false));
}

TEST_F(Disabling, EnablingAParentLeavesAChildThatWasDisabledByItself) {
  world.set_enabled(ship, false);
  world.set_enabled(turret, false);
  world.set_enabled(barrel, true);
  EXPECT_FALSE(world.is_enabled(barrel));
  world.set_enabled(ship, true);
  EXPECT_THAT(all<>(), ElementsAre(ship));
  EXPECT_TRUE(world.get<Disabled>(turret).by_itself());
  EXPECT_FALSE(world.get<Disabled>(barrel).by_itself());
}

TEST_F(Disabling, WhatJoinsADisabledTreeInAnyWayIsDisabledUntilItLeaves) {
  const Prefab thing = library.add("Thing", buffer_of(library, Speed{4}))->prefabs()[0];
  std::vector<Entity> heard;
  world.spawn(thing, {.parent = ship}).value();
  world.set_enabled(ship, false);
  for (const bool is_listened_to : {false, true}) {
    if (is_listened_to) {
      world.events().subscribe<Added<Disabled>>(
          [&](const auto&, Entity source) { heard.push_back(source); });
    }
    std::vector<Entity> many(20);
    world.spawn(thing, {.parent = barrel}).value();
    world.spawn_many(thing, many, {}, barrel).value();
    world.replay(buffer_of(library, Speed{4}), {.parent = barrel}).value();
    commands.call(thing);
    commands.on(commands.reserve()).set_parent(barrel).add(Speed{4});
    commands.call(thing, {.parent = barrel});
    const Entity free = world.apply(commands)->root;
    EXPECT_THAT(all<>(), ElementsAre(free));
    world.set_parent(free, barrel).value();
    EXPECT_THAT(all<>(), ElementsAre());
  }
  world.run_events().value();
  EXPECT_EQ(heard.size(), 25U);
  world.set_parent(barrel, {}).value();
  int total = 0;
  world.query<const Speed>().each([&](const Speed& speed) { total += speed.x; });
  EXPECT_EQ(total, 4 * 50);
}

TEST_F(Disabling, ItCanBeRecordedAndBaked) {
  commands.on(turret).set_enabled(false).add(Speed{});
  const Entity pooled = commands.reserve();
  commands.on(commands.reserve()).set_parent(pooled);
  commands.on(pooled).set_enabled(false);
  world.apply(commands).value();
  EXPECT_THAT(all<>(), ElementsAre(ship));
  EXPECT_TRUE(world.has<Speed>(turret));

  commands.on(commands.reserve()).set_enabled(false);
  const NamedBuffer named{"Sleeper", std::move(commands).seal().value()};
  const Bundle bundle = library.load(bake({&named, 1}, {.flatten = false}).value()).value();
  EXPECT_TRUE(world.has<Disabled>(world.replay(bundle.prefabs()[0].buffer().value())->root));
  EXPECT_FALSE(world.remove_extension("prefab.set_enabled"));
}

}  // namespace
}  // namespace prefab::toy
