// A frame of two independent, compute-bound systems, on one thread and on two.
#include <cmath>

#include <memory/allocator.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

/// Converges on 2, slowly.
float settle(float value) {
  for (int round = 0; round < 64; ++round) value = std::sqrt(value + 2);
  return value;
}

void two_systems(benchmark::State& state) {
  PrefabSide side;
  std::vector<prefab::Entity> bullets(ship_count);
  side.world.spawn_many(side.bullet, bullets).value();
  prefab::Schedule schedule(side.world, {.threads = static_cast<std::size_t>(state.range(0))});
  schedule.add("place",
               [](Transform& transform) { transform.position.x = settle(transform.position.x); });
  schedule.add("steer", [](Velocity& velocity) { velocity.linear.x = settle(velocity.linear.x); });
  measure(
      state, bullets.size(), [] {}, [&] { schedule.run(time_step).value(); },
      [&] {
        return side.world.get<Transform>(bullets.back()).position.x > 1.99F &&
               side.world.get<Velocity>(bullets.back()).linear.x > 1.99F;
      });
}
BENCHMARK(two_systems)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime();

/// Each frame, split systems wear bullets down, replace the spent ones, and raise events.
void busy_frame(benchmark::State& state) {
  PrefabSide side;
  std::vector<prefab::Entity> bullets(ship_count);
  side.world.spawn_many(side.bullet, bullets).value();
  for (std::size_t index = 0; index < bullets.size(); ++index) {
    side.world.get<Health>(bullets[index]).current = static_cast<std::int32_t>(1 + index % 100);
  }
  std::size_t hits = 0;
  side.world.events().subscribe<Hit>([&](const Hit&) { ++hits; });
  prefab::Schedule schedule(side.world, {.threads = 2});
  schedule.add_split("move", advance, 1024);
  schedule.add_split(
      "wear",
      [&](prefab::Entity entity, Health& health, prefab::Recorder& commands,
          prefab::EventOutput<Hit> events) {
        if (--health.current != 0) return;
        commands.on(entity).destroy();
        commands.call(side.bullet);
        events.raise(Hit{});
      },
      1024);
  const auto hundred_frames = [&] {
    for (int frame = 0; frame < 100; ++frame) schedule.run(time_step).value();
  };
  for (int round = 0; round < 5; ++round) hundred_frames();
  measure(state, 100, [&] { hits = 0; }, hundred_frames, [&] { return hits == bullets.size(); });
  state.counters["allocations"] = static_cast<double>(memory::count_allocations(hundred_frames));
}
BENCHMARK(busy_frame)->UseRealTime();

}  // namespace
}  // namespace bench
