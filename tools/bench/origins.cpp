// What keeping origins adds to a spawn. Each row runs without them, as 0, and with them, as 1.
#include <prefab/command/recorder.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;

constexpr std::size_t instance_count = 10'000;

/// `spawn(side, prefab, positions)` makes an instance at each position.
template <class Spawn>
void spawn_with_origins(benchmark::State& state, prefab::Prefab PrefabSide::* kind, Spawn spawn) {
  PrefabSide side;
  const bool keeps_origins = state.range(0) != 0;
  if (keeps_origins) side.world.keep_origins();
  const std::vector<prefab::Vec3> positions = level_positions(instance_count);
  std::vector<Entity> roots;
  const auto find_roots = [&] {
    roots.clear();
    side.world.query<prefab::With<Enemy>>().each([&](Entity root) { roots.push_back(root); });
  };
  const auto empty = [&] {
    find_roots();
    side.destroy(roots);
  };
  const auto check = [&] {
    find_roots();
    return roots.size() == instance_count &&
           side.world.get<Transform>(roots.back()).position == positions.back() &&
           (!keeps_origins || side.world.origin(roots.back()).prefab == side.*kind);
  };
  measure(state, instance_count, empty, [&] { spawn(side, side.*kind, positions); }, check);
}

using Positions = std::span<const prefab::Vec3>;

void one_by_one(benchmark::State& state, prefab::Prefab PrefabSide::* kind) {
  spawn_with_origins(state, kind, [](PrefabSide& side, prefab::Prefab prefab, Positions positions) {
    for (const prefab::Vec3 at : positions)
      side.world.spawn(prefab, {.args = {side.at(at)}}).value();
  });
}

void in_one_call(benchmark::State& state, prefab::Prefab PrefabSide::* kind) {
  std::vector<Entity> roots(instance_count);
  spawn_with_origins(state, kind,
                     [&](PrefabSide& side, prefab::Prefab prefab, Positions positions) {
                       side.world.spawn_many(prefab, roots, {side.at(positions)}).value();
                     });
}

void by_recorder(benchmark::State& state, prefab::Prefab PrefabSide::* kind) {
  std::optional<prefab::Recorder> commands;
  spawn_with_origins(state, kind,
                     [&](PrefabSide& side, prefab::Prefab prefab, Positions positions) {
                       if (!commands) commands.emplace(side.library.registry());
                       for (std::size_t first = 0; first < positions.size(); first += 1000) {
                         for (const prefab::Vec3 at : positions.subspan(first, 1000))
                           commands->call(prefab, {.args = {side.at(at)}});
                         side.world.apply(*commands).value();
                       }
                     });
}

#define ORIGINS(name, way, kind)                  \
  BENCHMARK_CAPTURE(way, kind, &PrefabSide::kind) \
      ->Name("origins/" name)                     \
      ->Arg(0)                                    \
      ->Arg(1)                                    \
      ->Unit(benchmark::kMicrosecond)

ORIGINS("shot", one_by_one, shot);
ORIGINS("ship", one_by_one, ship);
ORIGINS("many_shots", in_one_call, shot);
ORIGINS("many_ships", in_one_call, ship);
ORIGINS("recorded_shot", by_recorder, shot);
ORIGINS("recorded_ship", by_recorder, ship);

template <bool KeepsOrigins>
void hold_a_million_bullets() {
  auto* const side = new PrefabSide;  // It is measured in a process that ends at once.
  if (KeepsOrigins) side->world.keep_origins();
  for (std::size_t count = 0; count < crowd_count; ++count) side->world.spawn(side->bullet).value();
}

void bytes_for_an_origin(benchmark::State& state) {
  game_bundle();
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["bytes"] = (resident_growth(hold_a_million_bullets<true>) -
                               resident_growth(hold_a_million_bullets<false>)) /
                              crowd_count;
  }
}
BENCHMARK(bytes_for_an_origin)->Iterations(1);

}  // namespace
}  // namespace bench
