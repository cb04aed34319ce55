#include <memory/allocator.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab_side.hpp>
#include <shots.hpp>

namespace bench {
namespace {

using prefab::Entity;

struct Armoury : PrefabSide {
  Entity target = world.create();
  prefab::Prefab flare = library.find("Flare").value();
  prefab::Parameter<prefab::Quat> facing = flare.parameter<prefab::Quat>("facing").value();
  prefab::Parameter<prefab::Text> label = flare.parameter<prefab::Text>("label").value();
  prefab::Parameter<float> strength = flare.parameter<float>("strength").value();
  prefab::Parameter<Team> team = flare.parameter<Team>("team").value();
  prefab::Parameter<bool> blinks = flare.parameter<bool>("blinks").value();

  /// Gives `make(prefab, options)`, where that is a spawn or a call.
  template <class Options, class Make>
  auto fire(Shape shape, std::size_t index, Make make) {
    if (shape == Shape::missile) {
      return make(missile, Options{.args = {at(level_position(index)), speed(missile_speed(index)),
                                            aim(target), serial(serial_of(index))}});
    }
    if (shape == Shape::flare) {
      const Glow glow = flare_glow(index);
      return make(flare,
                  Options{.args = {facing(flare_facing(index)), label(glow.label),
                                   strength(glow.strength), team(glow.team), blinks(glow.blinks)}});
    }
    return make(shape == Shape::ship ? ship : shot, Options{.args = {at(level_position(index))}});
  }

  /// A call hands back no real entities. Each kind has an archetype of its own, whose rows are in
  /// the order of the calls.
  std::vector<Entity> called(Shape shape) {
    std::array<std::vector<Entity>, 3> kinds;
    world.query<prefab::With<Health>>().each([&](Entity entity) {
      if (world.parent(entity)) return;
      const bool is_mixed = shape == Shape::kinds;
      kinds[!is_mixed                   ? 0
            : world.has<Glow>(entity)   ? 2
            : world.has<Serial>(entity) ? 1
                                        : 0]
          .push_back(entity);
    });
    if (shape != Shape::kinds) return kinds[0];
    std::vector<Entity> roots(kinds[0].size() + kinds[1].size() + kinds[2].size());
    for (std::size_t index = 0; index < roots.size(); ++index)
      roots[index] = kinds[index % 3].at(index / 3);
    return roots;
  }
};

template <Shape Fired>
void direct(benchmark::State& state) {
  Armoury side;
  std::vector<Entity> roots(shot_count);
  const auto spawn = [&](prefab::Prefab prefab, const prefab::SpawnOptions& options) {
    return side.world.spawn(prefab, options).value();
  };
  const auto work = [&] {
    for (std::size_t index = 0; index < shot_count; ++index)
      roots[index] = side.fire<prefab::SpawnOptions>(shape_at(Fired, index), index, spawn);
  };
  measure(
      state, shot_count, [&] { side.destroy(roots); }, work,
      [&] { return have_shape<PrefabSide>(side, roots, Fired, side.target); });
  side.destroy(roots);
  state.counters["allocations"] = static_cast<double>(memory::count_allocations(work));
}
BENCHMARK(direct<Shape::shot>)->Name("shot/prefab");
BENCHMARK(direct<Shape::missile>)->Name("missile/prefab");
BENCHMARK(direct<Shape::flare>)->Name("flare/prefab");
BENCHMARK(direct<Shape::kinds>)->Name("kinds_in_turn/prefab");

template <Shape Fired>
void recorded(benchmark::State& state) {
  Armoury side;
  prefab::Recorder commands(side.library.registry());
  const auto call = [&](prefab::Prefab prefab, const prefab::CallOptions& options) {
    const prefab::EntityRange made = commands.call(prefab, options);
    if constexpr (Fired == Shape::burning_shot) commands.on(made[0]).add(Burning{});
  };
  const auto work = [&] {
    for (std::size_t first = 0; first < shot_count; first += calls_in_a_frame) {
      for (std::size_t index = first; index < first + calls_in_a_frame; ++index)
        side.fire<prefab::CallOptions>(shape_at(Fired, index), index, call);
      side.world.apply(commands).value();
    }
  };
  const auto empty = [&] { side.destroy(side.called(Fired)); };
  measure(state, shot_count, empty, work,
          [&] { return have_shape<PrefabSide>(side, side.called(Fired), Fired, side.target); });
  empty();
  state.counters["allocations"] = static_cast<double>(memory::count_allocations(work));
}
BENCHMARK(recorded<Shape::shot>)->Name("recorded_shot/prefab");
BENCHMARK(recorded<Shape::missile>)->Name("recorded_missile/prefab");
BENCHMARK(recorded<Shape::ship>)->Name("recorded_ship/prefab");
BENCHMARK(recorded<Shape::flare>)->Name("recorded_flare/prefab");
BENCHMARK(recorded<Shape::kinds>)->Name("recorded_kinds/prefab");
BENCHMARK(recorded<Shape::burning_shot>)->Name("recorded_mixed/prefab");

void many_shots(benchmark::State& state) {
  PrefabSide side;
  const std::vector<prefab::Vec3> positions = level_positions(bullet_count);
  std::vector<Entity> shots(bullet_count);
  measure(
      state, bullet_count, [&] { side.destroy(shots); },
      [&] { side.world.spawn_many(side.shot, shots, {side.at(positions)}).value(); },
      [&] { return are_shots(side, shots); });
}
BENCHMARK(many_shots)->Name("many_shots/prefab");

void create(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> shots(shot_count);
  const auto work = [&] {
    for (std::size_t index = 0; index < shot_count; ++index) {
      shots[index] = side.world.create(Transform{.position = level_position(index)},
                                       bullet_velocity, Health{}, Enemy{});
    }
  };
  measure(
      state, shot_count, [&] { side.destroy(shots); }, work,
      [&] { return are_shots(side, shots); });
}
BENCHMARK(create)->Name("create/prefab");

}  // namespace
}  // namespace bench
