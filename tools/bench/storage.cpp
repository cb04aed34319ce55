// The same component in an archetype and gapped, on a share of 100,000 bullets. A heavy bullet has
// 512 more bytes of components.
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;
using prefab::Storage;

struct Stunned {
  float seconds = 1;
};

struct Ballast {
  std::array<float, 128> weights{};
};

struct StunnedCrowd {
  StunnedCrowd(Storage storage, std::int64_t percent) : library(with_stunned(storage)) {
    library.load(game_bundle()).value();
    world.spawn_many(library.find("Bullet").value(), chosen).value();
    shuffle(chosen);
    chosen.resize(bullet_count / 100 * percent);
  }

  static prefab::Schema with_stunned(Storage storage) {
    prefab::Schema types = schema();
    types.component<Stunned>("Stunned", storage).field("seconds", &Stunned::seconds);
    types.opaque<Ballast>();
    return types;
  }

  void stun() {
    for (const Entity entity : chosen) world.add(entity, Stunned{});
  }

  prefab::Library library;
  prefab::World world{library};
  std::vector<Entity> chosen = std::vector<Entity>(bullet_count);
};

void storage_toggle(benchmark::State& state, Storage storage) {
  StunnedCrowd crowd(storage, state.range(0));
  if (state.range(1) != 0) {
    for (const Entity entity : crowd.chosen) crowd.world.add(entity, Ballast{});
  }
  std::size_t removed = 0;
  const auto work = [&] {
    crowd.stun();
    for (const Entity entity : crowd.chosen) removed += crowd.world.remove<Stunned>(entity) ? 1 : 0;
  };
  measure(
      state, crowd.chosen.size(), [&] { removed = 0; }, work,
      [&] { return removed == crowd.chosen.size(); });
}
BENCHMARK_CAPTURE(storage_toggle, archetype, Storage::archetype)
    ->ArgNames({"percent", "heavy"})
    ->ArgsProduct({{1, 50}, {0, 1}});
BENCHMARK_CAPTURE(storage_toggle, gapped, Storage::gapped)
    ->ArgNames({"percent", "heavy"})
    ->ArgsProduct({{1, 50}, {0, 1}});

void storage_query(benchmark::State& state, Storage storage) {
  StunnedCrowd crowd(storage, state.range(0));
  crowd.stun();
  auto stunned = crowd.world.query<Velocity, const Stunned>();
  const auto work = [&] {
    stunned.each([](Velocity& velocity, const Stunned& stun) { velocity.linear.x = stun.seconds; });
  };
  measure(
      state, crowd.chosen.size(), [] {}, work,
      [&] { return crowd.world.get<Velocity>(crowd.chosen.back()).linear.x == 1; });
}
BENCHMARK_CAPTURE(storage_query, archetype, Storage::archetype)
    ->ArgName("percent")
    ->Arg(1)
    ->Arg(50);
BENCHMARK_CAPTURE(storage_query, gapped, Storage::gapped)->ArgName("percent")->Arg(1)->Arg(50);

}  // namespace
}  // namespace bench
