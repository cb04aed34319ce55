#include <map>
#include <memory>
#include <random>

#include "event/fixture.hpp"

namespace prefab::toy {
namespace {

using Subscribing = EventTest;

TEST_F(Subscribing, SubscribersHearInTheOrderTheySubscribed) {
  const Entity boss = world.create();
  events.subscribe<Ping>(say("a"));
  events.subscribe(Filter<Ping>{}.from(boss), say("b"));
  events.subscribe<Ping>(say("c"));
  events.subscribe(Filter<Ping>{}.from(boss), say("d"));
  events.raise(Ping{}, boss);
  EXPECT_THAT(run(), ElementsAre("a", "b", "c", "d"));
}

TEST_F(Subscribing, ASourceFilterTakesThatHandleAlone) {
  const Entity boss = world.create();
  events.subscribe(Filter<Ping>{}.from(boss), say("boss"));
  events.subscribe(Filter<Ping>{}.from({}), say("nobody"));
  world.destroy(boss);
  events.raise(Ping{}, world.create());
  events.raise(Ping{});
  EXPECT_THAT(run(), ElementsAre("nobody"));
}

TEST_F(Subscribing, ASubscriberMayTakeTheSourceAsARuleDoes) {
  const Entity boss = world.create();
  std::vector<Entity> sources;
  const auto note = [&](const Ping&, Entity source) { sources.push_back(source); };
  events.subscribe<Ping>(note);
  events.subscribe(Filter<Ping>{}.from(boss), note);
  events.raise(Ping{}, boss);
  run();
  EXPECT_THAT(sources, ElementsAre(boss, boss));
}

TEST_F(Subscribing, AnExampleMatchesOnTheChosenFieldsAlone) {
  const Entity boss = world.create();
  const Hit example{.damage = 5, .kind = 2};
  events.subscribe(Filter<Hit>{}.like(example, &Hit::kind), say("kind"));
  events.subscribe(Filter<Hit>{}.like(example, &Hit::kind, &Hit::damage), say("both"));
  events.subscribe(Filter<Hit>{}.like(example, &Hit::kind).like(example, &Hit::damage).from(boss),
                   say("boss"));
  events.raise(Hit{9, 2}, boss);
  events.raise(Hit{5, 1}, boss);
  EXPECT_THAT(run(), ElementsAre("kind"));
  events.raise(example);
  events.raise(example, boss);
  EXPECT_THAT(run(), ElementsAre("kind", "both", "kind", "both", "boss"));
}

TEST_F(Subscribing, AHandledEventReachesNoLaterSubscriber) {
  const Entity boss = world.create();
  events.subscribe<Note>(say("first"));
  events.subscribe<Note>(
      [](const Note& note, Delivery& delivery) { delivery.handled = note.number == 1; });
  log_notes();
  for (const bool by_source : {false, true}) {
    if (by_source) events.subscribe(Filter<Note>{}.from(boss), say("boss"));
    events.raise(Note{1}, boss);
    events.raise(Note{2});
    EXPECT_THAT(run(), ElementsAre("first", "first", "2"));
  }
}

TEST_F(Subscribing, OneAddedDuringDispatchFirstHearsTheNextEvent) {
  const Entity boss = world.create();
  int heard = 0;
  events.subscribe(Filter<Note>{}.like(Note{1}, &Note::number), [&](const Note&) {
    for (int count = 0; count < 50; ++count) {
      events.subscribe<Note>([&](const Note& note) { heard += note.number; });
      events.subscribe(Filter<Note>{}.from(boss), [&](const Note& note) { heard += note.number; });
    }
  });
  events.raise(Note{1}, boss);
  events.raise(Note{1000}, boss);
  run();
  EXPECT_EQ(heard, 100'000);
  events.raise(Note{1}, boss);
  run();
  EXPECT_EQ(heard, 100'100);
}

TEST_F(Subscribing, OneRemovedDuringDispatchHearsNothingMore) {
  Subscription self{};
  Subscription later{};
  self = events.subscribe<Ping>([&, word = std::string(100, 'x')](const Ping&) {
    EXPECT_TRUE(events.unsubscribe(self));
    EXPECT_TRUE(events.unsubscribe(later));
    EXPECT_FALSE(events.unsubscribe(later));
    log.push_back(word.substr(99));
  });
  later = events.subscribe<Ping>(say("later"));
  events.subscribe<Ping>(say("last"));
  events.raise(Ping{});
  events.raise(Ping{});
  EXPECT_THAT(run(), ElementsAre("x", "last", "last"));
  EXPECT_FALSE(events.unsubscribe(self));
}

/// Ends a subscription when the last copy of it goes.
std::shared_ptr<void> scoped(Events& events, Subscription subscription) {
  return {nullptr, [&events, subscription](void*) { events.unsubscribe(subscription); }};
}

TEST_F(Subscribing, WhatASubscriberCapturedMayUnsubscribeAsItEnds) {
  const Subscription outer = events.subscribe<Ping>(
      [inner = scoped(events, events.subscribe<Ping>(say("inner")))](const Ping&) {});
  events.unsubscribe(outer);
  events.raise(Ping{});
  EXPECT_THAT(run(), IsEmpty());
}

TEST_F(Subscribing, ThatHoldsWhenTheWorldEndsToo) {
  auto token = std::make_shared<int>();
  {
    World brief{library};
    for (int count = 0; count < 20; ++count) {
      const Subscription inner = brief.events().subscribe<Ping>([token](const Ping&) {});
      brief.events().subscribe<Ping>([ends = scoped(brief.events(), inner)](const Ping&) {});
    }
    const Subscription ruled = brief.events().subscribe<Ping>([token](const Ping&) {});
    brief.events().define<Ping>(
        {.change = [ends = scoped(brief.events(), ruled)](Ping&, Entity) {}});
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Subscribing, ALoneSubscriberIsJoinedRuledAndEndedLikeAnyOther) {
  const auto ping = [this] {
    events.raise(Ping{});
    return run();
  };
  const Subscription first = events.subscribe<Ping>(say("first"));
  EXPECT_THAT(ping(), ElementsAre("first"));
  events.subscribe<Ping>(say("second"));
  EXPECT_THAT(ping(), ElementsAre("first", "second"));
  events.unsubscribe(first);
  EXPECT_THAT(ping(), ElementsAre("second"));
  events.define<Ping>({.precondition = [](const Ping&, Entity) { return false; }});
  EXPECT_THAT(ping(), IsEmpty());
  events.define<Ping>({});
  EXPECT_THAT(ping(), ElementsAre("second"));
}

struct Blow {
  int amount = 0;
  int sort = 0;
};

TEST_F(Subscribing, TypesBoundToOneEventHearEachOther) {
  Schema both = schema();
  both.bind<Blow>("Hit", &Blow::amount, &Blow::sort);
  const Library bound{both};
  World other{bound};
  int total = 0;
  other.events().subscribe<Hit>([&](const Hit& hit) { total += hit.damage; });
  other.events().subscribe<Blow>([&](const Blow& blow) { total += blow.amount; });
  other.events().raise(Hit{1});
  other.events().raise(Blow{10});
  other.run_events().value();
  EXPECT_EQ(total, 22);
}

TEST_F(EventTest, UnsubscribingInAnyOrderKeepsTheOthersInTheirs) {
  const Entity source = world.create();
  std::map<int, Subscription> live;
  std::vector<int> heard;
  std::mt19937 engine(7);
  for (int number = 0; number < 300; ++number) {
    const auto hear = [&heard, number](const Ping&) { heard.push_back(number); };
    live[number] = engine() % 3 == 0 ? events.subscribe(Filter<Ping>{}.from(source), hear)
                                     : events.subscribe<Ping>(hear);
    while (!live.empty() && engine() % 9 < (number < 150 ? 3U : 5U)) {
      const auto ending = std::next(live.begin(), static_cast<int>(engine() % live.size()));
      EXPECT_TRUE(events.unsubscribe(ending->second));
      live.erase(ending);
    }
    heard.clear();
    events.raise(Ping{}, source);
    run();
    std::vector<int> expected;
    expected.reserve(live.size());
    for (const auto& [each, subscription] : live) expected.push_back(each);
    ASSERT_EQ(heard, expected);
  }
}

}  // namespace
}  // namespace prefab::toy
