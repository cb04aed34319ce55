// A recorder keeps repeated adds and removes as a loop, but only those that name a C++ type. So the
// same commands through `Type` show what a loop must equal.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>
#include <support/fails_with.hpp>
#include <support/property.hpp>
#include <support/toy_types.hpp>

namespace prefab::toy {
namespace {

using test::pick;

struct LoopSubject {
  LoopSubject(bool is_typed, bool listens) : typed(is_typed) {
    for (int index = 0; index < 200; ++index) {
      real.push_back(index % 70 < 50 ? world.create(Position{-index}) : world.create(Speed{index}));
    }
    world.destroy(real[120]);
    if (!listens) return;
    world.events().subscribe<Removed<Position>>([this](const auto& event, Delivery& delivery) {
      heard += std::to_string(delivery.source.index) + "-" + std::to_string(event.last.x) + " ";
    });
    world.events().subscribe<Added<Speed>>([this](const auto&, Delivery& delivery) {
      heard += std::to_string(delivery.source.index) + "+ ";
    });
  }

  template <class T>
  void change(Entity entity, bool is_add, T value) {
    EntityRecorder on = commands.on(entity);
    const Type& type = *library.registry().find<T>();
    if (typed) {
      is_add ? on.add(value) : on.remove<T>();
    } else {
      is_add ? on.add(type, detail::bytes_of(value)) : on.remove(type);
    }
  }

  static constexpr int kinds = 12;
  void record(Entity entity, int kind, int number) {
    const bool is_add = kind % 2 == 0;
    switch (kind / 2) {
      case 0: return change(entity, is_add, Position{number});
      case 1: return change(entity, is_add, Spot{number + 1});
      case 2: return change(entity, is_add, Speed{number});
      case 3: return change(entity, is_add, Frozen{});
      case 4: return change(entity, is_add, Burning{number});
      default:
        if (is_add) return change(entity, true, Follow{entity});
        commands.on(entity).set(&Position::x, number);
    }
  }

  bool typed;
  Library library{schema()};
  World world{library};
  Recorder commands{library.registry()};
  std::vector<Entity> real;
  std::vector<Entity> relative;
  std::string heard;
};

/// Some steps for each of many entities. Now and then a row stops short, or has one step more.
struct RandomLoop {
  std::vector<int> steps{pick(10)};
  int rows = pick(300);
  int source = pick(4);
  int first = pick(200);
  int odd_one = 20 + pick(300);
  int odd_step = pick(LoopSubject::kinds + 1);

  RandomLoop() {
    for (int more = pick(3); more > 0; --more) steps.push_back(pick(10));
  }

  Entity entity_of(LoopSubject& subject, int row) const {
    if (source == 0) return subject.real[(first + row) % subject.real.size()];
    if (source == 1) return subject.real[(first + row * 7) % subject.real.size()];
    if (source == 2 && subject.relative.size() > 1) {
      return subject.relative[row % subject.relative.size()];
    }
    return subject.relative.emplace_back(subject.commands.reserve());
  }

  void record(LoopSubject& subject) const {
    for (int row = 1; row <= rows; ++row) {
      const Entity entity = entity_of(subject, row);
      const bool is_odd = row % odd_one == 0;
      for (const int step : steps) {
        subject.record(entity, step, row);
        if (is_odd && odd_step == LoopSubject::kinds) break;
      }
      if (is_odd && odd_step < LoopSubject::kinds) subject.record(entity, odd_step, -row);
    }
  }
};

TEST(Loops, EqualTheirCommandsWhetherAppliedOrSealed) {
  int with_loops = 0;
  EXPECT_TRUE(test::holds_for(150, [&] {
    const bool listens = pick(4) == 0;
    const bool seals = pick(2) == 0;
    const std::vector<RandomLoop> loops(1 + pick(4));
    const auto run = [&](LoopSubject& subject) {
      for (const RandomLoop& loop : loops) loop.record(subject);
      with_loops += recording_of(subject.commands).data().loops.all().empty() ? 0 : 1;
      const ReplayReport report =
          seals ? subject.world.replay(std::move(subject.commands).seal().value()).value()
                : subject.world.apply(subject.commands).value();
      subject.world.run_events().value();
      return std::tuple(world_hash(subject.world), report.skipped, subject.heard);
    };
    LoopSubject looped(true, listens);
    LoopSubject plain(false, listens);
    MUST_HOLD(run(looped) == run(plain));
  }));
  EXPECT_GT(with_loops, 100);
}

struct Huge {
  std::array<int, 16384> numbers{};
};
struct alignas(64) Aligned {
  Entity other;
  int number = 0;
};
struct Letter {
  char value = 0;
};

TEST(Loops, HoldValuesOfAnySizeAndAlignment) {
  Schema types;
  types.opaque<Huge>();
  types.opaque<Aligned>();
  types.opaque<Letter>();
  const Library library(types);
  Recorder commands(library.registry());
  Huge huge;
  for (int index = 0; index < 40; ++index) {
    const Entity entity = commands.reserve();
    huge.numbers.back() = index;
    commands.on(entity)
        .add(Letter{'a'})
        .add(huge)
        .add(Aligned{index == 39 ? entity : Entity{}, index});
    if (index == 39) commands.on(entity).patch_entity(0);
  }
  const Buffer buffer = std::move(commands).seal().value();
  ASSERT_FALSE(data_of(buffer).loops.all().empty());

  World world(library);
  std::vector<Entity> all(40);
  for (const Buffer& form : {buffer, buffer.flatten().value()}) {
    world.replay(form, {.entities = all}).value();
    for (int index = 0; index < 40; ++index) {
      ASSERT_EQ(world.get<Huge>(all[index]).numbers.back(), index);
      ASSERT_EQ(world.get<Aligned>(all[index]).number, index);
    }
    EXPECT_EQ(world.get<Aligned>(all.back()).other, all.back());
  }
}

struct RecordedLoop : testing::Test {
  RecordedLoop() {
    for (int index = 0; index < 100; ++index) {
      last = commands.reserve();
      commands.on(last).add(Position{index}).add(Speed{-index});
    }
  }

  Library library{schema()};
  World world{library};
  Recorder commands{library.registry()};
  Entity last;
};

TEST_F(RecordedLoop, TakesAPatchOnItsLastValueAndCanBeBaked) {
  const Parameter<int> speed = commands.parameter<int>("speed");
  commands.on(last).patch(&Speed::x, speed);
  const NamedBuffer row{"Row", std::move(commands).seal().value()};
  library.load(bake({&row, 1}, {.flatten = false}).value()).value();

  std::vector<Entity> all(100);
  world.spawn(library.find("Row").value(), {.args = {speed(7)}, .entities = all}).value();
  for (int index = 0; index < 100; ++index) {
    ASSERT_EQ(world.get<Position>(all[index]).x, index);
    ASSERT_EQ(world.get<Speed>(all[index]).x, index == 99 ? 7 : -index);
  }
}

TEST_F(RecordedLoop, AnErrorAfterItNamesTheRightCommand) {
  commands.on(last).destroy();
  const Buffer buffer = std::move(commands).seal().value();
  const std::string index = std::to_string(std::distance(buffer.begin(), buffer.end()) - 1);
  EXPECT_TRUE(test::fails_with(buffer.flatten(), ErrorCode::invalid_command,
                               "command " + index + " (destroy)"));
}

TEST_F(RecordedLoop, RefusesAHandleThatWasNotReserved) {
  commands.on(detail::relative_entity(100)).add(Position{}).add(Speed{});
  EXPECT_TRUE(test::fails_with(world.apply(commands), ErrorCode::invalid_command, "@100"));
}

TEST_F(RecordedLoop, ARealEntityInItMakesTheBufferNotRelative) {
  commands.on(world.create()).add(Position{}).add(Speed{});
  commands.on(commands.reserve()).add(Position{}).add(Speed{});
  EXPECT_FALSE(std::move(commands).seal()->is_relative());
}

TEST_F(RecordedLoop, ACallMayNotFillAnEntityThatItChanged) {
  commands.call(buffer_of(library, Frozen{}), {.entities = EntityRange{60, 1}});
  EXPECT_TRUE(test::fails_with(std::move(commands).seal(), ErrorCode::invalid_command,
                               "(call 1 entities from @60 under null) fills the entity @60"));
}

TEST_F(RecordedLoop, ACallMayFillAnEntityThatALaterLoopChanges) {
  const EntityRange later = commands.reserve(100);
  for (std::uint32_t index = 0; index < later.count; ++index) {
    commands.call(buffer_of(library, Frozen{}), {.entities = EntityRange{later.first + index, 1}});
  }
  for (std::uint32_t index = 0; index < later.count; ++index)
    commands.on(later[index]).add(Speed{});
  world.apply(commands).value();
  EXPECT_EQ((world.query<Speed, With<Frozen>>().count()), 100);
}

TEST_F(RecordedLoop, GoesOnInARecorderThatItWasMovedTo) {
  Recorder moved = std::move(commands);
  moved.on(moved.reserve()).add(Position{}).add(Speed{});
  world.apply(moved).value();
  EXPECT_EQ((world.query<Position, Speed>().count()), 101);
}

TEST_F(RecordedLoop, ARecorderThatWasMovedFromStartsAfresh) {
  const auto expect_fresh = [&] {
    EXPECT_TRUE(commands.empty());
    commands.on(commands.reserve()).add(Speed{5});
    const Buffer buffer = std::move(commands).seal().value();
    EXPECT_EQ(buffer.to_string(), buffer_of(library, Speed{5}).to_string());
  };
  const auto take = [&]() -> Recorder&& { return std::move(commands); };
  Recorder other = take();
  expect_fresh();
  commands.on(commands.reserve()).add(Frozen{});
  other = take();
  expect_fresh();
  EXPECT_EQ(std::move(other).seal()->to_string(), buffer_of(library, Frozen{}).to_string());
}

}  // namespace
}  // namespace prefab::toy
