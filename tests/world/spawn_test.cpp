#include <array>
#include <numeric>

#include <prefab/world/detail/structure.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

using Spawning = WorldFixture;

TEST_F(Spawning, ReferencesStayInsideEachInstanceWhenSlotsAreRecycled) {
  std::vector<Entity> old(9);
  for (Entity& entity : old) entity = world.create(Target{});
  for (const int index : {7, 2, 5, 0}) world.destroy(old[index]);
  const Entity first = world.spawn(ship).value();
  const Entity second = world.spawn(ship).value();
  EXPECT_TRUE(is_whole_ship(first));
  EXPECT_TRUE(is_whole_ship(second));
  EXPECT_EQ(structure_of(world).entities.slot_count(), 1 + world.size());
}

TEST_F(Spawning, TheFirstSubscriberSeesTheWholeInstance) {
  const Entity base = world.create();
  std::vector<bool> whole;
  world.events().subscribe<prefab::Created>(
      [&](const prefab::Created&) { whole.push_back(is_whole_ship(children_of(base).at(0))); });
  world.spawn(ship, {.parent = base}).value();
  world.run_events().value();
  EXPECT_THAT(whole, ElementsAre(true, true, true));
}

TEST_F(Spawning, APrefabsEventsArriveWithTheirEntitiesAndArgumentsPatched) {
  std::array<Entity, 3> parts;
  std::vector<std::tuple<Entity, Entity, int>> heard;
  world.events().subscribe<Alert>([&](const Alert& alert, prefab::Delivery& delivery) {
    heard.emplace_back(delivery.source, alert.about, alert.level);
  });
  const Entity root = world.spawn(ship, {.args = {health(7)}, .entities = parts}).value();
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre(std::tuple(root, parts.at(ship.find("right").value()), 7)));
}

TEST_F(Spawning, ChangingOneInstancesInlineListChangesNoOther) {
  const Entity first = world.spawn(ship).value();
  const Entity second = world.spawn(ship).value();
  world.get<Squad>(first).members.erase(0);
  EXPECT_FALSE(is_whole_ship(first));
  EXPECT_TRUE(is_whole_ship(second));
  EXPECT_TRUE(is_whole_ship(world.spawn(ship).value()));
}

TEST_F(Spawning, ABatchTakesAParentAndAValueForEachInstance) {
  const Entity base = world.create();
  std::vector<Entity> roots(700);
  std::vector<std::int32_t> values(roots.size());
  std::iota(values.begin(), values.end(), 0);
  world.spawn_many(ship, roots, {health(values)}, base).value();
  EXPECT_EQ(children_of(base), roots);
  for (std::size_t index = 0; index < roots.size(); ++index) {
    EXPECT_TRUE(is_whole_ship(roots[index]));
    EXPECT_EQ(world.get<Health>(roots[index]).current, values[index]);
  }
  world.spawn_many(ship, roots, {health(9)}).value();
  EXPECT_EQ(world.get<Health>(roots.back()).current, 9);
  world.spawn_many(ship, roots).value();
  EXPECT_EQ(world.get<Health>(roots.back()).current, 50);
  EXPECT_TRUE(world.spawn_many(ship, {}));
}

TEST_F(Spawning, WhatIsWrongIsRefusedByNameAndCreatesNothing) {
  const Entity dead = world.create();
  world.destroy(dead);
  const auto refusal = [&](const prefab::SpawnOptions& options) {
    return world.spawn(ship, options).error().message;
  };
  EXPECT_EQ(refusal({.parent = dead}), "in the prefab 'Ship': the parent 1v1 is not alive");
  EXPECT_EQ(refusal({.args = {health(-5)}}),
            "in the prefab 'Ship': $health is -5, below the min of 0 for Health.current");
  EXPECT_THAT(refusal({.args = {health(1), health(2)}}), HasSubstr("'health' is given twice"));
  EXPECT_THAT(refusal({.args = {commands.parameter<float>("speed")(1)}}),
              HasSubstr("no parameter 'speed'; it has health"));
  std::array<Entity, 2> two;
  EXPECT_THAT(refusal({.entities = two}), HasSubstr("room for 2 entities"));
  const std::array<std::int32_t, 3> three{1, -2, 3};
  EXPECT_THAT(world.spawn_many(ship, two, {health(three)}).error().message,
              HasSubstr("3 values for 2 instances"));
  EXPECT_THAT(world.spawn_many(ship, two, {health(std::span(three).first(2))}).error().message,
              HasSubstr("is -2"));
  EXPECT_EQ(world.spawn(prefab::Prefab{}).error().message, "the prefab handle is null");
  EXPECT_EQ(world.size(), 0);
}

static_assert(!std::is_constructible_v<prefab::World, prefab::Library>, "it would dangle");
static_assert(!std::is_invocable_v<prefab::Parameter<int>, double>, "it would be cut off");

TEST_F(Spawning, AMissingPrefabComesWithAdvice) {
  EXPECT_THAT(library.find("sHIP").error().message, HasSubstr("did you mean 'Ship'?"));
  EXPECT_THAT(library.find("Hull").error().message, HasSubstr("abstract"));
  library.unload(bundle).value();
  EXPECT_THAT(library.find("Ship").error().message, HasSubstr("has no bundle"));
}

TEST_F(Spawning, ARecordedCallsBadArgumentNamesThePrefab) {
  commands.call(ship, {.args = {health(-1)}});
  EXPECT_THAT(world.apply(commands).error().message, HasSubstr("call of the prefab 'Ship'"));
}

TEST_F(Spawning, AHandleFollowsUnloadsAndReloads) {
  const Entity old = world.spawn(ship).value();
  library.unload(bundle).value();
  EXPECT_EQ(world.spawn(ship).error().message, "the prefab 'Ship' is not loaded");
  commands.on(commands.reserve()).add(Health{3});
  library.add("Ship", std::move(commands).seal().value()).value();
  EXPECT_EQ(world.get<Health>(world.spawn(ship).value()).current, 3);
  EXPECT_TRUE(is_whole_ship(old));
}

TEST_F(Spawning, AnotherLibrarysPrefabIsRefused) {
  prefab::Library other(schema());
  other.add("Ship", arena::ship(other.registry())).value();
  world.spawn(ship).value();
  EXPECT_THAT(world.spawn(other.find("Ship").value()).error().message,
              HasSubstr("another library"));
  EXPECT_THAT(world.replay(arena::ship(other.registry())).error().message,
              HasSubstr("another library"));
}

TEST_F(Spawning, ABorrowedValueIsReadAtEachSpawn) {
  Health borrowed{1};
  commands.on(commands.reserve()).add_borrowed(&borrowed);
  const prefab::Buffer buffer = std::move(commands).seal().value();
  const prefab::Prefab named = library.add("Borrower", buffer).value().prefabs()[0];
  for (borrowed.current = 2; borrowed.current < 5; ++borrowed.current) {
    EXPECT_EQ(world.get<Health>(world.replay(buffer).value().root).current, borrowed.current);
    EXPECT_EQ(world.get<Health>(world.spawn(buffer).value()).current, borrowed.current);
    EXPECT_EQ(world.get<Health>(world.spawn(named).value()).current, borrowed.current);
  }
}

}  // namespace
}  // namespace arena
