#include <gmock/gmock.h>

#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>
#include <prefab/schedule/schedule.hpp>

#include "play2d_components.hpp"

namespace manual::play2d {

TEST(Play2dPage, TheBallCrossesTheGoalBouncesOffTheWallAndIsDrawn) {
  prefab::Library library{prefab::play2d::bind_types(game::schema())};
  prefab::World world{library};
  prefab::play2d::install(world, {.triggers = game::Layer::goal}).value();

  prefab::Schedule schedule{world};
  schedule.add("move", prefab::play2d::move_by_velocity);

  std::vector<prefab::Vec2> drawn;
  const auto draw = [&](prefab::Vec2 at, const prefab::play2d::Renderer&) { drawn.push_back(at); };

  world.emplace_singleton<prefab::play2d::DrawList>();
  schedule.add("collect", prefab::play2d::collect_draw_list)
      .add("draw", [&](prefab::Singleton<const prefab::play2d::DrawList> list) {
        for (const auto& item : list->items) draw(item.at, item.renderer);
      });

  std::vector<prefab::Entity> whistled;
  const auto blow_whistle = [&](prefab::Entity, prefab::Entity ball) { whistled.push_back(ball); };
  world.events().subscribe<prefab::play2d::LeftZone>(
      [&](const prefab::play2d::LeftZone& left, prefab::Entity ball) {
        blow_whistle(left.zone, ball);
      });

  std::vector<prefab::Entity> nearby;
  world.emplace_singleton<prefab::play2d::ColliderIndex>();
  schedule.add("index", prefab::play2d::index_colliders)
      .add("look", [&](prefab::Singleton<const prefab::play2d::ColliderIndex> index) {
        index->overlapping(prefab::play2d::Circle{50}, {0, 0}, game::Layer::ball, nearby);
      });

  int goals = 0;
  world.events().subscribe<game::Trigger>([&](const game::Trigger&) { ++goals; });
  library.load(PLAY2D_BUNDLE).value();
  world.spawn(library.find("Court").value()).value();
  const prefab::Entity ball = world.spawn(library.find("Ball").value()).value();
  schedule.run(1).value();
  EXPECT_THAT(nearby, testing::ElementsAre(ball));
  schedule.run(0).value();

  EXPECT_THAT(whistled, testing::ElementsAre(ball));
  EXPECT_EQ(goals, 1);
  EXPECT_EQ(world.get<game::Velocity>(ball).per_second, (prefab::Vec2{-300, 40}));
  ASSERT_EQ(drawn.size(), 2U);
  EXPECT_EQ(drawn[0], prefab::Vec2{});
  EXPECT_NEAR(drawn[1].x, 100, 0.01);
}

}  // namespace manual::play2d
