#include "model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>

#include "pong_types.hpp"

namespace pong {
namespace {

using prefab::Entity;
using prefab::World;

void obey(Entity entity, const Team& team, Paddle& paddle, prefab::Input<const Command> commands,
          prefab::Recorder& recorder) {
  commands.each([&](const Command& command) {
    if (command.side != team.side) return;
    paddle.direction = command.direction;
    recorder.on(entity).remove<Computer>();
  });
}

/// Chases a ball that is coming near, and otherwise goes back to the middle.
void think(const Computer& computer, const Position& position, Paddle& paddle,
           prefab::Join<const Position, const Velocity, prefab::With<Ball>> balls) {
  constexpr float full_speed_distance = 25;
  float aim = 0;
  balls.each([&](const Position& ball, const Velocity& velocity) {
    const float ahead = position.at.x - ball.at.x;
    if (ahead * velocity.per_second.x > 0 && std::abs(ahead) < computer.sight) aim = ball.at.y;
  });
  paddle.direction = std::clamp((aim - position.at.y) / full_speed_distance, -1.0F, 1.0F);
}

void drive(const Paddle& paddle, Velocity& velocity) {
  velocity.per_second = {0, paddle.direction * paddle.speed};
}

void serve(Entity entity, Server& server, prefab::Join<const Ball> balls, prefab::DeltaTime time,
           prefab::EventOutput<Spawn> events) {
  server.waited = balls.count() == 0 ? server.waited + time.seconds : 0;
  if (server.waited > server.pause) events.raise(Spawn{.prefab = server.ball}, entity);
}

/// Sends a ball to the side that has the sign of `towards`.
void launch(World& world, Entity ball, float towards, float slope) {
  const float across = world.get<Ball>(ball).speed / std::sqrt(1 + slope * slope);
  world.get<Velocity>(ball).per_second = {std::copysign(across, towards), across * slope};
}

void on_spawn(World& world, const Spawn& spawn, Entity source) {
  Server& server = world.get<Server>(source);
  const float slope =
      server.slopes.empty() ? 0 : server.slopes[server.served % server.slopes.size()];
  launch(world, spawn.spawned, server.served++ % 2 == 0 ? 1 : -1, slope);
}

void play_sound_of(World& world, Entity entity) {
  if (const auto* surface = world.try_get<Surface>(entity))
    world.events().raise(PlaySound{.clip = surface->sound});
}

/// The further from a paddle's middle it strikes, the steeper the ball leaves.
void on_hit(World& world, const Hit& hit, Entity source) {
  Ball* ball = world.try_get<Ball>(source);
  if (ball == nullptr) return;
  play_sound_of(world, hit.other);
  if (!world.has<Paddle>(hit.other) || std::abs(hit.normal.x) < 0.5F) return;

  const Shape& shape = world.get<Collider>(hit.other).shape;
  const float reach = shape.which == Shape::Case::box ? shape.box.size.y / 2 : 0;
  const float offset = hit.at.y - world.get<Position>(hit.other).at.y;
  ball->speed += ball->speed_up;
  launch(world, source, hit.normal.x, ball->steepest * (reach > 0 ? offset / reach : hit.normal.y));
}

void on_goal(World& world, const Trigger& trigger, Entity ball) {
  ++world.get<Score>(world.get<Goal>(trigger.zone).score).points;
  play_sound_of(world, trigger.zone);
  world.destroy(ball);
}

}  // namespace

void set_up_model(prefab::Manager& model, const prefab::Manager& controller) {
  World& world = model.world();
  prefab::play2d::install(world, {.triggers = Layer::goal}).value();
  model.spawn_at_start("Court").listen_as_input<Command>(controller);
  model.schedule()
      .add("think", think)
      .add("obey", obey)
      .add("drive", drive)
      .add("serve", serve)
      .add_split("move", prefab::play2d::move_by_velocity, 2);
  world.subscribe(on_spawn);
  world.subscribe(on_hit);
  world.subscribe(on_goal);
}

std::string score_of(World& world) {
  std::array<std::uint32_t, 2> points{};
  world.query<const Team, const Score>().each([&](const Team& team, const Score& score) {
    points[team.side == Side::left ? 0 : 1] = score.points;
  });
  return std::to_string(points[0]) + ":" + std::to_string(points[1]);
}

}  // namespace pong
