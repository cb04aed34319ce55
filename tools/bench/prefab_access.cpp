#include <prefab/command/recorder.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;

std::vector<Entity> spawn_bullets(PrefabSide& side, std::size_t count) {
  std::vector<Entity> bullets(count);
  side.world.spawn_many(side.bullet, bullets).value();
  return bullets;
}

void record_create(benchmark::State& state) {
  PrefabSide side;
  prefab::Recorder commands(side.library.registry());
  auto made = side.world.query<const Transform, const Velocity, const Health>();
  const auto empty = [&] {
    std::vector<Entity> all;
    made.each([&](Entity entity, const auto&...) { all.push_back(entity); });
    side.destroy(all);
  };
  const auto work = [&] {
    for (std::size_t index = 0; index < bullet_count; ++index) {
      commands.on(commands.reserve())
          .add(Transform{.position = {static_cast<float>(index), 0, 0}})
          .add(bullet_velocity)
          .add(Health{});
    }
    side.world.apply(commands).value();
  };
  measure(state, bullet_count, empty, work, [&] {
    double sum = 0;
    made.each([&](const Transform& transform, const auto&...) { sum += transform.position.x; });
    return side.size() == bullet_count && sum == index_sum(bullet_count);
  });
}
BENCHMARK(record_create)->Name("record_create/prefab");

void record_toggle(benchmark::State& state) {
  PrefabSide side;
  prefab::Recorder commands(side.library.registry());
  std::vector<Entity> entities(bullet_count);
  for (Entity& entity : entities) entity = side.world.create(Transform{}, bullet_velocity);
  auto healthy = side.world.query<Health>();
  std::size_t added = 0;
  const auto work = [&] {
    for (const Entity entity : entities) commands.on(entity).add(Health{});
    side.world.apply(commands).value();
    added = healthy.count();
    for (const Entity entity : entities) commands.on(entity).remove<Health>();
    side.world.apply(commands).value();
  };
  measure(
      state, bullet_count, [] {}, work,
      [&] { return added == bullet_count && healthy.count() == 0; });
}
BENCHMARK(record_toggle)->Name("record_toggle/prefab");

void iterate(benchmark::State& state) {
  PrefabSide side;
  const std::vector<Entity> bullets = spawn_bullets(side, crowd_count);
  auto moving = side.world.query<Transform, const Velocity>();
  float steps = 0;
  const auto work = [&] {
    moving.each(
        [](Transform& transform, const Velocity& velocity) { advance(transform, velocity); });
    ++steps;
  };
  measure(
      state, crowd_count, [] {}, work,
      [&] { return is_bullet(side, bullets.back(), position_after(steps)); });
}
BENCHMARK(iterate)->Name("iterate/prefab");

void get(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> bullets = spawn_bullets(side, crowd_count);
  shuffle(bullets);
  const auto healths = side.world.lookup<const Health>();
  std::size_t total = 0;
  const auto work = [&] {
    std::size_t sum = 0;
    for (const Entity bullet : bullets) sum += healths.get(bullet).current;
    total = sum;
  };
  measure(state, crowd_count, [] {}, work, [&] { return total == crowd_count * 100; });
}
BENCHMARK(get)->Name("get/prefab");

void events(benchmark::State& state) {
  PrefabSide side;
  const std::vector<Entity> sources = spawn_bullets(side, event_source_count);
  std::int64_t total = 0;
  prefab::Events& events = side.world.events();
  events.subscribe<Hit>([&](const Hit& hit) { total += hit.damage; });
  events.subscribe<Heal>([&](const Heal& heal) { total += heal.amount; });
  const auto work = [&] {
    for (std::size_t index = 0; index < crowd_count; index += 2) {
      events.raise(Hit{3, 0}, sources[index % event_source_count]);
      events.raise(Heal{2, 0}, sources[(index + 1) % event_source_count]);
    }
    side.world.run_events().value();
  };
  measure(state, crowd_count, [&] { total = 0; }, work, [&] { return total == event_total; });
}
BENCHMARK(events)->Name("events/prefab");

}  // namespace
}  // namespace bench
