#include <algorithm>
#include <array>
#include <string>

#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>

#include "front_end.hpp"
#include "pong_types.hpp"
#include "window.hpp"

namespace pong {
namespace {

using prefab::Entity;
using prefab::Singleton;
using prefab::play2d::DrawList;

void take_shape(const Collider& collider, Renderer& renderer) { renderer.shape = collider.shape; }

void take_color(const Team& team, const TeamColors& colors, Renderer& renderer) {
  renderer.color = team.side == Side::left ? colors.left : colors.right;
}

void fade_out(Entity entity, const Fade& fade, Renderer& renderer, prefab::DeltaTime time,
              prefab::Recorder& recorder) {
  if (renderer.shape.which == Shape::Case::circle) {
    renderer.shape.circle.radius =
        std::max(renderer.shape.circle.radius + fade.radius * time.seconds, 0.0F);
  }
  renderer.color.a -= fade.alpha * time.seconds;
  if (renderer.color.a <= 0) recorder.on(entity).destroy();
}

void leave_trail(prefab::World& world, const Move& move, Entity sprite) {
  if (const auto* effects = world.try_get<Effects>(sprite)) {
    world.events().raise(Spawn{.prefab = effects->trail, .offset = move.to});
  }
}

void show_impact(prefab::World& world, const Hit& hit, Entity sprite) {
  if (const auto* effects = world.try_get<Effects>(sprite)) {
    world.events().raise(Spawn{.prefab = effects->impact, .offset = hit.at});
  }
}

// These all write to the window, so they run in turn, in the order in which they are added.

void clear(Singleton<const DrawList> list, Singleton<Window> window) { window->clear(list->view); }

void draw_shapes(Singleton<const DrawList> list, Singleton<Window> window) {
  using Case = prefab::play2d::Shape::Case;
  for (const prefab::play2d::DrawItem& item : list->items) {
    const prefab::play2d::Shape& shape = item.renderer.shape;
    if (shape.which == Case::box) window->fill_box(item.at, shape.box.size, item.renderer.color);
    if (shape.which == Case::circle) {
      window->fill_circle(item.at, shape.circle.radius, item.renderer.color);
    }
  }
}

void draw_score(const Score& score, const Digits& digits, const Position& position,
                const Renderer& renderer, Singleton<Window> window) {
  // Each octal digit is one row of three dots, from the top.
  constexpr std::array<unsigned, 10> font{075557, 026227, 071747, 071717, 055711,
                                          074717, 074757, 071111, 075757, 075717};
  const std::string text = std::to_string(score.points);
  float left = position.at.x - digits.dot * (2 * static_cast<float>(text.size()) - 1);
  for (const char digit : text) {
    unsigned bit = 15;
    for (const float row : {-2.0F, -1.0F, 0.0F, 1.0F, 2.0F}) {
      for (const float column : {0.0F, 1.0F, 2.0F}) {
        if (((font[digit - '0'] >> --bit) & 1U) == 0) continue;
        window->fill_box({left + column * digits.dot, position.at.y + row * digits.dot},
                         {digits.dot - 2, digits.dot - 2}, renderer.color);
      }
    }
    left += 4 * digits.dot;
  }
}

void present(Singleton<Window> window) { window->present(); }

}  // namespace

void set_up_screen(prefab::Manager& screen, const prefab::Manager& model) {
  prefab::World& world = screen.world();
  prefab::play2d::install(world).value();
  world.emplace_singleton<Window>();
  world.emplace_singleton<DrawList>();

  screen.spawn_at_start("Backdrop");
  screen.mirror<Wall>(model, "WallSprite").copy<Position, Collider>();
  screen.mirror<Paddle>(model, "PaddleSprite").copy<Position, Collider, Team>();
  screen.mirror<Score>(model, "ScoreSprite").copy<Position, Score, Team>();
  screen.mirror<Ball>(model, "BallSprite").copy<Position, Collider>().route<Hit>();
  world.subscribe(show_impact);
  screen.listen<Move>(model, [&screen](const Move& move, prefab::RemoteEntity source) {
    leave_trail(screen.world(), move, screen.mirror_of(source));
  });

  screen.schedule()
      .add("take shape", take_shape)
      .add("take color", take_color)
      .add("fade out", fade_out)
      .add("collect", prefab::play2d::collect_draw_list)
      .add("clear", clear)
      .add("draw shapes", draw_shapes)
      .add("draw score", draw_score)
      .add("present", present);
}

}  // namespace pong
