// A world with play2d installed, which notes down all that happens in it.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/play2d/play2d.hpp>

#include "play2d_types.hpp"

namespace prefab::play2d {

inline constexpr game::Layer wall = game::Layer::wall;
inline constexpr game::Layer actor = game::Layer::actor;
inline constexpr game::Layer zone = game::Layer::zone;

inline Shape box(float width, float height) { return Box{{width, height}}; }
inline Shape circle(float radius) { return Circle{radius}; }

inline testing::Matcher<const Vec2&> is_near(double x, double y) {
  return testing::FieldsAre(testing::FloatNear(static_cast<float>(x), 1e-4F),
                            testing::FloatNear(static_cast<float>(y), 1e-4F));
}

struct Scene {
  explicit Scene(const Schema& schema = bind_types(game::schema())) : library(schema) {
    const auto note = [this](const Error& error) { errors.push_back(error.message); };
    install(world, {.triggers = zone, .on_error = note}).value();
    world.events().subscribe<Hit>([this](const Hit& hit) { hits.push_back(hit); });
    world.events().subscribe<Trigger>([this](const Trigger& met) { triggers.push_back(met); });
  }

  Entity obstacle(Shape shape, Vec2 at, game::Layer layer = wall) {
    return world.create(Position{at}, Collider{.shape = shape, .layer = layer});
  }
  Entity mover(Shape shape, Vec2 at, Response response = Response::stop) {
    return world.create(Position{at}, Collider{shape, actor, wall | zone, response});
  }
  void queue(Entity entity, Vec2 by) { world.events().raise(Move{by}, entity); }
  void run() { world.run_events().value(); }
  Vec2 at(Entity entity) const { return world.get<Position>(entity).at; }
  /// A frame with one Move. Returns where it ended.
  Vec2 move(Entity entity, Vec2 by) {
    queue(entity, by);
    run();
    return at(entity);
  }
  Prefab load(std::string_view name) {
    library.load(PLAY2D_BUNDLE).value();
    return library.find(name).value();
  }

  Library library;
  World world{library};
  std::vector<Hit> hits;
  std::vector<Trigger> triggers;
  std::vector<std::string> errors;
};

}  // namespace prefab::play2d
