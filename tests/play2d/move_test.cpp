#include <limits>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Moving : testing::Test, Scene {};

TEST_F(Moving, AFastMoverOfAnyShapeStopsAtAThinWall) {
  const Entity thin = obstacle(box(0, 10), {100, 0});
  EXPECT_THAT(move(mover(circle(1), {}), {1e6, 0}), is_near(99, 0));
  EXPECT_THAT(move(mover(box(4, 1), {}), {1e6, 0}), is_near(98, 0));
  const Entity point = mover({}, {});
  move(point, {1e6, 0});
  EXPECT_THAT(move(point, {1e6, 0}), is_near(100, 0));
  ASSERT_EQ(hits.size(), 4U);
  EXPECT_THAT(hits[0], FieldsAre(thin, is_near(99, 0), is_near(-1, 0)));
}

TEST_F(Moving, CirclesMeetAlongTheLineOfTheirCentres) {
  obstacle(circle(3), {10, 0});
  EXPECT_THAT(move(mover(circle(2), {0, 3}), {20, 0}), is_near(6, 3));
  EXPECT_THAT(hits.at(0).normal, is_near(-0.8, 0.6));
}

TEST_F(Moving, ACircleAndABoxMeetAtTheCornerWhicheverMoves) {
  obstacle(box(2, 2), {11, -1});
  obstacle(circle(5), {10, 100});
  EXPECT_THAT(move(mover(circle(5), {0, 3}), {20, 0}), is_near(6, 3));
  EXPECT_THAT(move(mover(box(2, 2), {0, 104}), {20, 0}), is_near(5, 104));
  EXPECT_THAT(hits.at(0).normal, is_near(-0.8, 0.6));
  EXPECT_THAT(hits.at(1).normal, is_near(-0.8, 0.6));
}

TEST_F(Moving, ACirclePassesACornerThatItsBoundingBoxWouldMeet) {
  obstacle(box(2, 2), {});
  EXPECT_THAT(move(mover(circle(1), {-1.5, 5}), {6.5, -6.5}), is_near(5, -1.5));
  EXPECT_THAT(move(mover(box(2, 2), {-1.5, 5}), {6.5, -6.5}), is_near(1.5, 2));
}

TEST_F(Moving, TheResponseDecidesTheRestOfTheWayAndTheVelocity) {
  obstacle(box(2, 100), {6, 0});
  const auto outcome = [&](Response response) {
    const Entity ball = mover(circle(1), {}, response);
    world.add(ball, Velocity{{5, 2}});
    const Vec2 end = move(ball, {10, 10});
    return std::pair(end, world.get<Velocity>(ball).per_second);
  };
  EXPECT_THAT(outcome(Response::stop), FieldsAre(is_near(4, 4), is_near(0, 0)));
  EXPECT_THAT(outcome(Response::slide), FieldsAre(is_near(4, 10), is_near(0, 2)));
  EXPECT_THAT(outcome(Response::bounce), FieldsAre(is_near(-2, 10), is_near(-5, 2)));
}

TEST_F(Moving, OneMoveMayBounceSeveralTimes) {
  const Entity left = obstacle(box(2, 9), {-3, 0});
  const Entity right = obstacle(box(2, 9), {3, 0});
  EXPECT_THAT(move(mover(circle(1), {}, Response::bounce), {5.5, 0}), is_near(0.5, 0));
  const auto on = [](Entity entity) { return testing::Field(&Hit::other, entity); };
  EXPECT_THAT(hits, ElementsAre(on(right), on(left), on(right)));
}

TEST_F(Moving, ABounceWithNoRoomEnds) {
  obstacle(box(2, 9), {-2, 0});
  obstacle(box(2, 9), {2, 0});
  EXPECT_THAT(move(mover(circle(1), {}, Response::bounce), {5, 0}), is_near(0, 0));
  EXPECT_EQ(hits.size(), 16U);
}

TEST_F(Moving, SlidingDoesNotCatchOnTheSeamsOfTiles) {
  for (int tile = 0; tile < 60; ++tile)
    obstacle(box(0.3F, 0.3F), {0.3F * static_cast<float>(tile), 0.1F});
  for (const Shape shape : {box(0.6F, 0.6F), circle(0.3F)}) {
    const Entity walker = mover(shape, {0, 1}, Response::slide);
    for (int step = 0; step < 100; ++step) move(walker, {0.15F, -2});
    EXPECT_NEAR(at(walker).x, 15, 0.01);
    EXPECT_NEAR(at(walker).y, 0.55, 1e-4);
  }
}

TEST_F(Moving, SlidingEndsInACornerWithOneHitOnEachSide) {
  obstacle(circle(4), {10, 3});
  obstacle(box(100, 2), {0, -2});
  const Entity ball = mover(circle(1), {0, 1}, Response::slide);
  EXPECT_THAT(move(ball, {20, -10}), is_near(6, 0));
  EXPECT_EQ(hits.size(), 2U);
}

TEST_F(Moving, WhatOverlapsASolidCanLeaveButGoNoDeeper) {
  obstacle(box(10, 10), {});
  const Entity stuck = mover(circle(1), {4, 0});
  EXPECT_THAT(move(stuck, {-1, 0}), is_near(4, 0));
  EXPECT_THAT(move(stuck, {5, 0}), is_near(9, 0));
}

TEST_F(Moving, OnlyTheListedLayersAreMet) {
  mover(circle(1), {5, 0});
  const Entity ghost = mover(circle(1), {});
  EXPECT_THAT(move(ghost, {10, 0}), is_near(10, 0));
  world.get<Collider>(ghost).hits = actor;
  EXPECT_THAT(move(ghost, {-10, 0}), is_near(7, 0));
}

TEST_F(Moving, TriggersComeInTheOrderOfTheWayAndNotFromBehindASolid) {
  const Entity second = obstacle(box(0.01F, 9), {20, 0}, zone);
  const Entity first = obstacle(circle(1), {10, 0}, zone);
  obstacle(box(2, 9), {30, 0});
  obstacle(box(2, 9), {40, 0}, zone);
  EXPECT_THAT(move(mover(circle(1), {}, Response::bounce), {50, 0}), is_near(6, 0));
  EXPECT_THAT(triggers, ElementsAre(FieldsAre(first, true), FieldsAre(second, true)));
}

TEST_F(Moving, AZoneIsEnteredOnceForEachVisit) {
  const Entity pool = obstacle(box(4, 4), {}, zone);
  const Entity swimmer = mover(circle(1), {-5, 0});
  for (const float step : {2.0F, 1.0F, 0.0F, 9.0F, 1.0F, -8.0F}) move(swimmer, {step, 0});
  EXPECT_THAT(triggers, ElementsAre(FieldsAre(pool, true), FieldsAre(pool, false),
                                    FieldsAre(pool, false), FieldsAre(pool, true)));
}

TEST_F(Moving, AChildLiesRelativeToItsParentAndIsCarriedByIt) {
  const Entity ship = mover(circle(1), {0, 10});
  const Entity shield = obstacle(box(2, 2), {3, 0});
  world.set_parent(shield, ship).value();
  const Entity bullet = mover({}, {100, 10});
  queue(ship, {20, 0});
  queue(bullet, {-100, 0});
  run();
  EXPECT_THAT(world_position(world, shield), is_near(23, 10));
  EXPECT_THAT(at(bullet), is_near(24, 10));
}

TEST_F(Moving, SubscribersSeeWhereTheMoveEnded) {
  Vec2 told;
  world.events().subscribe<Move>([&](const Move& event) { told = event.to; });
  move(world.create(Position{{1, 1}}), {2, 3});
  EXPECT_THAT(told, is_near(3, 4));
}

TEST_F(Moving, TheMoveOfADeadEntityIsDroppedAndSparesItsSlot) {
  int published = 0;
  world.events().subscribe<Move>([&](const Move&) { ++published; });
  const Entity dead = mover(circle(1), {});
  queue(dead, {5, 0});
  world.destroy(dead);
  const Entity heir = mover(circle(1), {});
  ASSERT_EQ(heir.index, dead.index);
  run();
  EXPECT_EQ(published, 0);
  EXPECT_THAT(at(heir), is_near(0, 0));
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(Moving, AMoveThatMakesNoSenseIsReported) {
  const Entity ball = mover(circle(1), {});
  queue({}, {1, 0});
  queue(world.create(), {1, 0});
  queue(ball, {std::numeric_limits<float>::quiet_NaN(), 0});
  obstacle(circle(1), {std::numeric_limits<float>::infinity(), 0});
  EXPECT_THAT(move(ball, {1, 0}), is_near(1, 0));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("no source"), HasSubstr("has no Position"),
                                  HasSubstr("is not finite"), HasSubstr("nothing meets it")));
}

TEST_F(Moving, WhatHasSunkIntoAFloorOfTilesCrossesItsSeamsAndStopsAtAWall) {
  for (const bool is_upright : {true, false}) {
    const auto turned = [&](float x, float y) { return is_upright ? Vec2{x, y} : Vec2{-y, x}; };
    std::vector<Entity> tiles{obstacle(box(16, 16), turned(160, 16))};
    for (int tile = 0; tile <= 10; ++tile)
      tiles.push_back(obstacle(box(16, 16), turned(16.0F * static_cast<float>(tile), 0)));
    for (const Shape shape : {box(12, 12), circle(6)}) {
      for (const float step : {0.004F, 1.0F, 70.0F}) {
        for (const float fall : {0.0F, -3.0F}) {
          const Entity walker = mover(shape, turned(1.99F, 13.99F), Response::slide);
          for (int frame = 0; frame < (step < 1 ? 10 : 160); ++frame)
            move(walker, turned(step, fall));
          const Vec2 end = turned(step < 1 ? 2.03F : 146, 13.99F);
          ASSERT_THAT(at(walker), is_near(end.x, end.y)) << step << ' ' << fall;
          world.destroy(walker);
        }
      }
    }
    for (const Entity tile : tiles) world.destroy(tile);
  }
}

TEST_F(Moving, AStepThatIsHigherThanTheFloorStillBlocksWhatHasSunk) {
  obstacle(box(16, 16), {});
  obstacle(box(16, 16), {16, 0.5F});
  EXPECT_THAT(move(mover(box(12, 12), {0, 13.99F}, Response::slide), {9, -1}), is_near(2, 13.99));
}

}  // namespace
}  // namespace prefab::play2d
