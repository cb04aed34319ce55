#include <gmock/gmock.h>

#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/schedule/schedule.hpp>

namespace manual::systems {

struct Key {
  int code = 0;
};
constexpr int escape = 27;

void menu(prefab::Input<Key> keys) {
  keys.consume([](const Key& key) { return key.code == escape; });
}

struct SystemsPage : testing::Test {
  prefab::Library library{prefab::Schema{}};
  prefab::World world{library};
  prefab::Schedule schedule{world, {.threads = 1}};
};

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

}  // namespace manual::systems
