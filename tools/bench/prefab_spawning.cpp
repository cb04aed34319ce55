#include <fmt/format.h>

#include <memory>
#include <optional>

#include <memory/allocator.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;

void spawn_each(PrefabSide& side, std::vector<Entity>& roots) {
  for (Entity& root : roots) root = side.world.spawn(side.ship).value();
}

void spawn_one(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { side.destroy(roots); }, [&] { spawn_each(side, roots); },
      [&] { return are_ships(side, roots); });
  side.destroy(roots);
  state.counters["allocations"] =
      static_cast<double>(memory::count_allocations([&] { spawn_each(side, roots); }));
}
BENCHMARK(spawn_one)->Name("spawn_one/prefab");

void spawn_churned(benchmark::State& state) {
  std::optional<PrefabSide> side;
  std::vector<Entity> roots;
  const auto churn = [&] {
    roots.resize(2 * ship_count);
    spawn_each(side.emplace(), roots);
    shuffle(roots);
    roots.resize(ship_count);
    side->destroy(roots);
  };
  measure(
      state, ship_count * ship_size, churn, [&] { spawn_each(*side, roots); },
      [&] { return are_ships(*side, roots, ship_count); });
}
BENCHMARK(spawn_churned)->Name("spawn_churned/prefab");

void spawn_with_arguments(benchmark::State& state) {
  PrefabSide side;
  const auto at = side.ship.parameter<prefab::Vec3>("at").value();
  std::vector<Entity> roots(ship_count);
  const auto work = [&] {
    for (std::size_t ship = 0; ship < ship_count; ++ship) {
      roots[ship] = side.world.spawn(side.ship, {.args = {at(level_position(ship))}}).value();
    }
  };
  measure(
      state, ship_count * ship_size, [&] { side.destroy(roots); }, work,
      [&] { return are_placed_ships(side, roots, ship_count); });
}
BENCHMARK(spawn_with_arguments)->Name("spawn_with_arguments/prefab");

void spawn_many(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { side.destroy(roots); },
      [&] { side.world.spawn_many(side.ship, roots).value(); },
      [&] { return are_ships(side, roots); });
}
BENCHMARK(spawn_many)->Name("spawn_many/prefab");

void spawn_bullets(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> bullets(bullet_count);
  measure(
      state, bullet_count, [&] { side.destroy(bullets); },
      [&] { side.world.spawn_many(side.bullet, bullets).value(); },
      [&] { return are_bullets(side, bullets); });
}
BENCHMARK(spawn_bullets)->Name("spawn_bullets/prefab");

// No spawn can be faster than merely writing as many bytes: a bullet's components, its handle in
// the archetype and in the caller's span, and its 12-byte slot.
void bullet_bytes(benchmark::State& state) {
  constexpr std::size_t each =
      sizeof(Transform) + sizeof(Velocity) + sizeof(Health) + 2 * sizeof(Entity) + 12;
  std::vector<char> bytes(bullet_count * each);
  char filler = 0;
  measure(
      state, bullet_count, [&] { ++filler; },
      [&] { std::fill(bytes.begin(), bytes.end(), filler); },
      [&] { return bytes.back() == filler; });
}
BENCHMARK(bullet_bytes)->Name("spawn_bullets/memset");

void destroy(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { spawn_each(side, roots); }, [&] { side.destroy(roots); },
      [&] { return side.size() == 0 && !side.world.is_alive(roots.back()); });
}
BENCHMARK(destroy)->Name("destroy/prefab");

using SharedBytes = std::shared_ptr<const std::vector<std::byte>>;

SharedBytes compile_level(int zstd_level) {
  std::string yaml = "prefabs:\n  Level:\n    children:\n";
  for (std::size_t ship = 0; ship < level_ship_count; ++ship) {
    const prefab::Vec3 at = level_position(ship);
    yaml += fmt::format("      ship{}: {{extends: Ship, with: {{at: [{}, {}, {}]}}}}\n", ship, at.x,
                        at.y, at.z);
  }
  return std::make_shared<const std::vector<std::byte>>(compile_game(yaml, {.level = zstd_level}));
}

// A world belongs to one library, so the warm world's library is made fresh by unloading: it then
// has no prefabs, and the world no plans. Making an empty library is timed too.
void load_level_from(benchmark::State& state, const SharedBytes& bytes) {
  PrefabSide side;
  Entity level;
  const auto empty = [&] {
    side.world.destroy(level);
    side.library.unload(std::exchange(side.bundle, {})).value();
    side.world.run_events().value();
  };
  const auto load = [&] {
    const prefab::Library fresh(schema());
    side.bundle = side.library.load(*bytes, bytes).value();
    level = side.world.spawn(side.library.find("Level").value()).value();
  };
  measure(state, level_ship_count * ship_size, empty, load, [&] {
    return side.size() == level_ship_count * ship_size + 1 &&
           are_placed_ships(side, side.children(level), level_ship_count);
  });
}

void load_level(benchmark::State& state) {
  static const SharedBytes bytes = compile_level(0);
  load_level_from(state, bytes);
}
BENCHMARK(load_level)->Name("load_level/prefab");

void load_level_zstd(benchmark::State& state) {
  static const SharedBytes bytes = compile_level(3);
  load_level_from(state, bytes);
}
BENCHMARK(load_level_zstd)->Name("load_level_zstd/prefab");

void resident_memory(benchmark::State& state) {
  game_bundle();
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["bytes_per_entity"] = resident_growth([] {
                                           static PrefabSide side;
                                           for (std::size_t ship = 0; ship < ship_count; ++ship)
                                             side.world.spawn(side.ship).value();
                                         }) /
                                         (ship_count * ship_size);
  }
}
BENCHMARK(resident_memory)->Name("memory/prefab")->Iterations(1);

}  // namespace
}  // namespace bench
