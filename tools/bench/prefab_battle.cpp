#include <battle.hpp>
#include <memory/allocator.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;
using Clock = prefab::Singleton<const Tick>;

void add_systems(prefab::Schedule& schedule, const PrefabSide& side) {
  schedule.add("steer", [](Velocity& velocity, const Transform& own, const Target& target,
                           prefab::Join<const Transform> others) {
    steer(velocity, own, others.get<Transform>(target.entity));
  });
  schedule.add("move", [](Transform& own, const Velocity& velocity) { advance(own, velocity); });
  schedule.add("toggle", [](Entity entity, const Serial& serial, const Burning* burning, Clock tick,
                            prefab::Recorder& commands) {
    if (!tick->toggles(serial)) return;
    burning == nullptr ? commands.on(entity).add(Burning{}) : commands.on(entity).remove<Burning>();
  });
  schedule.add(
      "hit", [](Entity entity, const Serial& serial, Clock tick, prefab::EventOutput<Hit> events) {
        if (tick->hits(serial)) events.raise(Hit{3, 0}, entity);
      });
  schedule.add("replace", [&side](Entity entity, const Serial& serial, const Target& target,
                                  Clock tick, prefab::Recorder& commands) {
    if (!tick->replaces(serial)) return;
    commands.on(entity).destroy();
    commands.call(side.missile, {.args = {side.at(level_position(serial.number)),
                                          side.speed(missile_speed(serial.number)),
                                          side.aim(target.entity), side.serial(serial.number)}});
  });
}

void frame(benchmark::State& state) {
  PrefabSide side;
  prefab::World& world = side.world;
  std::vector<Entity> targets(target_count);
  for (std::size_t index = 0; index < target_count; ++index)
    targets[index] = world.create(Transform{.position = target_position(index)}, Health{});
  for (std::size_t index = 0; index < missile_count; ++index) {
    const prefab::Arguments args{side.at(level_position(index)), side.speed(missile_speed(index)),
                                 side.aim(targets[target_of(index)]),
                                 side.serial(serial_of(index))};
    world.spawn(side.missile, {.args = args}).value();
  }
  std::int64_t damage = 0;
  world.events().subscribe<Hit>([&](const Hit& hit) { damage += hit.damage; });
  Tick& tick = world.emplace_singleton<Tick>();
  prefab::Schedule schedule(world, {.threads = 1});
  add_systems(schedule, side);

  const auto work = [&] {
    schedule.run(time_step).value();
    ++tick.frame;
  };
  for (int frame = 0; frame < 100; ++frame) work();
  measure(
      state, missile_count, [] {}, work,
      [&] {
        std::vector<Entity> missiles;
        world.query<prefab::With<Serial>>().each([&](Entity one) { missiles.push_back(one); });
        return is_battle_after(tick.frame, side, missiles, damage);
      });
  state.counters["allocations"] = static_cast<double>(memory::count_allocations(work));
}
BENCHMARK(frame)->Name("frame/prefab");

}  // namespace
}  // namespace bench
