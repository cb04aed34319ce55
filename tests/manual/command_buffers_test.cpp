#include <gtest/gtest.h>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"

namespace manual::command_buffers {

TEST(CommandBuffers, ASquadIsRecordedReplayedAndBaked) {
  prefab::Library library{game::schema()};
  library.load(GAME_BUNDLE).value();
  prefab::World world{library};
  const prefab::Prefab turret = library.find("Turret").value();
  const auto damage = turret.parameter<int>("damage").value();

  prefab::Recorder commands{library.registry()};
  const auto health = commands.parameter<int>("health", 50);

  const prefab::Entity leader = commands.reserve();
  commands.on(leader).add(game::Health{}).patch(&game::Health::current, health);
  commands.on(commands.reserve()).add(game::Docked{leader}).set_parent(leader);
  commands.call(turret, {.parent = leader, .forwards = {damage.from(health)}});
  const prefab::Buffer squad = std::move(commands).seal().value();

  const prefab::ReplayReport report = world.replay(squad, {.args = {health(80)}}).value();

  EXPECT_EQ(world.get<game::Health>(report.root).current, 80);
  std::vector<prefab::Entity> children;
  for (const prefab::Entity child : world.children(report.root)) children.push_back(child);
  ASSERT_EQ(children.size(), 2U);
  EXPECT_EQ(world.get<game::Docked>(children[0]).at, report.root);
  EXPECT_EQ(world.get<game::Weapon>(children[1]).damage, 80);

  library.add("Squad", squad).value();  // Now `find` and `prefab` fields can name it.

  const prefab::NamedBuffer named{"Squad", squad};
  const std::vector<std::byte> bundle = prefab::bake({&named, 1}).value();

  EXPECT_TRUE(library.find("Squad"));
  prefab::Library other{game::schema()};
  other.load(bundle).value();
  prefab::World elsewhere{other};
  const prefab::Entity root = elsewhere.spawn(other.find("Squad").value()).value();
  EXPECT_EQ(elsewhere.get<game::Health>(root).current, 50);
}

}  // namespace manual::command_buffers
