// Loads the sample's bundle, spawns from it, handles events and prints what the world then holds.
#include <iostream>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"

namespace {

void print_tree(const prefab::World& world, prefab::Entity entity, std::size_t depth = 0) {
  std::cout << std::string(2 * depth, ' ') << world.get<game::Label>(entity).text.view();
  if (const auto* health = world.try_get<game::Health>(entity)) {
    std::cout << ", health " << health->current << '/' << health->max;
  }
  if (const auto* weapon = world.try_get<game::Weapon>(entity)) {
    std::cout << ", fires " << weapon->projectile.name() << " for " << weapon->damage;
  }
  std::cout << '\n';
  for (const prefab::Entity child : world.children(entity)) print_tree(world, child, depth + 1);
}

void play(const char* bundle) {
  prefab::Library library{game::schema()};
  library.load(bundle).value();
  std::cout << "Loaded " << library.prefabs().size() << " prefabs\n";

  prefab::World world{library};
  world.events().subscribe<game::PlaySound>(
      [](const game::PlaySound& sound) { std::cout << "Playing " << sound.clip.view() << '\n'; });
  world.events().subscribe<game::Hit>([&](const game::Hit& hit) {
    world.get<game::Health>(hit.target).current -= hit.damage;
    std::cout << world.get<game::Label>(hit.target).text.view() << " takes " << hit.damage
              << " damage\n";
  });

  const prefab::Prefab frigate = library.find("Frigate").value();
  const auto firepower = frigate.parameter<int>("firepower").value();
  const prefab::Entity player = world.spawn(frigate, {.args = {firepower(25)}}).value();
  const prefab::Entity pirate = world.spawn(library.find("Raider").value()).value();

  for (const prefab::Entity turret : world.get<game::Battery>(player).turrets) {
    world.events().raise(game::Hit{pirate, world.get<game::Weapon>(turret).damage}, turret);
  }
  world.run_events().value();

  print_tree(world, player);
  print_tree(world, pirate);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    play(count > 1 ? arguments[1] : GAME_BUNDLE);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "minimal: " << error.what() << '\n';
    return 1;
  }
}
