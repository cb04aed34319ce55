#include <prefab/reload/tracker.hpp>
#include <prefab/world/hash.hpp>

#include "schedule/fixture.hpp"

namespace prefab::toy {
namespace {

struct Changes : ScheduleTest {
  template <class Kept>
  static std::vector<Entity> visited_by(Kept& query) {
    std::vector<Entity> found;
    query.each([&](Entity entity, auto&&...) { found.push_back(entity); });
    return found;
  }

  Entity still = world.create(Position{}, Burning{});
  Entity moved = world.create(Position{}, Burning{});
  std::vector<Entity> seen;
};

TEST_F(Changes, NoWayOfWritingIsMissed) {
  Bundle bundle = library.add("Thing", buffer_of(library, Position{1})).value();
  Tracker tracker{world};
  moved = tracker.spawn(bundle.prefabs()[0]).value();
  Position* const kept = &world.get<Position>(moved);
  Recorder commands{library.registry()};
  const std::vector<std::function<void()>> ways{
      [&] {
        library.add("Thing", buffer_of(library, Position{2}), {.replaces = bundle}).value();
        tracker.update().value();
      },
      [&] { ++kept->x; },
      [&] { ++world.get<Spot>(moved).x; },
      [&] { world.add(moved, Position{9}); },
      [&] {
        commands.on(moved).set(&Position::x, 10);
        world.apply(commands).value();
      },
      [&] { schedule.add("grow", [](Position& position) { position.x *= 2; }).run(0).value(); }};
  auto query = world.query<Changed<Position>>();
  EXPECT_EQ(visited_by(query).size(), 3U);
  for (const auto& write : ways) {
    write();
    EXPECT_EQ(query.count(), 1U);
    EXPECT_THAT(visited_by(query), ElementsAre(moved));
    EXPECT_THAT(visited_by(query), IsEmpty());
  }
}

TEST_F(Changes, OfSeveralTermsOneIsEnoughAndEachQueryHasItsOwnMemory) {
  auto either = world.query<Changed<Position>, Changed<Burning>>();
  visited_by(either);
  auto later = either;
  ++world.get<Burning>(moved).turns;
  EXPECT_THAT(visited_by(either), ElementsAre(moved));
  ++world.get<Position>(still).x;
  EXPECT_THAT(visited_by(either), ElementsAre(still));
  EXPECT_THAT(visited_by(later), ElementsAre(still, moved));
}

TEST_F(Changes, WhatIsNewToASystemCountsButNotItsOwnWrites) {
  schedule.add("react", [&](Entity entity, Changed<Position>, Position& position) {
    seen.push_back(entity);
    ++position.x;
  });
  run();
  run();
  EXPECT_THAT(std::exchange(seen, {}), ElementsAre(still, moved));
  world.destroy(still);
  world.set_enabled(moved, false);
  run();
  world.set_enabled(moved, true);
  const Entity heir = world.create(Position{1});
  run();
  EXPECT_THAT(seen, testing::UnorderedElementsAre(heir, moved));
}

TEST_F(Changes, ASystemThatFailedWasSkippedOrWasOffSeesThemLater) {
  bool fails = false;
  bool gate_fails = false;
  const auto fail_if = [](bool is_failing) {
    if (is_failing) throw std::runtime_error("no");
  };
  schedule.add("gate", [&] { fail_if(gate_fails); })
      .add("react",
           [&](Join<Changed<Position>> changed) {
             changed.each([&](Entity entity) { seen.push_back(entity); });
             fail_if(fails);
           },
           {.after = {"gate"}});
  run();
  for (bool* const obstacle : {&fails, &gate_fails}) {
    ++world.get<Position>(moved).x;
    *obstacle = true;
    EXPECT_FALSE(schedule.run(0));
    *obstacle = false;
    schedule.set_enabled("react", false).value();
    run();
    schedule.set_enabled("react", true).value();
    seen.clear();
    run();
    EXPECT_THAT(seen, testing::Contains(moved));
  }
  EXPECT_THAT(seen, ElementsAre(moved));
}

TEST_F(Changes, AskingIsReadingSoItWaitsForTheWriter) {
  schedule.add("write", writes_position).add("react", [](Changed<Position>) {});
  EXPECT_THAT(schedule.to_graphviz().value(), testing::HasSubstr(R"("write" -> "react")"));
}

TEST(ChangesDisablingAndOrigins, GiveOneHashOnAnyNumberOfThreads) {
  const auto play = [](std::size_t threads) {
    Library library{schema()};
    const Prefab spark = library.add("Spark", buffer_of(library, Position{}))->prefabs()[0];
    World world{library};
    world.keep_origins();
    for (int number = 0; number < 200; ++number) world.create(Position{number}, Speed{number % 3});
    const auto move = [](Position& position, const Speed& speed) { position.x += speed.x; };
    const auto react = [spark](Entity entity, Changed<Position>, const Position& position,
                               Hierarchy hierarchy, Recorder& commands) {
      if (hierarchy.origin(entity).prefab) return commands.on(entity).destroy();
      if (position.x % 5 == 0) commands.on(entity).set_enabled(false);
      commands.call(position.x % 7 == 0 ? Prefab{} : spark, {.parent = entity});
    };
    const auto wake = [](Entity entity, const Disabled& disabled, Recorder& commands) {
      if (disabled.by_itself()) commands.on(entity).set_enabled(true);
    };
    Schedule schedule{world, {.threads = threads}};
    schedule.add_split("move", move, 16)
        .add_split("react", react, 16, {.skip_refused_calls = true})
        .add_split("wake", wake, 4);
    for (int frame = 0; frame < 11; ++frame) schedule.run(0).value();
    EXPECT_GT(world.query<With<Disabled>>().count(), 20U);
    return world_hash(world);
  };
  EXPECT_EQ(play(4), play(1));
}

}  // namespace
}  // namespace prefab::toy
