#include "rules.hpp"

#include <cmath>

#include "campaign_types.hpp"

namespace campaign {
namespace {

void release(Gate& gate, prefab::DeltaTime time, prefab::Recorder& commands) {
  gate.wait -= time.seconds;
  if (gate.wait > 0 || gate.left <= 0) return;
  gate.wait = gate.period;
  --gate.left;
  commands.call(gate.creep);
}

void walk(prefab::Entity creep, Position& position, const Walker& walker, prefab::DeltaTime time,
          prefab::EventOutput<Escaped> events) {
  position.x += walker.speed * time.seconds;
  if (position.x > 10) events.raise(Escaped{}, creep);
}

void shoot(const Gun& gun, const Position& tower,
           prefab::Join<const Position, prefab::With<Health>> creeps,
           prefab::EventOutput<Hit> events) {
  creeps.each([&](prefab::Entity creep, const Position& position) {
    if (std::abs(position.x - tower.x) <= gun.range) events.raise(Hit{gun.damage}, creep);
  });
}

}  // namespace

void add_rules(prefab::World& world, prefab::Schedule& schedule, std::ostream& log) {
  schedule.add("release", release).add("walk", walk).add("shoot", shoot);

  world.events().subscribe<Hit>([&world, &log](const Hit& hit, prefab::Entity creep) {
    Health& health = world.get<Health>(creep);
    health.points -= hit.damage;
    if (health.points > 0) return;
    const int gold = world.get<Bounty>(creep).gold;
    log << world.get<Name>(creep).text.view() << " falls, and drops " << gold << " gold\n";
    world.singleton<Progress>().gold += gold;
    world.destroy(creep);
  });
  world.events().subscribe<Escaped>([&world, &log](const Escaped&, prefab::Entity creep) {
    log << world.get<Name>(creep).text.view() << " escapes\n";
    ++world.singleton<Progress>().escaped;
    world.destroy(creep);
  });
}

bool is_room_cleared(prefab::World& world) {
  bool are_more_to_come = false;
  world.query<const Gate>().each([&](const Gate& gate) { are_more_to_come |= gate.left > 0; });
  return !are_more_to_come && world.query<const Walker>().count() == 0;
}

}  // namespace campaign
