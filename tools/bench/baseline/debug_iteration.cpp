// What `each` and a system cost for each entity in a game's debug build, against a loop over spans.
// It is a program of its own, so that none of its unoptimized code reaches prefab_bench.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <span>

#include <prefab/bundle/library.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/world.hpp>

namespace {

struct Position {
  float x = 0;
};
struct Speed {
  float x = 1;
};

constexpr int entity_count = 100'000;
constexpr int repetitions = 21;
constexpr double most_times = 3;

template <class Work>
double nanoseconds_each(const Work& work) {
  double least = 1e9;
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    least = std::min(least, time.count() / entity_count);
  }
  return least;
}

}  // namespace

int main() try {
  prefab::Schema schema;
  schema.component<Position>("Position").field("x", &Position::x);
  schema.component<Speed>("Speed").field("x", &Speed::x);
  const prefab::Library library(schema);
  prefab::World world(library);
  prefab::Entity last;
  for (int count = 0; count < entity_count; ++count) last = world.create(Position{}, Speed{});

  const auto move = [](Position& position, const Speed& speed) { position.x += speed.x; };
  auto moving = world.query<Position, const Speed>();
  prefab::Schedule schedule(world, {.threads = 1});
  schedule.add("move", move);

  const double spans = nanoseconds_each([&] {
    moving.each_span([](std::span<Position> positions, std::span<const Speed> speeds) {
      for (std::size_t row = 0; row < positions.size(); ++row) positions[row].x += speeds[row].x;
    });
  });
  const double each = nanoseconds_each([&] { moving.each(move); });
  const double system = nanoseconds_each([&] { schedule.run(1).value(); });

  std::printf("%-22s%10s%8s%8s\n%-22s%10.1f\n", "at -O0", "ns each", "times", "most", "each_span",
              spans);
  std::printf("%-22s%10.1f%8.2f%8.0f\n", "each", each, each / spans, most_times);
  std::printf("%-22s%10.1f%8.2f%8.0f\n", "system", system, system / spans, most_times);
  const bool is_right = world.get<Position>(last).x == 3 * repetitions;
  return is_right && std::max(each, system) <= most_times * spans ? 0 : 1;
} catch (const std::exception& exception) {
  std::fprintf(stderr, "%s\n", exception.what());
  return 1;
}
