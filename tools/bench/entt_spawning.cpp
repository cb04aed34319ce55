#include <cstring>
#include <optional>

#include <entt_side.hpp>

namespace bench {
namespace {

void spawn_each(EnttSide& side, std::vector<entt::entity>& roots) {
  for (entt::entity& root : roots) root = side.spawn_ship();
}

void spawn_placed(EnttSide& side, std::vector<entt::entity>& roots) {
  for (std::size_t ship = 0; ship < roots.size(); ++ship)
    roots[ship] = side.spawn_ship(level_position(ship));
}

void spawn_one(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { side.registry.clear(); },
      [&] { spawn_each(side, roots); }, [&] { return are_ships(side, roots); });
}
BENCHMARK(spawn_one)->Name("spawn_one/entt");

void spawn_churned(benchmark::State& state) {
  std::optional<EnttSide> side;
  std::vector<entt::entity> roots;
  const auto churn = [&] {
    roots.resize(2 * ship_count);
    spawn_each(side.emplace(), roots);
    shuffle(roots);
    roots.resize(ship_count);
    for (const entt::entity root : roots) side->destroy_tree(root);
  };
  measure(
      state, ship_count * ship_size, churn, [&] { spawn_each(*side, roots); },
      [&] { return are_ships(*side, roots, ship_count); });
}
BENCHMARK(spawn_churned)->Name("spawn_churned/entt");

void spawn_with_arguments(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> roots(ship_count);
  measure(
      state, ship_count * ship_size, [&] { side.registry.clear(); },
      [&] { spawn_placed(side, roots); },
      [&] { return are_placed_ships(side, roots, ship_count); });
}
BENCHMARK(spawn_with_arguments)->Name("spawn_with_arguments/entt");

void spawn_many(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> parts(ship_count * ship_size);
  measure(
      state, parts.size(), [&] { side.registry.clear(); }, [&] { side.spawn_ships(parts); },
      [&] { return are_ships(side, std::vector(parts.begin(), parts.begin() + ship_count)); });
}
BENCHMARK(spawn_many)->Name("spawn_many/entt");
BENCHMARK(spawn_many)->Name("entt_adapter/entt");

void spawn_bullets(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> bullets(bullet_count);
  measure(
      state, bullet_count, [&] { side.registry.clear(); }, [&] { side.spawn_bullets(bullets); },
      [&] { return are_bullets(side, bullets); });
}
BENCHMARK(spawn_bullets)->Name("spawn_bullets/entt");

void destroy(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> roots(ship_count);
  std::vector<entt::entity> all;
  // Gathering the trees and destroying them as one range is faster than `destroy_tree` on each.
  const auto work = [&] {
    all = roots;
    for (std::size_t next = 0; next < all.size(); ++next) {
      for (entt::entity child = side.nodes.get(all[next]).first_child; child != entt::null;
           child = side.nodes.get(child).next) {
        all.push_back(child);
      }
    }
    side.registry.destroy(all.begin(), all.end());
  };
  measure(
      state, ship_count * ship_size, [&] { spawn_each(side, roots); }, work,
      [&] { return side.size() == 0 && !side.registry.valid(roots.back()); });
}
BENCHMARK(destroy)->Name("destroy/entt");

void load_level(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> roots(level_ship_count);
  spawn_placed(side, roots);
  std::vector<std::byte> bytes;
  transfer(entt::snapshot(side.registry), [&](const auto& value) {
    bytes.resize(bytes.size() + sizeof value);
    std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
  });
  const auto empty = [&] {
    side.registry.clear();
    side.entities.clear();
  };
  const auto load = [&] {
    transfer(entt::snapshot_loader(side.registry), [next = bytes.data()](auto& value) mutable {
      std::memcpy(static_cast<void*>(&value), next, sizeof value);
      next += sizeof value;
    });
  };
  measure(state, level_ship_count * ship_size, empty, load, [&] {
    return side.size() == level_ship_count * ship_size &&
           are_placed_ships(side, roots, level_ship_count);
  });
}
BENCHMARK(load_level)->Name("load_level/entt");
// EnTT has no compressed form, so this is held to its plain one.
BENCHMARK(load_level)->Name("load_level_zstd/entt");

void resident_memory(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["bytes_per_entity"] = resident_growth([] {
                                           static EnttSide side;
                                           for (std::size_t ship = 0; ship < ship_count; ++ship)
                                             side.spawn_ship();
                                         }) /
                                         (ship_count * ship_size);
  }
}
BENCHMARK(resident_memory)->Name("memory/entt")->Iterations(1);

}  // namespace
}  // namespace bench
