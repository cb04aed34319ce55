// A poisoned knight: an event with a rule, one that works like a coroutine, and subscriptions.
#include <cstdio>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

struct Health {
  int current = 0;
};

enum class Cause { sword, poison };
struct Damage {
  int amount = 0;
  Cause cause = Cause::sword;
};
/// The event holds the coroutine's state, and raising it for the next frame is the `yield`.
struct Poison {
  int doses_left = 0;
};

void define_rules(prefab::World& world) {
  prefab::Events& events = world.events();
  events.define<Damage>({.change = [&world](Damage& damage, prefab::Entity victim) {
    int& health = world.get<Health>(victim).current;
    health -= damage.amount;
    if (health <= 0) world.destroy(victim);
  }});
  // It ends with its victim: by default, an event whose source is dead does not run.
  events.define<Poison>({.change = [&events](Poison& poison, prefab::Entity victim) {
    events.raise(Damage{4, Cause::poison}, victim);
    if (poison.doses_left > 1) events.raise_next_frame(Poison{poison.doses_left - 1}, victim);
  }});
}

int main() try {
  prefab::Schema schema;
  schema.component<Health>("Health").field("current", &Health::current);
  const prefab::Library library{schema};
  prefab::World world{library};
  define_rules(world);

  const prefab::Entity knight = world.create(Health{15});
  prefab::Events& events = world.events();
  events.subscribe(
      prefab::Filter<Damage>{}.from(knight).like({.cause = Cause::poison}, &Damage::cause),
      [](const Damage&, prefab::Delivery& delivery) {
        std::printf(" cough");
        delivery.handled = true;
      });
  events.subscribe<Damage>([](const Damage& damage) { std::printf(" clang(%d)", damage.amount); });
  events.subscribe<prefab::Removed<Health>>([](const prefab::Removed<Health>& removed) {
    std::printf(" falls(%d)", removed.last.current);
  });

  events.raise(Poison{.doses_left = 10}, knight);
  events.raise(Damage{5, Cause::sword}, knight);
  for (int frame = 1; frame <= 4; ++frame) {
    std::printf("frame %d:", frame);
    world.run_events().value();
    std::printf("\n");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
