#include <limits>

#include <prefab/manager/controller.hpp>
#include <prefab/play2d/systems.hpp>
#include <prefab/schedule/schedule.hpp>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Drawing : testing::Test, Scene {
  Drawing() { schedule.add("collect", collect_draw_list); }

  std::vector<Entity> drawn() {
    schedule.run(0).value();
    std::vector<Entity> entities;
    entities.reserve(list.items.size());
    for (const DrawItem& item : list.items) entities.push_back(item.entity);
    return entities;
  }

  Entity camera = world.create(Camera{.size = {20, 10}});
  DrawList& list = world.emplace_singleton<DrawList>();
  Schedule schedule{world, {.threads = 1}};
};

TEST_F(Drawing, GoesByLayerThenOrderThenEntity) {
  const Entity hud = world.create(game::Renderer{.layer = game::DrawLayer::hud, .order = -9});
  const Entity front = world.create(game::Renderer{.layer = game::DrawLayer::actors, .order = 1});
  const Entity older = world.create(game::Renderer{.layer = game::DrawLayer::actors}, Position{});
  const Entity newer = world.create(game::Renderer{.layer = game::DrawLayer::actors});
  const Entity ground = world.create(game::Renderer{.order = 9});
  EXPECT_THAT(drawn(), ElementsAre(ground, older, newer, front, hud));
}

TEST_F(Drawing, LeavesOutWhatIsHiddenOrOutOfView) {
  world.create(Renderer{.visible = false});
  world.create(Renderer{circle(1)}, Position{{0, 6.5}});
  const Entity peeking = world.create(Renderer{box(4, 1)}, Position{{11, 0}});
  const Entity shapeless = world.create(Renderer{}, Position{{99, 0}});
  EXPECT_THAT(drawn(), ElementsAre(peeking, shapeless));
}

TEST_F(Drawing, IsRelativeToTheActiveCamera) {
  const Entity ship = world.create(Position{{100, 0}});
  const Entity flag = world.create(Renderer{circle(1)}, Position{{0, 2}});
  const Entity chaser = world.create(Camera{.size = {8, 6}}, Position{{-3, 0}});
  world.set_parent(flag, ship).value();
  world.set_parent(chaser, ship).value();
  world.get<Camera>(camera).active = false;
  ASSERT_THAT(drawn(), ElementsAre(flag));
  EXPECT_THAT(list.items[0].at, is_near(3, 2));
  EXPECT_EQ(list.camera, chaser);
  EXPECT_EQ(list.view, (Vec2{8, 6}));
}

TEST_F(Drawing, NeedsExactlyOneActiveCamera) {
  world.create(Renderer{});
  ASSERT_EQ(drawn().size(), 1U);
  const Entity rival = world.create(Camera{});
  EXPECT_THAT(schedule.run(0).error().message, HasSubstr("both"));
  EXPECT_TRUE(list.items.empty());
  world.destroy(rival);
  world.destroy(camera);
  EXPECT_THAT(schedule.run(0).error().message, HasSubstr("no entity has an active Camera"));
}

TEST(StockEvents, AMailedMoveWithNoSourceIsOnlyPublished) {
  Library library{bind_types(game::schema())};
  Controller controller{library};
  Manager& view = controller.add_manager("view", {.on_controller_thread = true});
  install(view.world()).value();
  Vec2 told;
  view.events().subscribe<Move>([&](const Move& move) { told = move.to; });
  controller.start().value();
  ASSERT_EQ(controller.send(view, Move{.to = {3, 4}}), SendStatus::sent);
  controller.stop().value();
  EXPECT_THAT(told, is_near(3, 4));
}

TEST(StockEvents, ARoutedMoveMovesItsTargetUnlessItIsNotFinite) {
  Library library{bind_types(game::schema())};
  Controller controller{library};
  Manager& view = controller.add_manager("view", {.on_controller_thread = true});
  std::vector<std::string> errors;
  install(view.world(), {.on_error = [&](const Error& error) { errors.push_back(error.message); }})
      .value();
  const Entity original = controller.world().create();
  const Entity puppet = view.world().create(Position{});
  view.route<Move>({controller.id(), original}, puppet);
  controller.start().value();
  controller.events().raise(Move{.by = {std::numeric_limits<float>::quiet_NaN(), 0}}, original);
  controller.events().raise(Move{.by = {3, 4}}, original);
  controller.stop().value();
  EXPECT_THAT(view.world().get<Position>(puppet).at, is_near(3, 4));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("is not finite")));
}

TEST(StockEvents, OneErrorHandlerHearsOfAllFailures) {
  Scene scene;
  int total = 0;
  install(scene.world, {.on_error = [&, own = 0](const Error&) mutable { total = ++own; }}).value();
  scene.obstacle(circle(1), {std::numeric_limits<float>::infinity(), 0});
  scene.world.events().raise(Spawn{});
  scene.queue({}, {1, 0});
  scene.move(scene.mover(circle(1), {}), {1, 0});
  EXPECT_EQ(total, 3);
}

TEST(StockSystems, AVelocityMovesItsEntityAndWhatThatCarries) {
  Scene scene;
  scene.obstacle(box(2, 9), {9, 0});
  const Entity ball = scene.mover(circle(1), {}, Response::bounce);
  const Entity halo = scene.world.create(Position{{0, 2}});
  scene.world.add(ball, Velocity{{10, 0}});
  scene.world.set_parent(halo, ball).value();

  std::vector<Vec2> seen;
  Schedule schedule{scene.world, {.threads = 1}};
  schedule.add_split("move", move_by_velocity, 64)
      .add("watch", [&](Hierarchy hierarchy, Join<const Position> positions) {
        seen.push_back(world_position(hierarchy, positions, halo));
      });
  for (int frame = 0; frame < 4; ++frame) schedule.run(0.5F).value();
  EXPECT_THAT(seen, ElementsAre(is_near(0, 2), is_near(5, 2), is_near(4, 2), is_near(-1, 2)));
}

TEST(StockSystems, WorldPositionTakesAJoinOfTheGamesOwnType) {
  Scene scene;
  const Entity child = scene.world.create(Position{{1, 2}});
  scene.world.set_parent(child, scene.world.create(Position{{10, 0}})).value();
  std::vector<Vec2> seen;
  Schedule schedule{scene.world, {.threads = 1}};
  schedule.add(
      "look", [&](Hierarchy hierarchy, Join<const game::Position> own, Join<Position> ours) {
        seen = {world_position(hierarchy, own, child), world_position(hierarchy, ours, child)};
      });
  schedule.run(0).value();
  EXPECT_THAT(seen, ElementsAre(is_near(11, 2), is_near(11, 2)));
}

TEST(StockSystems, ChunksOnSeveralThreadsAskOneIndex) {
  Scene scene;
  for (int place = 0; place < 200; ++place) {
    const Entity entity = scene.obstacle({}, {static_cast<float>(place), 0});
    scene.world.add(entity, Renderer{});
  }
  scene.world.emplace_singleton<ColliderIndex>();
  Schedule schedule{scene.world, {.threads = 4}};
  const auto count = [](const Position& position, Renderer& renderer,
                        Singleton<const ColliderIndex> index) {
    std::vector<Entity> found;
    index->overlapping(circle(2.5F), position.at, wall, found);
    renderer.order = static_cast<int>(found.size());
  };
  schedule.add("index", index_colliders).add_split("count", count, 8).run(0).value();
  int total = 0;
  scene.world.query<const Renderer>().each([&](const Renderer& each) { total += each.order; });
  EXPECT_EQ(total, 200 * 5 - 6);
}

TEST(StockEvents, WhatASpawnMakesHasAnOrigin) {
  Scene scene;
  scene.world.keep_origins();
  const Prefab crate = scene.load("Crate");
  Prefab made;
  scene.world.events().subscribe<Spawn>(
      [&](const Spawn& spawn) { made = scene.world.origin(spawn.spawned).prefab; });
  scene.world.events().raise(Spawn{crate});
  scene.run();
  EXPECT_EQ(made, crate);
}

}  // namespace
}  // namespace prefab::play2d
