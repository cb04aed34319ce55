#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include "reloading.hpp"
#include "support/needs_threads.hpp"

namespace prefab::specimen {
namespace {

class ReloadingArguments : public Reloading {
 protected:
  /// The parameter `power` fills one field of the root's `Health`.
  Definition powering(std::int32_t Health::* field, std::int32_t standard = 5,
                      const Range& range = {}) {
    return [=, this](EntityRecorder root) {
      root.add(Health{0, 0}).patch(field, commands.parameter("power", standard, range));
    };
  }
  Parameter<std::int32_t> power() const { return thing.parameter<std::int32_t>("power").value(); }
};

TEST_F(ReloadingArguments, AnArgumentOutranksANewDefaultAndFollowsItsParameter) {
  const Entity plain = spawn(powering(&Health::current));
  const Entity given = tracker.spawn(thing, {.args = {power()(9)}}).value();
  reload(powering(&Health::max, 6));
  EXPECT_THAT(world.get<Health>(plain), testing::FieldsAre(0, 6));
  EXPECT_THAT(world.get<Health>(given), testing::FieldsAre(0, 9));
}

TEST_F(ReloadingArguments, SpawnManyKeepsEachInstancesOwnArgument) {
  edit(powering(&Health::current));
  std::array<Entity, 2> roots;
  EXPECT_TRUE(fails_with(tracker.spawn_many(thing, roots, {power()(std::vector{1, -1})}),
                         ErrorCode::invalid_argument, "Thing"));
  EXPECT_EQ(world.size(), 0U);
  tracker.spawn_many(thing, roots, {power()(std::vector{7, 8})}).value();
  reload(powering(&Health::max));
  EXPECT_EQ(world.get<Health>(roots[0]).max, 7);
  EXPECT_EQ(world.get<Health>(roots[1]).max, 8);
}

TEST_F(ReloadingArguments, AnInstanceWhoseArgumentIsRefusedWaitsForAVersionThatTakesIt) {
  edit(powering(&Health::current));
  const Entity root = tracker.spawn(thing, {.args = {power()(9)}}).value();
  const ReloadReport report = reload(powering(&Health::max, 5, {.max = 8}));
  EXPECT_EQ(report.left_alone.at(0).reason, Reason::argument_refused);
  EXPECT_THAT(report.left_alone.at(0).subject, testing::HasSubstr("power"));
  EXPECT_THAT(world.get<Health>(root), testing::FieldsAre(9, 0));
  reload(powering(&Health::max));
  EXPECT_THAT(world.get<Health>(root), testing::FieldsAre(0, 9));
}

TEST_F(ReloadingArguments, AnArgumentIsKeptWhileItsParameterIsGone) {
  edit(powering(&Health::current));
  const Entity root = tracker.spawn(thing, {.args = {power()(9)}}).value();
  EXPECT_THAT(reload(with(Health{1, 0})).left_alone,
              ElementsAre(left_alone(Reason::argument_unused, "/", "power")));
  EXPECT_EQ(world.get<Health>(root).current, 1);
  reload(powering(&Health::current));
  EXPECT_EQ(world.get<Health>(root).current, 9);
}

TEST_F(Reloading, InstancesOfDifferentVersionsAllCatchUp) {
  const Entity oldest = spawn(with(Health{1, 1}));
  const Entity middle = spawn(with(Health{2, 2}));
  EXPECT_EQ(reload(with(Health{3, 3})).instances, 2U);
  EXPECT_EQ(world.get<Health>(oldest).max, 3);
  EXPECT_EQ(world.get<Health>(middle).max, 3);
}

TEST_F(Reloading, AnUnloadedPrefabIsReportedOnceAndItsInstancesFollowWhenItReturns) {
  const Entity root = spawn(with(Health{1, 1}));
  library.unload(std::exchange(bundle, {})).value();
  EXPECT_THAT(tracker.update().value().left_alone,
              ElementsAre(left_alone(Reason::prefab_unloaded, "/")));
  EXPECT_TRUE(tracker.update().value().empty());
  EXPECT_TRUE(fails_with(tracker.spawn(thing), ErrorCode::not_found, "not loaded"));
  reload(with(Health{2, 2}));
  EXPECT_EQ(world.get<Health>(root).max, 2);
}

TEST_F(Reloading, AVersionThatCannotBeSpawnedIsReportedWithItsErrorAndWaitedOut) {
  const Entity root = spawn(with(Health{1, 1}));
  const ReloadReport report = reload([&](EntityRecorder top) { child(top, "brief").destroy(); });
  EXPECT_EQ(report.left_alone.at(0).reason, Reason::version_refused);
  EXPECT_THAT(report.to_string(), testing::HasSubstr("destroy"));
  reload(with(Health{2, 2}));
  EXPECT_EQ(world.get<Health>(root).max, 2);
}

TEST_F(Reloading, AParameterThatWasNeverLookedUpIsRefusedAsByTheWorld) {
  edit(with());
  const Parameter<std::int32_t> unset{};
  EXPECT_TRUE(fails_with(tracker.spawn(thing, {.args = {unset(1)}}), ErrorCode::not_found,
                         "there is no parameter"));
}

TEST_F(Reloading, AForgottenInstanceIsLeftAsItIs) {
  const Entity root = spawn(with(Health{1, 1}));
  EXPECT_TRUE(tracker.forget(root));
  EXPECT_TRUE(reload(with(Health{2, 2})).empty());
  EXPECT_TRUE(
      fails_with(tracker.find(root, "."), ErrorCode::not_found, "not the root of a tracked"));
}

TEST_F(Reloading, DestroyedInstancesDoNotPileUp) {
  edit(with());
  std::vector<Entity> roots(1000);
  for (Entity& root : roots) world.destroy(root = tracker.spawn(thing).value());
  const auto is_held = [&](Entity root) { return tracker.forget(root); };
  EXPECT_LT(std::count_if(roots.begin(), roots.end(), is_held), 100);
}

TEST_F(Reloading, ASpawnHandsBackItsEntitiesAndRefusesAForeignPrefab) {
  edit(with_children({"a"}));
  std::array<Entity, 2> entities;
  const Entity root = tracker.spawn(thing, {.entities = entities}).value();
  EXPECT_THAT(entities, ElementsAre(root, at(root, "a")));

  const Library other(schema());
  EXPECT_TRUE(fails_with(tracker.spawn(other.registry().prefab("Thing")),
                         ErrorCode::invalid_argument, "another library"));
  EXPECT_TRUE(fails_with(tracker.spawn({}), ErrorCode::not_found, "null"));
}

TEST_F(Reloading, AWorldOnAnotherThreadCatchesUpByItself) {
  NEEDS_THREADS();
  constexpr std::int32_t last = 50;
  edit(with(Health{0, 0}));
  std::atomic<bool> is_done = false;
  std::thread other([&] {
    World its_world(library);
    Tracker its_tracker(its_world);
    const Entity root = its_tracker.spawn(thing).value();
    for (bool was_done = false; !was_done; std::this_thread::yield()) {
      was_done = is_done;
      EXPECT_TRUE(its_tracker.update().value().left_alone.empty());
    }
    EXPECT_EQ(its_world.get<Health>(root).max, last);
  });
  for (std::int32_t version = 1; version <= last; ++version) edit(with(Health{0, version}));
  is_done = true;
  other.join();
}

}  // namespace
}  // namespace prefab::specimen
