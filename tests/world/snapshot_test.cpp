#include <prefab/world/snapshot.hpp>

#include <gmock/gmock.h>

#include <prefab/reload/tracker.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/hash.hpp>

#include "support/toy_types.hpp"

namespace prefab::toy {
namespace {

struct Snapshots : testing::Test {
  Library library{schema()};
  World world{library};
  Entity first = world.create(Position{1}, Burning{2});
};

TEST_F(Snapshots, RestoringBringsBackHandlesAndValuesAndRaisesNothing) {
  const Entity child = world.create(Speed{3});
  world.set_parent(child, first).value();
  world.destroy(world.create());
  auto query = world.query<Position>();
  const Snapshot snapshot{world};
  const std::uint64_t hash = world_hash(world);
  const Entity next = world.create(Frozen{});
  int heard = 0;
  world.events().subscribe<Created>([&](const Created&) { ++heard; });

  for (int round = 0; round < 2; ++round) {
    world.destroy(first);
    for (int more = 0; more < 5000; ++more) world.destroy(world.create(Position{}, Burning{}));
    if (round == 1) world.shrink_to_fit();
    snapshot.restore();
    world.run_events().value();
    EXPECT_EQ(world_hash(world), hash);
    EXPECT_EQ(std::exchange(heard, 0), 0);
    EXPECT_EQ(query.count(), 1U);
    EXPECT_EQ(world.create(), next);
  }
}

TEST_F(Snapshots, AnArchetypeOfAnAbandonedFutureDoesNotChangeTheOrderOfAQuery) {
  const Snapshot snapshot{world};
  world.create(Position{}, Speed{});
  snapshot.restore();
  World straight{library};
  straight.create(Position{1});
  const auto order_in = [](World& one) {
    one.create(Position{2}, Frozen{});
    one.create(Position{3}, Speed{});
    std::vector<int> order;
    one.query<const Position>().each(
        [&](const Position& position) { order.push_back(position.x); });
    return order;
  };
  EXPECT_EQ(order_in(world), order_in(straight));
}

TEST_F(Snapshots, OnlySingletonsThatWereIncludedGoBack) {
  EXPECT_THROW(include_in_snapshots<Note>(world), Exception);
  Note& note = world.emplace_singleton<Note>(1);
  world.emplace_singleton<Hit>(1);
  include_in_snapshots<Note>(world);
  const Snapshot snapshot{world};
  note.number = world.singleton<Hit>().damage = 2;
  snapshot.restore();
  EXPECT_EQ(note.number, 1);
  EXPECT_EQ(world.singleton<Hit>().damage, 2);
  world.share_singleton<Note>(nullptr);
  snapshot.restore();
  EXPECT_EQ(world.singleton<Note>().number, 1);
}

TEST_F(Snapshots, TheGameForgetsWhatItSawSinceButTheDrawingSeesTheRollback) {
  std::string log;
  Schedule game{world, {.threads = 1}};
  Schedule drawing{world, {.threads = 1, .ends_frame = false}};
  game.add("react", [&](Changed<Position>) { log += 'g'; });
  drawing.add("draw", [&](Changed<Position>) { log += 'd'; });
  const auto frame = [&] {
    game.run(0).value();
    drawing.run(0).value();
    return std::exchange(log, {});
  };
  frame();
  const Snapshot snapshot{world};
  ++world.get<Position>(first).x;
  EXPECT_EQ(frame(), "gd");
  snapshot.restore();
  EXPECT_EQ(frame(), "d");
}

TEST_F(Snapshots, AnInstanceFromBeforeAReloadComesBackAndCatchesUp) {
  world.keep_origins();
  Tracker tracker{world};
  const Bundle bundle = library.add("Thing", buffer_of(library, Speed{1})).value();
  const Entity thing = world.spawn(bundle.prefabs()[0]).value();
  const Snapshot snapshot{world};
  library.add("Thing", buffer_of(library, Speed{2}), {.replaces = bundle}).value();
  tracker.update().value();
  world.shrink_to_fit();
  snapshot.restore();
  EXPECT_EQ(world.get<Speed>(thing).x, 1);
  EXPECT_EQ(tracker.update()->instances, 1U);
  EXPECT_EQ(world.get<Speed>(thing).x, 2);
}

TEST_F(Snapshots, AQueryForChangesMayOutliveItsWorld) {
  std::vector<Query<Changed<Position>>> queries;
  {
    World brief{library};
    brief.create(Position{});
    queries.push_back(brief.query<Changed<Position>>());
    const Snapshot snapshot{brief};
    for (int more = 0; more < 5; ++more) queries.push_back(queries.front());
    queries.front().each([](Entity) {});
    EXPECT_EQ(queries.front().count(), 0U);
    snapshot.restore();
    EXPECT_EQ(queries.front().count(), 1U);
  }
}

}  // namespace
}  // namespace prefab::toy
