#include <memory>

#include "schedule/fixture.hpp"

namespace prefab::toy {
namespace {

using Changing = ScheduleTest;

TEST_F(Changing, ARemovedSystemIsDestroyedAndMayStillBeNamedByOthers) {
  const auto captured = std::make_shared<int>();
  schedule.add("late", say("late"), {.after = {"gone"}}).add("gone", [captured] {});
  run();
  schedule.remove("gone").value();
  EXPECT_EQ(captured.use_count(), 1);
  run();
  schedule.add("gone", say("back"));
  run();
  EXPECT_THAT(log, ElementsAre("late", "late", "back", "late"));
  EXPECT_TRUE(fails_with(schedule.remove("never"), ErrorCode::not_found, "no system 'never'"));
}

TEST_F(Changing, RemovingASystemMendsTheCycleThatItClosed) {
  schedule.add("a", say("a")).add("b", say("b"), {.before = {"a"}, .after = {"a"}});
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::cycle, "a"));
  schedule.remove("b").value();
  run();
  EXPECT_THAT(log, ElementsAre("a"));
}

TEST_F(Changing, AReplacementKeepsThePlaceTheOptionsAndTheSwitch) {
  schedule.add("a", say("a")).add("b", say("b"), {.before = {"a"}}).add("c", say("c"));
  schedule.set_enabled("c", false).value();
  schedule.replace("b", say("new b")).value();
  schedule.replace("c", say("new c")).value();
  run();
  EXPECT_THAT(log, ElementsAre("new b", "a"));
}

TEST_F(Changing, AReplacementIsOrderedByItsOwnAccesses) {
  schedule.add("write", [] {}).add("read", reads_position);
  run();
  schedule.replace("write", writes_position).value();
  EXPECT_THAT(schedule.to_graphviz().value(), testing::HasSubstr(R"("write" -> "read")"));
}

TEST_F(Changing, ARefusedReplacementLeavesTheOldSystem) {
  const Entity entity = world.create(Position{});
  schedule.add_split("move", [](Position& position) { ++position.x; }, 8);
  EXPECT_TRUE(fails_with(schedule.replace("move", [](const Hit&) {}), ErrorCode::invalid_argument,
                         "the system 'move' cannot be replaced: Hit is not a component"));
  EXPECT_TRUE(fails_with(schedule.replace("move", [](Position&) mutable {}),
                         ErrorCode::invalid_argument, "must be const"));
  EXPECT_TRUE(fails_with(schedule.replace("move", [](Position&, Singleton<Note>) {}),
                         ErrorCode::invalid_argument, "cannot write a singleton"));
  EXPECT_TRUE(fails_with(schedule.replace("move", [] {}), ErrorCode::invalid_argument, "split"));
  run();
  EXPECT_EQ(world.get<Position>(entity).x, 1);
}

TEST_F(Changing, ASystemThatIsSwitchedOffNeedsNothingAndHoldsNobodyUp) {
  schedule.add("needy", [](Singleton<Note>) {}).add("next", say("next"), {.after = {"needy"}});
  schedule.set_enabled("needy", false).value();
  run();
  EXPECT_THAT(log, ElementsAre("next"));
  schedule.set_enabled("needy", true).value();
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::not_found, "no singleton"));
}

TEST_F(Changing, ASubscriberMayRemoveTheSystemThatRaisedItsEvent) {
  schedule.add("once", [](EventOutput<Ping> events) { events.raise(Ping{}); });
  world.events().subscribe<Ping>([&](const Ping&) { schedule.remove("once").value(); });
  run();
  run();
  EXPECT_THAT(schedule.order().value(), IsEmpty());
}

TEST_F(Changing, ARefusedAddIsReportedAndSpoilsNothing) {
  schedule.add("a", say("a")).add("a", say("twin")).add("b", [](const Hit&) {});
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::already_exists,
                         "the name is taken; the system 'b' cannot be added"));
  run();
  schedule.add("", say("nameless"));
  EXPECT_TRUE(fails_with(schedule.build(), ErrorCode::invalid_argument, "needs a name"));
  run();
  EXPECT_TRUE(schedule.build());
  EXPECT_THAT(log, ElementsAre("a", "a"));
}

struct Paused : ScheduleTest {
  Paused() {
    world.events().subscribe<Note>(
        [this](const Note& note) { log.push_back(std::to_string(note.number)); });
  }
  Schedule menu{world, {.threads = 1, .ends_frame = false}};
};

TEST_F(Paused, ASecondScheduleDeliversOnlyWhatItsOwnSystemsCause) {
  world.events().raise_next_frame(Note{1});
  run();
  world.events().raise(Note{2});
  world.events().raise_next_frame(Note{4});
  world.events().subscribe<Ping>([&](const Ping&) { world.events().raise(Note{0}); });
  menu.add("click", [](EventOutput<Ping> events) { events.raise(Ping{}); });
  menu.run(0).value();
  menu.run(0).value();
  EXPECT_THAT(std::exchange(log, {}), ElementsAre("0", "0"));
  run();
  EXPECT_THAT(std::exchange(log, {}), ElementsAre("1", "2"));
  run();
  EXPECT_THAT(log, ElementsAre("4"));
}

TEST_F(Paused, WhatAThrowLeavesOverWaitsBehindTheGamesEvents) {
  world.events().raise(Note{1});
  world.events().subscribe<Ping>([](const Ping&) { throw std::runtime_error("boom"); });
  menu.add("click", [](EventOutput<Ping, Note> events) {
    events.raise(Ping{});
    events.raise(Note{2});
  });
  EXPECT_TRUE(fails_with(menu.run(0), ErrorCode::failed, "boom"));
  run();
  EXPECT_THAT(log, ElementsAre("1", "2"));
}

struct Refusing : ScheduleTest {
  Refusing() {
    Recorder commands{library.registry()};
    speed = commands.parameter<int>("speed", 1, {.min = 0});
    commands.on(commands.reserve()).add(Speed{}).patch(&Speed::x, speed);
    shot = library.add("Shot", std::move(commands).seal().value())->prefabs()[0];
  }
  /// A gun at 0 has no ammunition, and one below that passes an argument out of range.
  void add_guns(const SystemOptions& options) {
    for (const int place : {1, 0, -1, 2}) guns.push_back(world.create(Position{place}));
    const auto fire = [this](Entity gun, const Position& position, Recorder& commands) {
      const Prefab ammunition = position.x == 0 ? Prefab{} : shot;
      commands.on(commands.call(ammunition, {.args = {speed(position.x)}})[0]).add(Follow{gun});
      commands.on(gun).add(Frozen{});
    };
    schedule.add("fire", fire, options);
  }

  Parameter<int> speed;
  Prefab shot;
  std::vector<Entity> guns;
};

TEST_F(Refusing, ByDefaultARefusedCallDropsAllOfItsSystemsCommands) {
  add_guns({});
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::not_found, "null"));
  EXPECT_EQ(world.size(), 4U);
}

TEST_F(Refusing, OnRequestItIsSkippedAndReportedWithItsEntity) {
  int created = 0;
  add_guns({.skip_refused_calls = true});
  world.events().subscribe<Created>([&](const Created&) { ++created; });
  run();
  EXPECT_EQ(created, 2);
  EXPECT_EQ(world.size(), 6U);
  EXPECT_EQ((world.query<Speed, Follow>().count()), 2U);
  EXPECT_EQ(world.query<Frozen>().count(), 4U);
  EXPECT_EQ(schedule.report().skipped_commands, 2U);
  const auto refusal = [](Entity gun, const char* words) {
    return testing::FieldsAre("fire", gun,
                              testing::Field(&Error::message, testing::HasSubstr(words)));
  };
  EXPECT_THAT(schedule.report().refused_calls,
              ElementsAre(refusal(guns[1], "null"), refusal(guns[2], "'Shot'")));
  run();
  EXPECT_EQ(schedule.report().refused_calls.size(), 2U);
}

}  // namespace
}  // namespace prefab::toy
