// A large prefab has columns that repeat, and is spawned in slices.
#include <gtest/gtest.h>

#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/world/world.hpp>
#include <support/toy_types.hpp>

namespace prefab::toy {
namespace {

/// The parameter is whether some of its entities have a gapped component.
struct Level : testing::TestWithParam<bool> {
  static constexpr int squads = 4201;  // Past the size at which slices begin.

  Level() {
    Recorder commands(library.registry());
    const Entity root = commands.reserve();
    for (int squad = 0; squad < squads; ++squad) {
      const Entity leader = commands.reserve();
      commands.on(leader).set_parent(root).add(Position{squad}).add(Speed{9});
      for (int member = 0; member < 3; ++member) {
        EntityRecorder on = commands.on(commands.reserve());
        on.set_parent(leader).add(Position{member}).add(Follow{leader});
        if (GetParam() && member == 1) on.add(Burning{4});
      }
    }
    const NamedBuffer named{"Level", std::move(commands).seal().value()};
    bytes = bake({&named, 1}, {.level = 0}).value();
    library.load(bytes).value();
    level = library.find("Level").value();
    EXPECT_EQ(level.buffer()->to_string(), named.buffer.flatten()->to_string());
  }

  void expect_whole(Entity root) const {
    int squad = 0;
    for (const Entity leader : world.children(root)) {
      ASSERT_EQ(world.get<Position>(leader).x, squad++);
      ASSERT_EQ(world.get<Speed>(leader).x, 9);
      int member = 0;
      for (const Entity entity : world.children(leader)) {
        const auto* burning = world.try_get<Burning>(entity);
        ASSERT_EQ(burning == nullptr ? 0 : burning->turns, GetParam() && member == 1 ? 4 : 0);
        ASSERT_EQ(world.get<Position>(entity).x, member++);
        ASSERT_EQ(world.get<Follow>(entity).leader, leader);
      }
      ASSERT_EQ(member, 3);
    }
    EXPECT_EQ(squad, squads);
  }

  Library library{schema()};
  World world{library};
  std::vector<std::byte> bytes;
  Prefab level;
};

TEST_P(Level, SpawnsWholeAloneInABatchAndAsASubBuffer) {
  std::vector<Entity> roots(3);
  world.spawn_many(level, roots).value();
  roots.push_back(world.spawn(level, {.parent = world.create()}).value());
  Recorder commands(library.registry());
  commands.call(level);
  roots.push_back(world.spawn(std::move(commands).seal().value()).value());
  for (const Entity root : roots) expect_whole(root);
}

TEST_P(Level, StoresValuesThatRepeatOnce) {
  // For each squad: four entity numbers, four links, the leader's position and three references.
  EXPECT_LT(bytes.size(), squads * (4 * 4 + 4 * 8 + 4 + 3 * 8) + 1024);
  const NamedBuffer again{"Level", level.buffer().value()};
  EXPECT_EQ(bake({&again, 1}, {.level = 0}).value(), bytes);
}

INSTANTIATE_TEST_SUITE_P(Gapped, Level, testing::Bool());

}  // namespace
}  // namespace prefab::toy
