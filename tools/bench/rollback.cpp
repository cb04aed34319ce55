// Takes a snapshot of 100,000 entities, in 12,500 ships, and restores it. Between the two, on both
// sides, one ship is hurt.
#include <cstring>

#include <entt_side.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

void prefab_rollback(benchmark::State& state) {
  PrefabSide side;
  std::vector<prefab::Entity> roots(level_ship_count);
  side.world.spawn_many(side.ship, roots).value();
  prefab::Snapshot snapshot{side.world};
  const auto work = [&] {
    snapshot.take();
    side.world.get<Health>(roots[0]).current = 1;
    snapshot.restore();
  };
  measure(state, level_ship_count * ship_size, [] {}, work, [&] { return are_ships(side, roots); });
}
BENCHMARK(prefab_rollback)->Name("rollback/prefab");

void entt_rollback(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> roots(level_ship_count);
  for (entt::entity& root : roots) root = side.spawn_ship();
  std::vector<char> bytes(level_ship_count * ship_size * 256);
  const auto work = [&] {
    transfer(entt::snapshot(side.registry), [next = bytes.data()](const auto& value) mutable {
      std::memcpy(next, &value, sizeof value);
      next += sizeof value;
    });
    side.healths.get(roots[0]).current = 1;
    // The loader needs an empty registry. Clearing each storage keeps its memory.
    for (auto [id, storage] : side.registry.storage()) storage.clear();
    side.entities.clear();
    transfer(entt::snapshot_loader(side.registry), [next = bytes.data()](auto& value) mutable {
      std::memcpy(static_cast<void*>(&value), next, sizeof value);
      next += sizeof value;
    });
  };
  measure(state, level_ship_count * ship_size, [] {}, work, [&] { return are_ships(side, roots); });
}
BENCHMARK(entt_rollback)->Name("rollback/entt");

}  // namespace
}  // namespace bench
