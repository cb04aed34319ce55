// A frame of play2d: colliders of mixed shapes and sizes at a fixed density, in a walled square.
// Of every ten, one is a pillar, one a trigger zone, and eight move and bounce off all else.
#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>
#include <prefab/schedule/schedule.hpp>

#include "play2d_types.hpp"

namespace crowd {
namespace {

constexpr float spacing = 4;

void add_walls(prefab::World& world, float width) {
  for (const float edge : {-spacing, width}) {
    const float length = 3 * width;
    world.create(Position{{edge, 0}},
                 Collider{.shape = Shape::make_box({{1, length}}), .layer = Layer::wall});
    world.create(Position{{0, edge}},
                 Collider{.shape = Shape::make_box({{length, 1}}), .layer = Layer::wall});
  }
}

/// Returns the width of the square.
float populate(prefab::World& world, int count) {
  const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
  std::mt19937 engine(1);
  std::uniform_real_distribution<float> size(0.4F, 2.4F);
  std::uniform_real_distribution<float> speed(-20, 20);
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::shuffle(places.begin(), places.end(), engine);  // Neighbours in memory are not so in space.
  for (int index = 0; index < count; ++index) {
    const int row = places[index] / columns;
    const int column = places[index] % columns;
    const Layer layer = index % 10 == 0   ? Layer::wall
                        : index % 10 == 1 ? Layer::zone
                                          : Layer::actor;
    const prefab::Entity entity = world.create(
        Position{{static_cast<float>(column) * spacing, static_cast<float>(row) * spacing}},
        Collider{.shape = index % 3 == 0 ? Shape::make_box({{size(engine), size(engine)}})
                                         : Shape::make_circle({size(engine) / 2}),
                 .layer = layer,
                 .hits = Layer::wall | Layer::actor | Layer::zone,
                 .response = Response::bounce});
    if (layer == Layer::actor) world.add(entity, Velocity{{speed(engine), speed(engine)}});
  }
  return static_cast<float>(columns) * spacing;
}

void colliders(benchmark::State& state) {
  const prefab::Library library{prefab::play2d::bind_types(schema())};
  prefab::World world{library};
  prefab::play2d::install(world, {.triggers = Layer::zone}).value();
  const float width = populate(world, static_cast<int>(state.range(0)));
  add_walls(world, width);
  double hits = 0;
  world.events().subscribe<Hit>([&](const Hit&) { ++hits; });
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("move", prefab::play2d::move_by_velocity);

  for (int frame = 0; frame < 30; ++frame) schedule.run(1.0F / 60).value();
  hits = 0;
  for ([[maybe_unused]] auto iteration : state) schedule.run(1.0F / 60).value();

  bool is_right = hits > 0;
  world.query<const Position, prefab::With<Velocity>>().each([&](const Position& position) {
    const auto [low, high] = std::minmax(position.at.x, position.at.y);
    is_right = is_right && low > -spacing && high < width;
  });
  if (!is_right) state.SkipWithError("nothing collided, or something left the square");
  state.counters["hits"] = benchmark::Counter(hits, benchmark::Counter::kAvgIterations);
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(colliders)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace crowd
