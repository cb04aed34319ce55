// One test for each rule under "Order" in docs/events.md.
#include <array>
#include <stdexcept>

#include "event/fixture.hpp"

namespace prefab::toy {
namespace {

using EventOrder = EventTest;

TEST_F(EventOrder, NothingRunsUntilTheFrameDoes) {
  log_notes();
  events.raise(Note{1});
  EXPECT_THAT(log, IsEmpty());
  EXPECT_THAT(run(), ElementsAre("1"));
  EXPECT_THAT(run(), IsEmpty());
}

TEST_F(EventOrder, AllTypesShareOneQueue) {
  log_notes();
  events.subscribe<Ping>(say("ping"));
  events.raise(Note{1});
  events.raise(Ping{});
  events.raise(Hit{});
  events.raise(Note{2});
  EXPECT_THAT(run(), ElementsAre("1", "ping", "2"));
}

TEST_F(EventOrder, PreconditionThenChangeThenSubscribers) {
  events.subscribe<Ping>(say("heard"));
  events.define<Ping>(
      {.precondition = [&](const Ping&, Entity) { return !log.emplace_back("check").empty(); },
       .change = [&](Ping&, Entity) { log.emplace_back("change"); }});
  events.raise(Ping{});
  events.raise(Ping{});
  EXPECT_THAT(run(), ElementsAre("check", "change", "heard", "check", "change", "heard"));
}

TEST_F(EventOrder, APreconditionSeesWhatEarlierEventsChanged) {
  int coins = 10;
  log_notes();
  events.define<Note>(
      {.precondition = [&](const Note& price, Entity) { return price.number <= coins; },
       .change = [&](Note& price, Entity) { coins -= price.number; }});
  for (const int price : {7, 5, 3}) events.raise(Note{price});
  EXPECT_THAT(run(), ElementsAre("7", "3"));
  EXPECT_EQ(coins, 0);
}

TEST_F(EventOrder, ByDefaultTheSourceMustStillBeAlive) {
  const Entity victim = world.create();
  log_notes();
  events.subscribe<Ping>([&](const Ping&) {
    world.destroy(victim);
    world.create();
  });
  events.raise(Note{1}, victim);
  events.raise(Ping{});
  events.raise(Note{2}, victim);
  events.raise(Note{3});
  EXPECT_THAT(run(), ElementsAre("1", "3"));
  EXPECT_EQ(events.skipped(), 1U);
}

TEST_F(EventOrder, APreconditionTakesThePlaceOfThatCheck) {
  const Entity dead = world.create();
  world.destroy(dead);
  log_notes();
  events.define<Note>({.precondition = [](const Note&, Entity) { return true; }});
  events.raise(Note{1}, dead);
  EXPECT_THAT(run(), ElementsAre("1"));
  events.define<Note>({});
  events.raise(Note{2}, dead);
  EXPECT_THAT(run(), IsEmpty());
}

TEST_F(EventOrder, SubscribersSeeWhatTheChangeWrote) {
  log_notes();
  events.define<Note>({.change = [](Note& note, Entity) { note.number *= 2; }});
  events.raise(Note{21});
  EXPECT_THAT(run(), ElementsAre("42"));
}

TEST_F(EventOrder, WhatAnEventRaisesGoesToTheEndOfTheFrame) {
  log_notes();
  events.subscribe<Note>([&](const Note& note) {
    if (note.number < 100) events.raise(Note{note.number * 10});
  });
  events.raise(Note{1});
  events.raise(Note{2});
  EXPECT_THAT(run(), ElementsAre("1", "2", "10", "20", "100", "200"));
}

TEST_F(EventOrder, NextFrameEventsRunAheadOfThatFramesOwn) {
  log_notes();
  events.subscribe<Ping>([&](const Ping&) { events.raise_next_frame(Note{2}); });
  events.raise_next_frame(Note{1});
  events.raise(Ping{});
  EXPECT_THAT(run(), IsEmpty());
  events.raise(Note{3});
  EXPECT_THAT(run(), ElementsAre("1", "2", "3"));
}

TEST_F(EventOrder, AnEventThatRequeuesItselfRunsOnceAFrame) {
  log_notes();
  events.define<Note>({.change = [&](Note& left, Entity source) {
    events.raise_next_frame(Note{left.number - 1}, source);
  }});
  const Entity fuse = world.create();
  events.raise(Note{3}, fuse);
  EXPECT_THAT(run(), ElementsAre("3"));
  EXPECT_THAT(run(), ElementsAre("2"));
  world.destroy(fuse);
  EXPECT_THAT(run(), IsEmpty());
}

TEST_F(EventOrder, ABuffersEventsJoinTheQueueWhenItIsReplayed) {
  log_notes();
  events.subscribe<Hit>([&](const Hit&, Delivery& delivery) {
    log.push_back("at " + std::to_string(world.get<Position>(delivery.source).x));
  });
  Recorder commands(library.registry());
  commands.on(commands.reserve()).raise(Hit{}).add(Position{5});
  events.raise(Note{1});
  world.apply(commands).value();
  events.raise(Note{2});
  EXPECT_THAT(run(), ElementsAre("1", "at 5", "2"));
}

TEST_F(EventOrder, ACascadeStopsAtTheLimitAndNamesItsType) {
  int heard = 0;
  log_notes();
  events.set_cascade_limit(50);
  events.subscribe<Hit>([&](const Hit& hit) {
    ++heard;
    events.raise(hit);
  });
  events.raise(Hit{});
  events.raise_next_frame(Note{1});
  EXPECT_TRUE(fails_with(world.run_events(), ErrorCode::limit, "the last of them Hit"));
  EXPECT_EQ(heard, 51);
  EXPECT_THAT(run(), ElementsAre("1"));
  EXPECT_EQ(heard, 51);
}

TEST_F(EventOrder, WhatWasQueuedBeforeTheRunIsNoCascade) {
  log_notes();
  events.set_cascade_limit(2);
  events.subscribe<Note>([&](const Note& note) {
    if (note.number < 2) events.raise(Note{9});
  });
  for (int number = 0; number < 5; ++number) events.raise(Note{number});
  EXPECT_EQ(run().size(), 7U);
}

TEST_F(EventOrder, AfterAThrowTheLaterEventsWaitInOrder) {
  log_notes();
  events.subscribe<Ping>([&](const Ping&) {
    events.raise(Note{2});
    events.raise_next_frame(Note{4});
    throw std::runtime_error("boom");
  });
  events.raise(Ping{});
  events.raise(Note{1});
  EXPECT_THROW(run(), std::runtime_error);
  events.raise(Note{3});
  EXPECT_THAT(run(), ElementsAre("1", "2", "3"));
  EXPECT_THAT(run(), ElementsAre("4"));
}

struct alignas(32) WideEvent {
  std::array<char, 65'536> letters{};
};

TEST_F(EventOrder, APayloadStaysPutAndAlignedWhileItsSubscriberRaisesMore) {
  log_notes();
  events.subscribe<Hit>([&](const Hit& hit) {
    WideEvent wide;
    wide.letters.back() = 'z';
    events.raise(wide);
    events.raise(Note{hit.damage});
  });
  events.subscribe<WideEvent>([&](const WideEvent& wide) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&wide) % 32, 0U);
    log.emplace_back(1, wide.letters.back());
  });
  events.raise(Hit{7});
  EXPECT_THAT(run(), ElementsAre("z", "7"));
}

TEST_F(EventOrder, RunningEventsFromASubscriberIsABug) {
  events.subscribe<Ping>([&](const Ping&) { run(); });
  events.raise(Ping{});
  EXPECT_DEATH(run(), "while events were running");
}

}  // namespace
}  // namespace prefab::toy
