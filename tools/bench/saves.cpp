// Saves a million entities, in ships, to memory, and loads them into a new world. Neither side
// compresses. EnTT's archive is a plain copy of each value: it has no types, checks or checksum.
#include <cstring>
#include <optional>

#include <entt_side.hpp>
#include <prefab/save/save.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

template <class Side, class Handle>
struct Fleet {
  explicit Fleet(std::size_t entity_count) : roots(entity_count / ship_size) {}

  Side side;
  std::vector<Handle> roots;
  std::vector<std::byte> bytes;
  std::optional<Side> loaded;
};

struct PrefabFleet : Fleet<PrefabSide, prefab::Entity> {
  explicit PrefabFleet(std::size_t entity_count) : Fleet(entity_count) {
    side.world.spawn_many(side.ship, roots).value();
  }
  void save() { bytes = prefab::save_world(side.world, {.level = 0}).value(); }
  void load() { prefab::load_world(loaded->world, bytes).value(); }
};

struct EnttFleet : Fleet<EnttSide, entt::entity> {
  explicit EnttFleet(std::size_t entity_count) : Fleet(entity_count) {
    for (entt::entity& root : roots) root = side.spawn_ship();
  }
  void save() {
    bytes = std::vector<std::byte>();
    transfer(entt::snapshot(side.registry), [this](const auto& value) {
      const auto* const first = reinterpret_cast<const std::byte*>(&value);
      bytes.insert(bytes.end(), first, first + sizeof value);
    });
  }
  void load() {
    transfer(entt::snapshot_loader(loaded->registry), [next = bytes.data()](auto& value) mutable {
      std::memcpy(static_cast<void*>(&value), next, sizeof value);
      next += sizeof value;
    });
  }
};

template <class Fleet>
void saving(benchmark::State& state) {
  Fleet fleet(static_cast<std::size_t>(state.range(0)));
  const auto check = [&] {
    fleet.loaded.emplace();
    fleet.load();
    return are_ships(*fleet.loaded, fleet.roots);
  };
  measure(state, fleet.roots.size() * ship_size, [] {}, [&] { fleet.save(); }, check);
  state.counters["bytes"] = static_cast<double>(fleet.bytes.size());
}

template <class Fleet>
void loading(benchmark::State& state) {
  Fleet fleet(static_cast<std::size_t>(state.range(0)));
  fleet.save();
  measure(
      state, fleet.roots.size() * ship_size, [&] { fleet.loaded.emplace(); }, [&] { fleet.load(); },
      [&] { return are_ships(*fleet.loaded, fleet.roots); });
}

BENCHMARK(saving<PrefabFleet>)->Name("save/prefab")->Arg(crowd_count);
BENCHMARK(saving<EnttFleet>)->Name("save/entt")->Arg(crowd_count);
BENCHMARK(loading<PrefabFleet>)->Name("load_save/prefab")->Arg(crowd_count);
BENCHMARK(loading<EnttFleet>)->Name("load_save/entt")->Arg(crowd_count);

void at_two_sizes(benchmark::internal::Benchmark* row) {
  row->Arg(crowd_count / 10)->Arg(crowd_count)->Unit(benchmark::kMicrosecond);
}
BENCHMARK(saving<PrefabFleet>)->Name("scaling/save")->Apply(at_two_sizes);
BENCHMARK(loading<PrefabFleet>)->Name("scaling/load_save")->Apply(at_two_sizes);

}  // namespace
}  // namespace bench
