#include <gmock/gmock.h>

#include <sstream>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/schedule/schedule.hpp>

#include "game_components.hpp"

namespace manual::systems {

struct Key {
  int code = 0;
};
constexpr int escape = 27;

void menu(prefab::Input<Key> keys) {
  keys.consume([](const Key& key) { return key.code == escape; });
}

struct Dropped {};
struct Sunk {};

void die(prefab::Entity ship, const game::Health& health, const game::Loot& loot,
         prefab::Recorder& commands, prefab::EventOutput<Dropped, Sunk> events) {
  if (health.current > 0) return;
  for (const game::Drop& drop : loot.drops) {
    const prefab::Entity item = commands.call(drop.item)[0];
    commands.on(item).add(game::Flammable{});
  }
  events.raise(Dropped{}, ship);  // skipped: its source will be dead
  events.raise(Sunk{});           // delivered
  commands.on(ship).destroy();
}

struct SystemsPage : testing::Test {
  prefab::Library library{game::schema()};
  prefab::World world{library};
  prefab::Schedule schedule{world, {.threads = 1}};
};

TEST_F(SystemsPage, AShipThatDiesLeavesItsLootAndOnlyTheEventWithNoSource) {
  library.load(GAME_BUNDLE).value();
  const prefab::Entity ship = world.spawn(library.find("Frigate").value()).value();
  world.get<game::Health>(ship).current = 0;
  int sunk = 0;
  world.events().subscribe<Dropped>([](const Dropped&) { ADD_FAILURE(); });
  world.events().subscribe<Sunk>([&](const Sunk&) { ++sunk; });
  schedule.add("die", die).run(0).value();
  EXPECT_EQ(world.size(), 1U);
  EXPECT_EQ((world.query<game::Sprite, game::Flammable>().count()), 1U);
  EXPECT_EQ(sunk, 1);
  EXPECT_EQ(schedule.report().skipped_events, 1U);
}

TEST_F(SystemsPage, TheMenuHidesItsKeyFromLaterSystems) {
  std::vector<int> seen;
  schedule.add("menu", menu).add("game", [&](prefab::Input<const Key> keys) {
    keys.each([&](const Key& key) { seen.push_back(key.code); });
  });
  schedule.push_input(Key{escape});
  schedule.push_input(Key{1});
  schedule.run(0).value();
  EXPECT_THAT(seen, testing::ElementsAre(1));
}

TEST_F(SystemsPage, EachScheduleOfAWorldEndsAFrameOfEvents) {
  prefab::Schedule drawing{world, {.threads = 1}};
  int heard = 0;
  world.events().subscribe<Key>([&](const Key&) { ++heard; });
  world.events().raise_next_frame(Key{});
  schedule.run(0).value();
  EXPECT_EQ(heard, 0);
  drawing.run(0).value();
  EXPECT_EQ(heard, 1);
}

TEST_F(SystemsPage, ASystemIsSwitchedOffReplacedAndRemoved) {
  schedule.add("regenerate", [](game::Health& health) { ++health.current; });
  schedule.set_enabled("regenerate", false).value();
  schedule.replace("regenerate", [](game::Health& health) { health.current += 5; }).value();
  schedule.remove("regenerate").value();
  EXPECT_TRUE(schedule.order().value().empty());
}

TEST_F(SystemsPage, APausedGameIsDrawnWhileItsEventsWait) {
  prefab::Schedule drawing{world, {.threads = 1, .ends_frame = false}};
  std::string log;
  drawing.add("draw", [&] { log += 'd'; });
  world.events().subscribe<Key>([&](const Key&) { log += 'k'; });
  world.events().raise(Key{});
  const float seconds = 0.5F;
  for (const bool is_paused : {true, true, false}) {
    if (!is_paused) schedule.run(seconds).value();
    drawing.run(seconds).value();
  }
  EXPECT_EQ(log, "ddkd");
}

TEST_F(SystemsPage, ADropOfNothingIsSkippedAndTheShipStillDies) {
  const game::Loot loot{.drops = library.registry().list({game::Drop{}})};
  world.create(game::Health{.current = 0}, loot);
  std::ostringstream log;
  schedule.add("die", die, {.skip_refused_calls = true});
  schedule.run(0).value();
  for (const prefab::RefusedCall& call : schedule.report().refused_calls)
    log << call.system << ", for " << call.entity << ": " << call.error << '\n';
  EXPECT_THAT(log.str(), testing::StartsWith("die, for 1v1: "));
  EXPECT_EQ(world.size(), 0U);
}

}  // namespace manual::systems
