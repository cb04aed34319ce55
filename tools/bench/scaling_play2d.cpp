// How the costs of play2d grow.
#include <cmath>
#include <random>
#include <vector>

#include <harness.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>
#include <scaling.hpp>

#include "play2d_types.hpp"

namespace bench {
namespace {

using prefab::Entity;
namespace play2d = prefab::play2d;

struct Playground {
  Playground() { play2d::install(world, {.triggers = crowd::Layer::zone}).value(); }

  /// Movers 32 wide and as many pickups of `radius`, at one density.
  void scatter(std::size_t count, float radius) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> place(0, 64 * std::sqrt(static_cast<float>(count)));
    const play2d::Shape pickup = radius == 0 ? play2d::Shape{} : play2d::Circle{radius};
    for (std::size_t index = 0; index < count; ++index) {
      world.create(play2d::Position{{place(engine), place(engine)}},
                   play2d::Collider{.shape = pickup, .layer = crowd::Layer::zone});
      movers.push_back(world.create(
          play2d::Position{{place(engine), place(engine)}},
          play2d::Collider{play2d::Box{{32, 32}}, crowd::Layer::actor, crowd::Layer::zone}));
    }
  }

  prefab::Library library{play2d::bind_types(crowd::schema())};
  prefab::World world{library};
  std::vector<Entity> movers;
};

/// A frame in which each mover takes a step, and the game listens for `Event`.
template <class Event>
void walk_among_pickups(benchmark::State& state, float radius) {
  Playground ground;
  ground.scatter(size_of(state), radius);
  std::size_t heard = 0;
  ground.world.events().subscribe<Event>([&](const Event&) { ++heard; });
  float step = 2;
  const auto work = [&] {
    step = -step;
    for (const Entity mover : ground.movers)
      ground.world.events().raise(play2d::Move{{step, 0}}, mover);
    ground.world.run_events().value();
  };
  measure(
      state, size_of(state), [&] { heard = 0; }, work,
      [&] { return heard > size_of(state) / 200; });
}
void point_pickups(benchmark::State& state) { walk_among_pickups<play2d::Trigger>(state, 0); }
void small_pickups(benchmark::State& state) { walk_among_pickups<play2d::Trigger>(state, 0.1F); }
void zones(benchmark::State& state) { walk_among_pickups<play2d::EnteredZone>(state, 8); }
SCALING(point_pickups, 1'000);
SCALING(small_pickups, 1'000);
SCALING(zones, 1'000);

/// Fills the index, and asks which pickups lie around each mover.
void overlap_queries(benchmark::State& state) {
  Playground ground;
  ground.scatter(size_of(state), 0);
  play2d::ColliderIndex index;
  std::vector<Entity> found;
  std::size_t total = 0;
  const auto work = [&] {
    index.update(ground.world);
    for (const Entity mover : ground.movers) {
      const prefab::Vec2 at = ground.world.get<play2d::Position>(mover).at;
      index.overlapping(play2d::Circle{64}, at, crowd::Layer::zone, found);
      total += found.size();
    }
  };
  measure(
      state, size_of(state), [&] { total = 0; }, work, [&] { return total > 2 * size_of(state); });
}
SCALING(overlap_queries, 1'000);

/// Each crate that is hit is pushed into the next.
void row_of_crates(benchmark::State& state) {
  Playground ground;
  prefab::World& world = ground.world;
  std::vector<Entity> crates(size_of(state));
  for (Entity& crate : crates) {
    crate =
        world.create(play2d::Position{},
                     play2d::Collider{play2d::Box{{2, 2}}, crowd::Layer::wall, crowd::Layer::wall});
  }
  Entity last;
  world.events().subscribe<play2d::Hit>([&](const play2d::Hit& hit) {
    world.events().raise(play2d::Move{{1.5F, 0}}, last = hit.other);
  });
  const auto line_up = [&] {
    last = {};
    for (std::size_t index = 0; index < crates.size(); ++index)
      world.get<play2d::Position>(crates[index]).at.x = 3 * static_cast<float>(index);
  };
  const auto work = [&] {
    world.events().raise(play2d::Move{{1.5F, 0}}, crates[0]);
    world.run_events().value();
  };
  measure(state, crates.size(), line_up, work, [&] { return last == crates.back(); });
}
SCALING(row_of_crates, 500);

}  // namespace
}  // namespace bench
