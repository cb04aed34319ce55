// Baked ships spawned into EnTT. It is held to `spawn_many` by hand, in entt_spawning.cpp.
#include <entt_side.hpp>
#include <prefab/entt/spawner.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

void through_adapter(benchmark::State& state) {
  const PrefabSide baked;
  EnttSide side;
  prefab::EnttSpawner spawner(baked.library.registry(), side.registry);
  spawner.components<Transform, Velocity, Health, Enemy>()
      .component<Aim>("Target", &Aim::entity)
      .hierarchy([](const prefab::EnttFamily& family) {
        return Node{family.parent, family.first_child, family.previous_sibling,
                    family.next_sibling};
      });
  std::vector<entt::entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { side.registry.clear(); },
      [&] { spawner.spawn_many(baked.ship, roots).value(); },
      [&] { return are_ships(side, roots); });
}
BENCHMARK(through_adapter)->Name("entt_adapter/prefab");

}  // namespace
}  // namespace bench
