#include <chrono>
#include <cmath>
#include <iostream>
#include <string_view>
#include <thread>

#include <prefab/bundle/library.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"

void release(game::Gate& gate, prefab::DeltaTime time, prefab::Recorder& commands) {
  gate.wait -= time.seconds;
  if (gate.wait > 0) return;
  gate.wait = gate.period;
  commands.call(gate.creep);  // Spawns it once the systems have run.
}

void walk(prefab::Entity creep, game::Position& position, const game::Walker& walker,
          prefab::DeltaTime time, prefab::EventOutput<game::Escaped> events) {
  position.x += walker.speed * time.seconds;
  if (position.x > 10) events.raise(game::Escaped{}, creep);
}

void shoot(const game::Gun& gun, const game::Position& tower,
           prefab::Join<const game::Position, prefab::With<game::Health>> creeps,
           prefab::EventOutput<game::Hit> events) {
  creeps.each([&](prefab::Entity creep, const game::Position& position) {
    if (std::abs(position.x - tower.x) <= gun.range) events.raise(game::Hit{gun.damage}, creep);
  });
}

void remove_creep(prefab::World& world, prefab::Entity creep, const char* fate) {
  std::cout << world.get<game::Name>(creep).text.view() << ' ' << fate << '\n' << std::flush;
  world.destroy(creep);
}

void subscribe(prefab::World& world) {
  world.events().subscribe<game::Hit>([&world](const game::Hit& hit, prefab::Entity creep) {
    game::Health& health = world.get<game::Health>(creep);
    health.points -= hit.damage;
    if (health.points <= 0) remove_creep(world, creep, "falls");
  });
  world.events().subscribe<game::Escaped>([&world](const game::Escaped&, prefab::Entity creep) {
    remove_creep(world, creep, "escapes");
  });
}

int main(int count, char** arguments) {
  const bool live = count > 1 && arguments[1] == std::string_view("--live");

  prefab::Library library{game::schema()};
  prefab::BundleFile file = prefab::BundleFile::open(library, GAME_BUNDLE).value();
  prefab::World world{library};
  prefab::Tracker tracker{world};
  subscribe(world);

  tracker.spawn(library.find("Level").value()).value();
  const prefab::Prefab tower = library.find("Tower").value();
  const auto x = tower.parameter<float>("x").value();
  const auto damage = tower.parameter<int>("damage").value();
  tracker.spawn(tower, {.args = {x(3.0F), damage(3)}}).value();

  prefab::Schedule schedule{world};
  schedule.add("release", release).add("walk", walk).add("shoot", shoot);

  for (int frame = 0; live || frame < 32; ++frame) {
    schedule.run(0.25F).value();
    if (!live) continue;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    if (auto polled = file.poll(); !polled) std::cerr << polled.error().message << '\n';
    if (auto report = tracker.update().value(); !report.empty()) std::cerr << report.to_string();
  }
}
