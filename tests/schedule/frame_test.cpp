#include <functional>
#include <stdexcept>

#include "schedule/fixture.hpp"

namespace prefab::toy {
namespace {

struct Frames : ScheduleTest {
  Frames() {
    world.events().subscribe<Hit>([this](const Hit& hit) { hits.push_back(hit.damage); });
  }
  std::vector<int> hits;
};

TEST_F(Frames, CommandsAreReplayedAfterAllSystemsAndBeforeTheEvents) {
  std::vector<std::size_t> counts;
  schedule.add("spawn", [](Recorder& commands, EventOutput<Ping> events) {
    events.raise(Ping{});
    commands.on(commands.reserve()).add(Position{});
  });
  schedule.add("count", [&](Join<const Position> all) { counts.push_back(all.count()); },
               {.after = {"spawn"}});
  world.events().subscribe<Ping>([&](const Ping&) { counts.push_back(world.size()); });
  run();
  EXPECT_THAT(counts, ElementsAre(0, 1));
}

TEST_F(Frames, EventsMergeAfterTheQueuedOnesBySystemAndThenChunk) {
  for (int x = 4; x <= 6; ++x) world.create(Position{x});
  schedule.add("late",
               [](EventOutput<Hit> events, Recorder& commands) {
                 events.raise(Hit{7});
                 events.raise_next_frame(Hit{1});
                 commands.raise(Hit{3});
               },
               {.after = {"split"}});
  schedule.add_split(
      "split",
      [](const Position& position, EventOutput<Hit> events) { events.raise(Hit{position.x}); }, 2);
  run();
  hits.clear();
  world.events().raise(Hit{2});
  run();
  EXPECT_THAT(hits, ElementsAre(1, 2, 3, 4, 5, 6, 7));
}

TEST_F(Frames, AFailedSystemSkipsAllThatWaitForItAndNoOther) {
  bool is_broken = true;
  world.create(Position{});
  schedule.add("broken", [&](Position&, Recorder& commands, EventOutput<Hit> events) {
    commands.reserve();
    events.raise(Hit{1});
    if (is_broken) throw std::runtime_error("boom");
  });
  schedule.add("reader", [&](const Position&) { log.emplace_back("reader"); });
  schedule.add("after reader", say("after reader"), {.after = {"reader"}});
  schedule.add("apart", [](EventOutput<Hit> events) { events.raise(Hit{2}); });

  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::failed,
                         "the system 'broken' failed: boom; 2 systems skipped"));
  EXPECT_THAT(schedule.report().skipped_systems, ElementsAre("reader", "after reader"));
  EXPECT_THAT(log, IsEmpty());
  EXPECT_THAT(hits, ElementsAre(2));
  EXPECT_EQ(world.size(), 1U);

  is_broken = false;
  run();
  EXPECT_THAT(log, ElementsAre("reader", "after reader"));
  EXPECT_THAT(hits, ElementsAre(2, 1, 2));
  EXPECT_EQ(world.size(), 2U);
  EXPECT_THAT(schedule.report().skipped_systems, IsEmpty());
}

TEST_F(Frames, AReturnedErrorEndsItsChunkAndTheFirstChunksErrorIsReported) {
  for (int x = 0; x < 6; ++x) world.create(Position{x}, Speed{});
  schedule.add_split(
      "check",
      [](const Position& position, Speed& visited) -> Result<> {
        visited.x = 1;
        if (position.x == 2 || position.x == 5)
          return Error{ErrorCode::limit, "at " + std::to_string(position.x)};
        return {};
      },
      2);
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::limit, "'check' failed: at 2"));
  std::vector<int> visited;
  world.query<const Speed>().each([&](const Speed& speed) { visited.push_back(speed.x); });
  EXPECT_THAT(visited, ElementsAre(1, 1, 1, 0, 1, 1));
}

TEST_F(Frames, TheReportHasEveryFailure) {
  schedule.add("odd", [] { throw 7; });
  schedule.add("recorder", [](Recorder& commands) { commands.on(commands.reserve()).add(Note{}); });
  schedule.add("raise", [](EventOutput<Ping> events) { events.raise(Ping{}); });
  world.events().subscribe<Ping>([&](const Ping&) { world.get<Position>({}); });
  EXPECT_TRUE(
      fails_with(schedule.run(0), ErrorCode::failed, "not a std::exception; 2 more failures"));
  const std::vector<FrameFailure>& failures = schedule.report().failures;
  ASSERT_EQ(failures.size(), 3U);
  EXPECT_EQ(failures[1].system, "recorder");
  EXPECT_THAT(failures[1].error.message, testing::HasSubstr("Note"));
  EXPECT_EQ(failures[2].system, "");
  EXPECT_EQ(failures[2].error.code, ErrorCode::dead_entity);
}

TEST_F(Frames, SkippedCommandsAndCyclesAreCountedAndAreNoFailure) {
  const Entity victim = world.create();
  const Entity loner = world.create();
  schedule.add("kill", [=](Recorder& commands) { commands.on(victim).destroy(); });
  schedule.add("heal", [=](Recorder& commands) {
    commands.on(victim).add(Position{});
    commands.on(loner).set_parent(loner);
  });
  run();
  EXPECT_EQ(schedule.report().skipped_commands, 1U);
  EXPECT_EQ(schedule.report().cycles, 1U);
}

TEST_F(Frames, ASubscriberMayAddASystem) {
  world.events().subscribe<Ping>([&](const Ping&) { schedule.add("new", say("new")); });
  world.events().raise(Ping{});
  run();
  run();
  EXPECT_THAT(log, ElementsAre("new"));
}

TEST_F(Frames, ChangingACapturedWorldFromASystemIsABug) {
  const Entity entity = world.create();
  const auto running = [&](const std::function<void()>& deed) {
    schedule.add("sly", deed).run(0).value();
  };
  EXPECT_DEATH(running([&] { world.destroy(entity); }),
               "structure changed while the system 'sly' ran; a system takes Recorder&");
  EXPECT_DEATH(running([&] { world.events().raise(Ping{}); }), "'sly' ran.*EventOutput");
  EXPECT_DEATH(running([&] { world.events().raise_next_frame(Ping{}); }), "EventOutput");
}

TEST_F(Frames, AnEventWhoseSourceASystemDestroyedIsCountedForThatFrame) {
  world.create(Position{});
  schedule.add("escape",
               [](Entity self, With<Position>, Recorder& commands, EventOutput<Hit> events) {
                 events.raise(Hit{1}, self);
                 events.raise(Hit{2});
                 commands.on(self).destroy();
               });
  run();
  EXPECT_THAT(hits, ElementsAre(2));
  EXPECT_EQ(schedule.report().skipped_events, 1U);
  run();
  EXPECT_EQ(schedule.report().skipped_events, 0U);
}

TEST_F(Frames, ARelativeSourceForAnEventOutputIsABug) {
  schedule.add("a", [](Recorder& commands, EventOutput<Ping> events) {
    events.raise(Ping{}, commands.reserve());
  });
  EXPECT_DEATH(run(), "relative entity");
}

}  // namespace
}  // namespace prefab::toy
