#include <entt/signal/dispatcher.hpp>

#include <entt_side.hpp>

namespace bench {
namespace {

std::vector<entt::entity> spawn_bullets(EnttSide& side, std::size_t count) {
  std::vector<entt::entity> bullets(count);
  side.spawn_bullets(bullets);
  return bullets;
}

void record_create(benchmark::State& state) {
  EnttSide side;
  const auto work = [&] {
    for (std::size_t index = 0; index < bullet_count; ++index) {
      const entt::entity entity = side.entities.generate();
      side.transforms.emplace(entity, Transform{.position = {static_cast<float>(index), 0, 0}});
      side.velocities.emplace(entity, bullet_velocity);
      side.healths.emplace(entity);
    }
  };
  measure(
      state, bullet_count, [&] { side.registry.clear(); }, work,
      [&] {
        double sum = 0;
        for (const Transform& transform : side.transforms) sum += transform.position.x;
        return side.size() == bullet_count && sum == index_sum(bullet_count);
      });
}
BENCHMARK(record_create)->Name("record_create/entt");

void record_toggle(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> entities(bullet_count);
  side.entities.generate(entities.begin(), entities.end());
  side.transforms.insert(entities.begin(), entities.end());
  side.velocities.insert(entities.begin(), entities.end(), bullet_velocity);
  std::size_t added = 0;
  const auto work = [&] {
    for (const entt::entity entity : entities) side.healths.emplace(entity);
    added = side.healths.size();
    for (const entt::entity entity : entities) side.healths.erase(entity);
  };
  measure(
      state, bullet_count, [] {}, work,
      [&] { return added == bullet_count && side.healths.empty(); });
}
BENCHMARK(record_toggle)->Name("record_toggle/entt");

void iterate(benchmark::State& state) {
  EnttSide side;
  const auto moving = side.registry.group<Transform, const Velocity>();
  const std::vector<entt::entity> bullets = spawn_bullets(side, crowd_count);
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
BENCHMARK(iterate)->Name("iterate/entt");

void get(benchmark::State& state) {
  EnttSide side;
  std::vector<entt::entity> bullets = spawn_bullets(side, crowd_count);
  shuffle(bullets);
  const auto& healths = side.healths;
  std::size_t total = 0;
  const auto work = [&] {
    std::size_t sum = 0;
    for (const entt::entity bullet : bullets) sum += healths.get(bullet).current;
    total = sum;
  };
  measure(state, crowd_count, [] {}, work, [&] { return total == crowd_count * 100; });
}
BENCHMARK(get)->Name("get/entt");

template <class Event>
struct Sourced {
  Event event;
  entt::entity source;
};

struct Tally {
  const EnttSide::Storage<entt::entity>& entities;
  std::int64_t total = 0;

  bool is_alive(entt::entity source) const {
    return entities.contains(source) && entities.index(source) < entities.free_list();
  }
  void hit(const Sourced<Hit>& hit) {
    if (is_alive(hit.source)) total += hit.event.damage;
  }
  void heal(const Sourced<Heal>& heal) {
    if (is_alive(heal.source)) total += heal.event.amount;
  }
};

void events(benchmark::State& state) {
  EnttSide side;
  const std::vector<entt::entity> sources = spawn_bullets(side, event_source_count);
  Tally tally{side.entities};
  entt::dispatcher dispatcher;
  dispatcher.sink<Sourced<Hit>>().connect<&Tally::hit>(tally);
  dispatcher.sink<Sourced<Heal>>().connect<&Tally::heal>(tally);
  const auto work = [&] {
    for (std::size_t index = 0; index < crowd_count; index += 2) {
      dispatcher.enqueue(Sourced<Hit>{{3, 0}, sources[index % event_source_count]});
      dispatcher.enqueue(Sourced<Heal>{{2, 0}, sources[(index + 1) % event_source_count]});
    }
    dispatcher.update();
  };
  measure(
      state, crowd_count, [&] { tally.total = 0; }, work,
      [&] { return tally.total == event_total; });
}
BENCHMARK(events)->Name("events/entt");

}  // namespace
}  // namespace bench
