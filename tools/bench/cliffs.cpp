// Shapes of use in which the cost per entity might jump. Each has a plain case to compare with.
#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <optional>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;

/// The bundle that PREFAB_BENCH_BUNDLE names, or else 1,024 prefabs that all differ in components.
std::vector<std::byte> varied_bundle() {
  if (const char* path = std::getenv("PREFAB_BENCH_BUNDLE")) {
    std::ifstream file(path, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
  }
  std::string yaml = "components:\n";
  for (int type = 0; type < 10; ++type)
    yaml += fmt::format("  Part{}: {{fields: {{value: vec4}}}}\n", type);
  yaml += "prefabs:\n";
  for (unsigned parts = 0; parts < 1024; ++parts) {
    yaml += fmt::format("  Varied{}:\n    extends: Bullet\n    components:\n", parts);
    for (unsigned type = 0; type < 10; ++type) {
      if ((parts >> type & 1U) != 0) yaml += fmt::format("      Part{}:\n", type);
    }
  }
  return compile_game(yaml);
}

/// Spawns each prefab 32 times: one prefab after another, or all of them in turn.
void varied_prefabs(benchmark::State& state, bool in_turn) {
  constexpr std::size_t copies = 32;
  static const std::vector<std::byte> bytes = varied_bundle();
  prefab::Library library(prefab::detail::read_bundle_info(bytes).value().schema);
  library.load(bytes).value();
  std::vector<prefab::Prefab> prefabs = library.prefabs();
  std::erase_if(prefabs, [](prefab::Prefab one) { return one.buffer()->entity_count() > 100; });
  std::vector<prefab::Prefab> order;
  std::size_t entities = 0;
  for (std::size_t index = 0; index < prefabs.size() * copies; ++index) {
    entities += order.emplace_back(prefabs[in_turn ? index % prefabs.size() : index / copies])
                    .buffer()
                    ->entity_count();
  }
  prefab::World world(library);
  std::vector<Entity> roots(order.size());
  const auto empty = [&] {
    for (const Entity root : roots) world.destroy(root);
  };
  const auto work = [&] {
    for (std::size_t index = 0; index < order.size(); ++index)
      roots[index] = world.spawn(order[index]).value();
  };
  measure(state, entities, empty, work, [&] { return world.size() == entities; });
}
BENCHMARK_CAPTURE(varied_prefabs, grouped, false);
BENCHMARK_CAPTURE(varied_prefabs, in_turn, true);

/// Spawns 100,000 children, so many to a parent, and destroys them one by one.
void children_per_parent(benchmark::State& state) {
  PrefabSide side;
  const auto width = static_cast<std::size_t>(state.range(0));
  std::vector<Entity> parents(bullet_count / width);
  side.world.spawn_many(side.bullet, parents).value();
  std::vector<Entity> children(bullet_count);
  const auto work = [&] {
    for (std::size_t index = 0; index < bullet_count; ++index) {
      children[index] = side.world.spawn(side.bullet, {.parent = parents[index / width]}).value();
    }
    side.destroy(children);
  };
  measure(
      state, bullet_count, [] {}, work,
      [&] { return are_bullets(side, parents) && side.children(parents[0]).empty(); });
}
BENCHMARK(children_per_parent)->Arg(100)->Arg(100'000);

/// An hour at 60 frames a second. In each, 20 random ships of 10,000 make way for new ones.
void churn_for_an_hour(benchmark::State& state) {
  constexpr int frames_a_minute = 3600;
  constexpr int ships_a_frame = 20;
  PrefabSide side;
  std::vector<Entity> roots(ship_count);
  side.world.spawn_many(side.ship, roots).value();
  std::minstd_rand random(1);
  const auto nanoseconds_per_entity = [&] {
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames_a_minute; ++frame) {
      std::array<Entity*, ships_a_frame> places{};
      for (Entity*& place : places) side.world.destroy(*(place = &roots[random() % ship_count]));
      for (Entity* place : places) {
        if (!side.world.is_alive(*place)) *place = side.world.spawn(side.ship).value();
      }
      side.world.run_events().value();
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    return time.count() / (frames_a_minute * ships_a_frame * ship_size);
  };
  for ([[maybe_unused]] auto iteration : state) {
    const double first = nanoseconds_per_entity();
    const double memory = resident_bytes();
    for (int minute = 2; minute < 60; ++minute) nanoseconds_per_entity();
    const double last = nanoseconds_per_entity();
    const double growth = resident_bytes() - memory;
    state.counters = {
        {"first_minute_ns", first}, {"last_minute_ns", last}, {"bytes_grown", growth}};
  }
  if (!are_ships(side, roots)) state.SkipWithError("the result is wrong");
}
BENCHMARK(churn_for_an_hour)->Iterations(1);

}  // namespace
}  // namespace bench
