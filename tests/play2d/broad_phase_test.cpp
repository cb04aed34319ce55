#include <algorithm>
#include <functional>
#include <random>

#include <prefab/play2d/detail/geometry.hpp>
#include <prefab/play2d/systems.hpp>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Interlude {};

struct BroadPhase : testing::Test, Scene {
  /// Moves a ball from 0 to 20, in a batch in which `change` runs after the grid is built.
  Vec2 move_after(const std::function<void()>& change) {
    const Entity ball = mover(circle(1), {});
    world.events().subscribe<Interlude>([&](const Interlude&) { change(); });
    queue(mover(circle(1), {0, -500}), {1, 0});
    world.events().raise(Interlude{});
    return move(ball, {20, 0});
  }

  Entity far_wall = obstacle(box(2, 2), {10, 500});
};

TEST_F(BroadPhase, SeesWhatWasWrittenBetweenFrames) {
  const Entity ball = mover(circle(1), {});
  move(ball, {1, 0});
  world.get<Position>(far_wall).at.y = 0;
  EXPECT_THAT(move(ball, {20, 0}), is_near(8, 0));
}

TEST_F(BroadPhase, SeesWhatTheSubscriberOfAHitWrote) {
  obstacle(box(2, 2), {-5, 0});
  const Entity ball = mover(circle(1), {});
  world.events().subscribe<Hit>([&](const Hit& hit) {
    if (hit.other == far_wall) return;
    world.get<Position>(far_wall).at.y = 0;
    queue(ball, {20, 0});
  });
  EXPECT_THAT(move(ball, {-20, 0}), is_near(8, 0));
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(BroadPhase, SeesWhatTheSubscriberOfAMoveWroteToItsSource) {
  world.events().subscribe(Filter<Move>{}.from(far_wall),
                           [&](const Move&) { world.get<Position>(far_wall).at.y = 0; });
  queue(far_wall, {0, 1});
  EXPECT_THAT(move(mover(circle(1), {}), {20, 0}), is_near(8, 0));
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(BroadPhase, NeverHitsWhatHasGoneWithinABatch) {
  const Entity destroyed = obstacle(box(2, 2), {5, 0});
  const Entity stripped = obstacle(box(2, 2), {10, 0});
  const Entity shifted = obstacle(box(2, 2), {15, 0});
  const Vec2 end = move_after([&] {
    world.destroy(destroyed);
    world.remove<Collider>(stripped);
    world.get<Position>(shifted).at.y = 50;
  });
  EXPECT_THAT(end, is_near(20, 0));
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(BroadPhase, SeesAChangeWithinABatchAfterRefresh) {
  const Vec2 end = move_after([&] {
    world.get<Collider>(far_wall).shape = box(2, 2000);
    refresh(world, far_wall);
  });
  EXPECT_THAT(end, is_near(8, 0));
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(BroadPhase, ReportsAMissThatRefreshWouldHavePrevented) {
  move_after([&] { world.get<Position>(far_wall).at.y = 0; });
  EXPECT_THAT(errors, ElementsAre(HasSubstr("call play2d::refresh")));
}

TEST_F(BroadPhase, SeesASpawnWithinABatch) {
  queue(far_wall, {1, 0});
  world.events().raise(Spawn{load("Crate"), {10, 0}});
  EXPECT_THAT(move(mover(circle(1), {}), {20, 0}), is_near(8, 0));
}

TEST_F(BroadPhase, RecoversFromAFrameThatTheCascadeLimitCutShort) {
  const Entity ball = mover(circle(1), {});
  world.events().set_cascade_limit(0);
  queue(ball, {1, 0});
  ASSERT_FALSE(world.run_events());
  world.events().set_cascade_limit(100);
  world.get<Position>(far_wall).at.y = 0;
  EXPECT_THAT(move(ball, {20, 0}), is_near(8, 0));
}

class Dice {
 public:
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() % 10'000) / 10'000;
  }
  Vec2 within(float reach) { return {between(-reach, reach), between(-reach, reach)}; }
  float size() { return std::exp2(between(-1, 1) + (engine_() % 20 == 0 ? between(-4, 4) : 0)); }
  Shape shape() { return engine_() % 2 == 0 ? circle(size()) : Shape(Box{{size(), size()}}); }

 private:
  std::mt19937 engine_{2024};
};

TEST_F(BroadPhase, FindsTheSameZonesAsTestingEveryPair) {
  Dice dice;
  std::vector<Entity> all(400);
  for (Entity& entity : all) {
    const Position position{dice.within(40)};
    entity = world.create(position, Collider{dice.shape(), zone, zone});
  }
  const auto body = [&](Entity entity) {
    return detail::body_of(world.get<Collider>(entity).shape, detail::widen(at(entity)));
  };
  std::vector<Vec2> starts(world.size() + 1);
  std::vector<std::pair<Entity, Entity>> expected;
  std::vector<std::pair<Entity, Entity>> found;
  world.events().subscribe<Move>([&](const Move& event, Delivery& delivery) {
    detail::Body moved = body(delivery.source);
    moved.centre = detail::widen(starts[delivery.source.index]);
    for (const Entity other : all) {
      if (other != delivery.source &&
          find_overlap(moved, detail::widen(event.to) - moved.centre, body(other))) {
        expected.emplace_back(delivery.source, other);
      }
    }
  });
  world.events().subscribe<Trigger>([&](const Trigger& met, Delivery& delivery) {
    found.emplace_back(delivery.source, met.zone);
  });
  for (const Entity entity : all) {
    starts[entity.index] = at(entity);
    queue(entity, dice.within(entity.index % 2 == 0 ? 2 : 30));
  }
  run();
  std::sort(found.begin(), found.end());
  EXPECT_GT(expected.size(), 500U);
  EXPECT_EQ(found, expected);
}

/// How far apart two shapes are, worked out from their nearest points.
double gap(const Shape& one, Vec2 one_at, const Shape& other, Vec2 other_at) {
  const auto half = [](const Shape& shape) {
    return shape.which == Shape::Case::box ? shape.box.size : Vec2{};
  };
  const auto radius = [](const Shape& shape) {
    return shape.which == Shape::Case::circle ? shape.circle.radius : 0;
  };
  const double x = std::abs(one_at.x - other_at.x) - (half(one).x + half(other).x) / 2;
  const double y = std::abs(one_at.y - other_at.y) - (half(one).y + half(other).y) / 2;
  return (x > 0 && y > 0 ? std::hypot(x, y) : std::max(x, y)) - radius(one) - radius(other);
}

TEST_F(BroadPhase, CrowdedSolidsTouchAtEachHitAndNeverSinkIn) {
  Dice dice;
  std::vector<Entity> all;
  for (int index = 0; index < 36; ++index) {
    const Shape shape =
        index % 2 == 0 ? circle(dice.between(0.2F, 1)) : box(dice.between(0.1F, 2), 2);
    const std::div_t cell = std::div(index, 6);
    all.push_back(world.create(
        Position{{2.5F * static_cast<float>(cell.rem), 2.5F * static_cast<float>(cell.quot)}},
        Collider{shape, wall, wall, static_cast<Response>(index % 3)}));
  }
  const auto shape = [&](Entity entity) { return world.get<Collider>(entity).shape; };
  for (int step = 0; step < 1500; ++step) {
    const Entity entity = all[step % all.size()];
    const Vec2 noise = dice.within(6);
    const std::size_t earlier = hits.size();
    move(entity, {6 - at(entity).x + noise.x, 6 - at(entity).y + noise.y});
    for (const Hit& hit : std::span(hits).subspan(earlier)) {
      ASSERT_NEAR(gap(shape(entity), hit.at, shape(hit.other), at(hit.other)), 0, 1e-4);
    }
    for (const Entity other : all) {
      ASSERT_TRUE(other == entity ||
                  gap(shape(entity), at(entity), shape(other), at(other)) > -1e-4);
    }
  }
  EXPECT_GT(hits.size(), 1500U);
}

/// Each crate that is hit moves on into the next, so each has a batch of its own.
struct RowOfCrates : BroadPhase {
  RowOfCrates() {
    for (int crate = 0; crate < 1000; ++crate) {
      crates.push_back(world.create(Position{}, Collider{box(2, 2), wall, wall}));
    }
  }
  /// Lines the crates up, calls `change` when the one with this number is hit, and returns how far
  /// the push got.
  Entity push(std::size_t number, const std::function<void()>& change) {
    for (std::size_t crate = 0; crate < crates.size(); ++crate)
      world.get<Position>(crates[crate]).at.x = 3.0F * static_cast<float>(crate);
    const Subscription pushing = world.events().subscribe<Hit>([&](const Hit& hit) {
      if (hit.other == crates[number]) change();
      if (world.get<Collider>(hit.other).hits != Layers{}) queue(hit.other, {1.5F, 0});
    });
    move(crates[0], {1.5F, 0});
    world.events().unsubscribe(pushing);
    return hits.back().other;
  }

  static constexpr Vec2 gap_ahead{3 * 20 + 2.2F, 0};  ///< What is there stops the 20th crate.
  std::vector<Entity> crates;
};

TEST_F(RowOfCrates, ThePushGoesAllTheWayAndSeesWhatWasWrittenToTheCrateThatWasHit) {
  const auto jump = [&] { world.get<Position>(crates[20]).at.x = 3 * 19 + 3.25F; };
  EXPECT_EQ(push(20, jump), crates.back());
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(RowOfCrates, ANewColliderIsSeenDeepInTheChain) {
  Entity wedge;
  const Entity last = push(20, [&] { wedge = obstacle(box(0.2F, 2), {3 * 20 + 1.5F, 0}); });
  EXPECT_EQ(last, wedge);
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(RowOfCrates, AWriteThroughAKeptPointerIsSeenDeepInTheChain) {
  Position* const kept = &world.get<Position>(far_wall);
  EXPECT_EQ(push(20, [&] { kept->at = gap_ahead; }), far_wall);
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(RowOfCrates, EveryWayOfPuttingAStrangerInTheWayIsSeenDeepInTheChain) {
  const Entity near_parent = world.create(Position{gap_ahead});
  const Entity far_parent = world.create(Position{{0, 500}});
  const Entity bare = world.create();
  const Entity thing = obstacle(box(2, 2), {});
  const auto place_under = [&](Entity parent, Vec2 at) {
    world.set_parent(bare, parent).value();
    world.set_parent(thing, bare).value();
    world.add(thing, Position{at});
  };
  const auto hide = [&] { place_under(far_parent, gap_ahead); };
  const auto line_up = [&] { place_under(near_parent, {}); };
  const Collider solid = world.get<Collider>(thing);
  // What keeps it out of the way, and what then puts it there.
  const std::vector<std::pair<std::function<void()>, std::function<void()>>> ways{
      {hide, [&] { world.get<Position>(far_parent).at = {}; }},
      {hide, [&] { world.remove<Position>(far_parent); }},
      {hide, [&] { world.set_parent(bare, {}).value(); }},
      {[&] { world.set_enabled(near_parent, false); },
       [&] { world.set_enabled(near_parent, true); }},
      {[&] { world.remove<Collider>(thing); }, [&] { world.add(thing, solid); }},
      {[&] { world.get<Collider>(thing).layer = {}; },
       [&] { world.get<Collider>(thing).layer = wall; }},
  };
  for (std::size_t way = 0; way < ways.size(); ++way) {
    world.add(far_parent, Position{{0, 500}});
    line_up();
    ways[way].first();
    EXPECT_EQ(push(20, ways[way].second), thing) << way;
  }
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(RowOfCrates, AMoverThatIsPutBackWhereItWasIsMetThere) {
  const Entity ghost = world.create(Position{gap_ahead}, Collider{box(2, 2), wall});
  world.events().subscribe<Hit>([&](const Hit& hit) {
    if (hit.other == crates[19]) queue(ghost, {0, 500});
  });
  EXPECT_EQ(push(20, [&] { world.get<Position>(ghost).at = gap_ahead; }), ghost);
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(RowOfCrates, AMissWithinABatchIsReportedDeepInTheChainToo) {
  world.events().subscribe<Interlude>(
      [&](const Interlude&) { world.get<Position>(far_wall).at = gap_ahead; });
  push(20, [&] {
    queue(crates[0], {});
    world.events().raise(Interlude{});
  });
  EXPECT_THAT(errors, ElementsAre(HasSubstr("call play2d::refresh")));
}

TEST_F(BroadPhase, AnIndexGivesTheSameOverlapsAsTestingEveryCollider) {
  Dice dice;
  std::vector<Entity> all(600);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Shape shape = index % 2 == 0 ? dice.shape() : Shape{};
    all[index] = obstacle(shape, dice.within(40), index % 3 == 0 ? zone : actor);
  }
  ColliderIndex index;
  std::vector<Entity> found;
  EXPECT_THROW(index.overlapping({}, {}, actor, found), Exception);
  index.update(world);
  std::size_t total = 0;
  for (int round = 0; round < 100; ++round) {
    const Shape shape = round % 3 == 0 ? box(dice.between(0, 90), dice.between(0, 3))
                                       : circle(std::exp2(dice.between(-6, 5)));
    const Vec2 centre = dice.within(40);
    std::vector<Entity> expected;
    std::copy_if(all.begin(), all.end(), std::back_inserter(expected), [&](Entity entity) {
      const Collider& collider = world.get<Collider>(entity);
      return collider.layer == actor && gap(shape, centre, collider.shape, at(entity)) < 0;
    });
    std::sort(expected.begin(), expected.end());
    index.overlapping(shape, centre, actor, found);
    ASSERT_EQ(found, expected);
    total += expected.size();
  }
  EXPECT_GT(total, 500U);
}

TEST_F(BroadPhase, WhatIsDisabledNeitherMovesNorIsMetEvenWithinABatch) {
  const Entity door = obstacle(box(2, 2), {5, 0});
  EXPECT_THAT(move_after([&] { world.set_enabled(door, false); }), is_near(20, 0));
  EXPECT_THAT(move(door, {1, 0}), is_near(5, 0));
  world.set_enabled(door, true);
  EXPECT_THAT(move(mover(circle(1), {}), {20, 0}), is_near(3, 0));
  EXPECT_THAT(errors, IsEmpty());
}

}  // namespace
}  // namespace prefab::play2d
