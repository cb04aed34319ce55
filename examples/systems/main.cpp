// Sparks that are launched, rise and burn out, with the same result on one thread and on four.
#include <cstdint>
#include <cstdio>

#include <prefab/bundle/library.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/hash.hpp>

struct Height {
  float metres = 0;
};
struct Climb {
  float speed = 0;
};
struct Launch {
  int sparks = 0;
};
struct BurnedOut {};

/// It names no component, so it runs once a frame.
void launch(prefab::Input<const Launch> orders, prefab::Recorder& commands) {
  orders.each([&](const Launch& order) {
    for (int spark = 1; spark <= order.sparks; ++spark) {
      commands.on(commands.reserve()).add(Height{}).add(Climb{static_cast<float>(spark)});
    }
  });
}

void rise(Height& height, const Climb& climb, prefab::DeltaTime time) {
  height.metres += climb.speed * time.seconds;
}

class BurnOut {
 public:
  explicit BurnOut(float ceiling) : ceiling_(ceiling) {}

  void operator()(prefab::Entity spark, const Height& height, prefab::Recorder& commands,
                  prefab::EventOutput<BurnedOut> events) const {
    if (height.metres <= ceiling_) return;
    commands.on(spark).destroy();
    events.raise(BurnedOut{});
  }

 private:
  float ceiling_;
};

std::uint64_t play(const prefab::Library& library, std::size_t threads) {
  prefab::World world{library};
  int burned_out = 0;
  world.events().subscribe<BurnedOut>([&](const BurnedOut&) { ++burned_out; });

  prefab::Schedule schedule{world, {.threads = threads}};
  schedule.add("launch", launch, {.phase = prefab::Phase::input})
      .add_split("rise", rise, 128)
      .add_split("burn out", BurnOut(600), 128);
  if (threads == 1) std::printf("%s", schedule.to_graphviz().value().c_str());

  schedule.push_input(Launch{1000});
  for (int frame = 0; frame < 5; ++frame) schedule.run(0.25F).value();
  std::printf("threads %zu: %d burned out, %zu left\n", threads, burned_out, world.size());
  return prefab::world_hash(world);
}

int main() try {
  prefab::Schema schema;
  schema.component<Height>("Height").field("metres", &Height::metres);
  schema.component<Climb>("Climb").field("speed", &Climb::speed);
  const prefab::Library library{schema};
  const std::uint64_t serial = play(library, 1);
  std::puts(play(library, 4) == serial ? "the same world" : "another world");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
