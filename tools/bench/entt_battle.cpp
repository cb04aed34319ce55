#include <entt/signal/dispatcher.hpp>

#include <battle.hpp>
#include <entt_side.hpp>

namespace bench {
namespace {

struct SourcedHit {
  Hit hit;
  entt::entity source;
};

struct Battle {
  EnttSide side;
  decltype(side.registry.group<Transform, Velocity, Aim, Serial>()) missiles =
      side.registry.group<Transform, Velocity, Aim, Serial>();
  entt::dispatcher dispatcher;
  std::vector<entt::entity> spent;
  Tick tick;
  std::int64_t damage = 0;

  void hear(const SourcedHit& event) {
    if (side.registry.valid(event.source)) damage += event.hit.damage;
  }

  void launch(std::size_t index, entt::entity target) {
    side.spawn_missile(level_position(index), missile_speed(index), target, serial_of(index));
  }

  void run_frame() {
    missiles.each([&](const Transform& own, Velocity& velocity, const Aim& aim, const Serial&) {
      steer(velocity, own, side.transforms.get(aim.entity));
    });
    missiles.each([](Transform& own, const Velocity& velocity, const Aim&, const Serial&) {
      advance(own, velocity);
    });
    const Tick now = tick;
    for (const auto [entity, serial] : side.serials.each()) {
      if (now.toggles(serial) && !side.burning.remove(entity)) side.burning.emplace(entity);
    }
    for (const auto [entity, serial] : side.serials.each()) {
      if (now.hits(serial)) dispatcher.enqueue(SourcedHit{{3, 0}, entity});
    }
    spent.clear();
    for (const auto [entity, serial] : side.serials.each()) {
      if (now.replaces(serial)) spent.push_back(entity);
    }
    for (const entt::entity entity : spent) {
      const std::int32_t serial = side.serials.get(entity).number;
      const entt::entity target = side.target(entity);
      side.registry.destroy(entity);
      launch(serial, target);
    }
    dispatcher.update();
    ++tick.frame;
  }
};

void frame(benchmark::State& state) {
  Battle battle;
  EnttSide& side = battle.side;
  std::vector<entt::entity> targets(target_count);
  side.entities.generate(targets.begin(), targets.end());
  for (std::size_t index = 0; index < target_count; ++index) {
    side.transforms.emplace(targets[index], Transform{.position = target_position(index)});
    side.healths.emplace(targets[index]);
  }
  for (std::size_t index = 0; index < missile_count; ++index)
    battle.launch(index, targets[target_of(index)]);
  battle.dispatcher.sink<SourcedHit>().connect<&Battle::hear>(battle);

  auto work = [&] { battle.run_frame(); };
  for (int frame = 0; frame < 100; ++frame) run_inlined(work);
  measure(
      state, missile_count, [] {}, work,
      [&] {
        const std::vector<entt::entity> missiles(battle.missiles.begin(), battle.missiles.end());
        return is_battle_after(battle.tick.frame, side, missiles, battle.damage);
      });
}
BENCHMARK(frame)->Name("frame/entt");

}  // namespace
}  // namespace bench
