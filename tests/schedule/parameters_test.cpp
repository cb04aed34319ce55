#include <functional>
#include <memory>

#include "schedule/fixture.hpp"

namespace prefab::toy {
namespace {

using Parameters = ScheduleTest;

void advance(Position& position, const Speed& speed, DeltaTime time) noexcept {
  position.x += static_cast<int>(static_cast<float>(speed.x) * time.seconds);
}

TEST_F(Parameters, AFunctionIsCalledForEachEntityThatHasItsComponents) {
  const Entity moving = world.create(Position{1}, Speed{10});
  const Entity still = world.create(Position{1});
  schedule.add("advance", advance);
  run();
  EXPECT_EQ(world.get<Position>(moving).x, 6);
  EXPECT_EQ(world.get<Position>(still).x, 1);
}

class Odometer {
 public:
  explicit Odometer(int scale) : scale_(std::make_unique<int>(scale)) {}
  void operator()(Position& position) { position.x = total_ += *scale_; }
  int total() const { return total_; }

 private:
  std::unique_ptr<int> scale_;
  int total_ = 0;
};

TEST_F(Parameters, AnObjectKeepsItsPrivateStateAndMayBeBorrowed) {
  const Entity entity = world.create(Position{});
  Odometer mine(100);
  schedule.add("borrowed", std::ref(mine)).add("owned", Odometer(3));
  run();
  run();
  EXPECT_EQ(world.get<Position>(entity).x, 6);
  EXPECT_EQ(mine.total(), 200);
}

TEST_F(Parameters, FiltersOptionalsAndTheEntityComeInAnyOrder) {
  const Entity plain = world.create(Position{}, Speed{});
  const Entity burning = world.create(Position{}, Speed{}, Burning{7});
  const Entity frozen = world.create(Position{}, Speed{}, Frozen{});
  const Entity slow = world.create(Position{});
  schedule.add("mark", [&](With<Speed>, const Burning* fire, Without<Frozen>, Entity entity,
                           Position& position) {
    position.x = fire != nullptr ? fire->turns : -1;
    EXPECT_EQ(&world.get<Position>(entity), &position);
  });
  run();
  EXPECT_EQ(world.get<Position>(plain).x, -1);
  EXPECT_EQ(world.get<Position>(burning).x, 7);
  EXPECT_EQ(world.get<Position>(frozen).x, 0);
  EXPECT_EQ(world.get<Position>(slow).x, 0);
}

TEST_F(Parameters, TheEntityAloneMeansEveryEntityAndNothingMeansOnce) {
  world.create();
  world.create(Frozen{});
  schedule.add("once", say("once")).add("each", [&](Entity) { log.emplace_back("each"); });
  run();
  EXPECT_THAT(log, ElementsAre("once", "each", "each"));
}

TEST_F(Parameters, ASingletonIsLookedUpEachFrame) {
  schedule.add("greet", [](Singleton<std::string> text, Singleton<const Note> note) {
    text->append(note->number, '!');
  });
  world.emplace_singleton<Note>(2);
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::not_found,
                         "'greet' failed: the world has no singleton"));
  for (const std::string start : {"a", "b"}) {
    world.emplace_singleton<std::string>(start);
    run();
    EXPECT_EQ(world.singleton<std::string>(), start + "!!");
  }
}

TEST_F(Parameters, HandledInputIsKeptFromLaterSystemsAndAllOfItEndsWithTheFrame) {
  std::vector<int> seen;
  schedule
      .add("menu",
           [](Input<Note> keys) {
             keys.consume([](const Note& key) { return key.number % 2 == 0; });
           })
      .add("game",
           [&](Input<const Note> keys) {
             keys.each([&](const Note& key) { seen.push_back(key.number); });
           })
      .add("repeat",
           [](Input<Note> keys) {
             keys.each([&](const Note& key) { keys.push({key.number + 10}); });
           },
           {.phase = Phase::input});
  for (const int key : {1, 2, 3}) schedule.push_input(Note{key});
  run();
  run();
  EXPECT_THAT(seen, ElementsAre(1, 3, 11, 13));
}

TEST_F(Parameters, InputThatASubscriberPushesIsForTheNextFrame) {
  int seen = 0;
  world.events().subscribe<Note>([&](const Note& note) { schedule.push_input(note); });
  schedule.add("read", [&](Input<const Note> notes) {
    notes.each([&](const Note& note) { seen += note.number; });
  });
  world.events().raise(Note{4});
  run();
  EXPECT_EQ(seen, 0);
  run();
  EXPECT_EQ(seen, 4);
}

TEST_F(Parameters, AJoinGoesThroughOtherEntitiesAndFindsThemByHandle) {
  const Entity leader = world.create(Position{5});
  world.create(Position{100}, Frozen{});
  const Entity follower = world.create(Follow{leader}, Speed{});
  schedule.add("chase", [](Entity self, const Follow& follow, Speed& speed,
                           Join<Position, Without<Frozen>> others) {
    EXPECT_EQ(others.try_get<Position>(self), nullptr);
    EXPECT_EQ(others.count(), 1U);
    others.each([](Position& position) { ++position.x; });
    others.each_span([](std::span<Position> positions) { positions[0].x *= 2; });
    speed.x = others.get<Position>(follow.leader).x;
  });
  run();
  EXPECT_EQ(world.get<Speed>(follower).x, 12);
}

TEST_F(Parameters, TheHierarchyCanBeRead) {
  const Entity parent = world.create();
  const Entity child = world.create(Follow{});
  world.set_parent(child, parent).value();
  schedule.add("look up", [](Entity self, Follow& follow, Hierarchy tree) {
    follow.leader = tree.parent(self);
    EXPECT_TRUE(tree.is_alive(follow.leader));
    EXPECT_THAT(tree.children(follow.leader), ElementsAre(self));
  });
  run();
  EXPECT_EQ(world.get<Follow>(child).leader, parent);
}

TEST_F(Parameters, TheDeclarationListsEachParameter) {
  schedule.add_split("all",
                     [](Entity, Spot&, const Burning*, Without<Frozen>,
                        Join<const Speed, With<Follow>>, Singleton<const Note>, DeltaTime,
                        Input<const Ping>, Hierarchy, EventOutput<Hit>, Recorder&) {},
                     64, {.phase = Phase::input, .before = {"other"}});
  const Declaration declaration = schedule.declaration("all").value();
  const auto is = [](Resource resource, Use use, std::string_view type = "",
                     bool is_optional = false) {
    return testing::FieldsAre(resource, use, type, is_optional);
  };
  EXPECT_THAT(
      declaration.accesses,
      ElementsAre(is(Resource::entity, Use::read), is(Resource::component, Use::write, "Position"),
                  is(Resource::component, Use::read, "Burning", true),
                  is(Resource::component, Use::without, "Frozen"),
                  is(Resource::joined_component, Use::read, "Speed"),
                  is(Resource::joined_component, Use::with, "Follow"),
                  is(Resource::singleton, Use::read, detail::type_name<Note>()),
                  is(Resource::delta_time, Use::read),
                  is(Resource::input, Use::read, detail::type_name<Ping>()),
                  is(Resource::hierarchy, Use::read),
                  is(Resource::event, Use::write, detail::type_name<Hit>()),
                  is(Resource::recorder, Use::write)));
  EXPECT_TRUE(declaration.is_per_entity);
  EXPECT_EQ(declaration.chunk_rows, 64U);
  EXPECT_EQ(declaration.phase, Phase::input);
  EXPECT_THAT(declaration.before, ElementsAre("other"));
  EXPECT_TRUE(fails_with(schedule.declaration("none"), ErrorCode::not_found, "'none'"));
}

TEST_F(Parameters, WhatTheCompilerCannotSeeIsRefusedByBuild) {
  const auto mistake = [&](const auto& add) {
    Schedule fresh{world, {.threads = 1}};
    add(fresh);
    EXPECT_FALSE(fresh.run(0));
    return fresh.build();
  };
  EXPECT_TRUE(fails_with(
      mistake([](Schedule& to) { to.add("a", reads_position).add("a", reads_position); }),
      ErrorCode::already_exists, "the system 'a' cannot be added: the name is taken"));
  EXPECT_TRUE(fails_with(mistake([](Schedule& to) { to.add("", reads_position); }),
                         ErrorCode::invalid_argument, "needs a name"));
  EXPECT_TRUE(fails_with(mistake([](Schedule& to) { to.add("a", [](const Hit&) {}); }),
                         ErrorCode::invalid_argument, "Hit is not a component"));
  EXPECT_TRUE(fails_with(mistake([](Schedule& to) { to.add_split("a", reads_position, 0); }),
                         ErrorCode::invalid_argument, "at least one row"));
  EXPECT_TRUE(fails_with(mistake([](Schedule& to) { to.add("a", [](Spot&, const Position&) {}); }),
                         ErrorCode::invalid_argument, "twice"));
  EXPECT_TRUE(fails_with(
      mistake([](Schedule& to) { to.add_split("a", [](Spot&, Join<const Position>) {}, 8); }),
      ErrorCode::invalid_argument, "cannot join"));
}

}  // namespace
}  // namespace prefab::toy
