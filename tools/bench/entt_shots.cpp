// EnTT makes its changes at once, so one function stands against both our spawns and our calls.
#include <entt_side.hpp>
#include <shots.hpp>

namespace bench {
namespace {

entt::entity spawn_flare(EnttSide& side, prefab::Quat facing, const Glow& glow) {
  const entt::entity entity = side.entities.generate();
  side.transforms.emplace(entity, Transform{.rotation = facing});
  side.healths.emplace(entity);
  side.glows.emplace(entity, glow);
  return entity;
}

entt::entity fire(EnttSide& side, Shape shape, std::size_t index, entt::entity target) {
  const prefab::Vec3 at = level_position(index);
  if (shape == Shape::missile)
    return side.spawn_missile(at, missile_speed(index), target, serial_of(index));
  if (shape == Shape::flare) return spawn_flare(side, flare_facing(index), flare_glow(index));
  if (shape == Shape::ship) return side.spawn_ship(at);
  const entt::entity shot = side.spawn_shot(at);
  if (shape == Shape::burning_shot) side.burning.emplace(shot);
  return shot;
}

template <Shape Fired>
void one_by_one(benchmark::State& state) {
  EnttSide side;
  entt::entity target = entt::null;
  std::vector<entt::entity> roots(shot_count);
  const auto empty = [&] {
    side.registry.clear();
    target = side.entities.generate();
  };
  const auto work = [&] {
    for (std::size_t index = 0; index < shot_count; ++index)
      roots[index] = fire(side, shape_at(Fired, index), index, target);
  };
  measure(state, shot_count, empty, work, [&] { return have_shape(side, roots, Fired, target); });
}
BENCHMARK(one_by_one<Shape::shot>)->Name("shot/entt");
BENCHMARK(one_by_one<Shape::shot>)->Name("create/entt");
BENCHMARK(one_by_one<Shape::shot>)->Name("recorded_shot/entt");
BENCHMARK(one_by_one<Shape::missile>)->Name("missile/entt");
BENCHMARK(one_by_one<Shape::missile>)->Name("recorded_missile/entt");
BENCHMARK(one_by_one<Shape::flare>)->Name("flare/entt");
BENCHMARK(one_by_one<Shape::flare>)->Name("recorded_flare/entt");
BENCHMARK(one_by_one<Shape::kinds>)->Name("kinds_in_turn/entt");
BENCHMARK(one_by_one<Shape::kinds>)->Name("recorded_kinds/entt");
BENCHMARK(one_by_one<Shape::ship>)->Name("recorded_ship/entt");
BENCHMARK(one_by_one<Shape::burning_shot>)->Name("recorded_mixed/entt");

void many_shots(benchmark::State& state) {
  EnttSide side;
  const std::vector<prefab::Vec3> positions = level_positions(bullet_count);
  std::vector<entt::entity> shots(bullet_count);
  const auto work = [&] {
    side.spawn_bullets(shots);
    // The storage was empty, so from its far end its values are in the order of `shots`.
    auto position = positions.begin();
    for (auto own = side.transforms.rbegin(); own != side.transforms.rend(); ++own)
      own->position = *position++;
  };
  measure(
      state, bullet_count, [&] { side.registry.clear(); }, work,
      [&] { return are_shots(side, shots); });
}
BENCHMARK(many_shots)->Name("many_shots/entt");

}  // namespace
}  // namespace bench
