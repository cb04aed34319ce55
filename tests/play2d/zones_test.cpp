#include <map>
#include <random>

#include <prefab/save/save.hpp>
#include <prefab/schedule/schedule.hpp>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

struct Visiting : testing::Test, Scene {
  Visiting() {
    listen<EnteredZone>('E');
    listen<StayedInZone>('s');
    listen<LeftZone>('L');
  }
  template <class Event>
  void listen(char letter) {
    world.events().subscribe<Event>([this, letter](const Event& event, Entity source) {
      told[{source, event.zone}] += letter;
    });
  }
  /// Runs a frame, and returns what it told of the swimmer and the pool.
  std::string frame() {
    told.clear();
    run();
    return told[{swimmer, pool}];
  }

  std::map<std::pair<Entity, Entity>, std::string> told;
  Entity pool = obstacle(box(4, 4), {}, zone);
  Entity swimmer = mover(circle(1), {-5, 0});
};

TEST_F(Visiting, EachIsToldOnceWhicheverOfTheTwoMovesAndHowever) {
  const std::vector<std::function<void(float)>> ways{
      [&](float by) { queue(swimmer, {by, 0}); }, [&](float by) { queue(pool, {-by, 0}); },
      [&](float by) { world.get<Position>(pool).at.x -= by; },
      [&](float by) {
        queue(swimmer, {by / 4, 0});
        queue(pool, {-by / 2, 0});
        queue(swimmer, {by / 4, 0});
      }};
  for (const auto& approach : ways) {
    std::string story;
    for (const float step : {2.0F, 1.0F, 0.0F, 1.0F, -4.0F, 0.0F}) {
      if (step != 0) approach(step);
      story += frame() + ',';
    }
    EXPECT_EQ(story, ",E,s,s,L,,");
  }
}

TEST_F(Visiting, PassingRightThroughEntersAndLeaves) {
  queue(swimmer, {50, 0});
  EXPECT_EQ(frame(), "EL");
  queue(pool, {100, 0});
  EXPECT_EQ(frame(), "EL");
  EXPECT_EQ(frame(), "");
}

TEST_F(Visiting, WhateverEndsAVisitLeavesOnce) {
  const std::vector<std::function<void()>> endings{
      [&] { world.destroy(pool); },
      [&] { world.destroy(swimmer); },
      [&] { world.set_enabled(pool, false); },
      [&] { world.set_enabled(swimmer, false); },
      [&] { world.remove<Collider>(pool); },
      [&] { world.get<Collider>(swimmer).hits = wall; }};
  for (const auto& end : endings) {
    pool = obstacle(box(4, 4), {50, 0}, zone);
    swimmer = mover(circle(1), {50, 0});
    EXPECT_EQ(frame(), "E");
    end();
    EXPECT_EQ(frame(), "L");
    EXPECT_EQ(frame(), "");
  }
}

TEST_F(Visiting, NobodyVisitsASolidOrAZoneThatItCarries) {
  world.set_parent(pool, swimmer).value();
  obstacle(box(4, 4), {-5, 0}, wall | zone);
  run();
  EXPECT_THAT(told, testing::IsEmpty());
}

TEST_F(Visiting, AScheduleThatEndsNoFrameTellsNothing) {
  world.get<Position>(swimmer).at = {};
  Schedule{world, {.threads = 1, .ends_frame = false}}.run(0).value();
  EXPECT_THAT(told, testing::IsEmpty());
  EXPECT_EQ(frame(), "E");
}

TEST_F(Visiting, InRandomPlayEveryVisitIsWhole) {
  std::mt19937 engine(3);
  const auto number = [&] { return static_cast<float>(engine() % 200) / 10 - 10; };
  std::vector<Entity> all(30);
  for (int step = 0; step < 1500; ++step) {
    Entity& entity = all[engine() % all.size()];
    const Vec2 way{number(), number()};
    if (!world.is_alive(entity)) entity = world.create(Position{}, Collider{circle(2), zone, zone});
    if (engine() % 10 == 0) {
      world.destroy(entity);
    } else if (engine() % 2 == 0) {
      world.get<Position>(entity).at = way;
    } else {
      queue(entity, way);
    }
    if (step % 10 == 0) run();
  }
  for (const Entity entity : all) world.destroy(entity);
  run();
  EXPECT_GT(told.size(), 300U);
  for (const auto& [pair, story] : told) {
    bool is_inside = false;
    for (const char letter : story)
      ASSERT_EQ(std::exchange(is_inside, letter != 'L'), letter != 'E');
    ASSERT_FALSE(is_inside);
  }
}

TEST_F(Visiting, AWorldWithoutPlay2dSaysThatItDropsASavesVisits) {
  const auto notes_in = [&](World& other) {
    return load_world(other, save_world(world).value()).value().migration_notes;
  };
  World bare(library);
  ASSERT_EQ(frame(), "");
  EXPECT_THAT(notes_in(bare), testing::IsEmpty());

  queue(swimmer, {5, 0});
  ASSERT_EQ(frame(), "E");
  EXPECT_THAT(notes_in(bare),
              testing::ElementsAre(testing::FieldsAre(
                  true, "dropped 'play2d.visits', since the world lacks the systems for it")));
  Scene installed;
  EXPECT_THAT(notes_in(installed.world), testing::IsEmpty());
}

}  // namespace
}  // namespace prefab::play2d
