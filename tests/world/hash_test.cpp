#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <set>

#include <prefab/bundle/library.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>

#include "support/specimens.hpp"

namespace prefab::specimen {
namespace {

/// The hash of a ship's world after `change`, in a library of its own.
std::uint64_t hash_after(const std::function<void(World&, Entity ship)>& change) {
  const Library library{schema()};
  World world{library};
  change(world, world.spawn(ship(library.registry())).value());
  return world_hash(world);
}

TEST(WorldHash, HandlesCountByContent) {
  const Library one{schema()};
  const Library other{schema()};
  World first{one};
  World second{other};
  first.spawn(ship(one.registry())).value();
  const Entity root = second.spawn(ship(other.registry())).value();
  second.get<Sprite>(root).caption = other.registry().text("Größe");
  EXPECT_EQ(world_hash(first), world_hash(second));
}

TEST(WorldHash, PaddingSpareSlotsAndInactiveCasesDoNotCount) {
  const auto filled_with = [](int filler) {
    return hash_after([=](World& world, Entity ship) {
      auto* badge = reinterpret_cast<std::byte*>(&world.get<Badge>(ship));
      std::memset(badge + sizeof(bool), filler, offsetof(Badge, weight) - sizeof(bool));
      Shape& shape = world.get<Collider>(ship).shape;
      shape.tag = 1;
      shape.tether.to.generation = filler;
      auto* squad = reinterpret_cast<std::byte*>(&world.get<Squad>(ship));
      std::memset(squad + sizeof(Squad::members) - sizeof(Entity), filler, sizeof(Entity));
    });
  };
  EXPECT_EQ(filled_with(0), filled_with(0x55));
}

TEST(WorldHash, EveryKindOfChangeCounts) {
  const std::vector<std::function<void(World&, Entity)>> changes{
      [](World&, Entity) {},
      [](World& world, Entity) { world.create(); },
      [](World& world, Entity) {
        world.destroy(world.create());
        world.create();
      },
      [](World& world, Entity ship) {
        world.set_parent(*world.children(ship).begin(), ship).value();
      },
      [](World& world, Entity ship) {
        world.set_parent(*world.children(ship).begin(), {}).value();
      },
      [](World& world, Entity ship) { world.remove<Enemy>(ship); },
      [](World& world, Entity ship) { world.add(ship, Target{}); },
      [](World& world, Entity ship) { world.add(ship, Target{ship}); },
      [](World& world, Entity ship) { world.add(ship, Secret{}); },
      [](World& world, Entity ship) { world.add(ship, Secret{ship}); },
      [](World& world, Entity ship) { world.get<Badge>(ship).weight = 2; },
      [](World& world, Entity ship) { world.get<Collider>(ship).shape.tag = 0; },
      [](World& world, Entity ship) { world.get<Collider>(ship).shape.tag = 3; },
      [](World& world, Entity ship) {
        world.get<Sprite>(ship).image = world.registry().asset("b.png");
      },
      [](World& world, Entity ship) {
        world.get<Loot>(ship).drops =
            world.registry().list({Drop{world.registry().prefab("Other"), 2}});
      },
      [](World& world, Entity ship) {
        world.get<Loot>(ship).prices =
            world.registry().map<std::int32_t>({{"oak", 3}, {"gem", 900}});
      },
      [](World& world, Entity ship) {
        world.get<Loot>(ship).prices =
            world.registry().map<std::int32_t>({{"ore", 4}, {"gem", 900}});
      },
  };
  std::set<std::uint64_t> hashes;
  for (const auto& change : changes)
    EXPECT_TRUE(hashes.insert(hash_after(change)).second) << hashes.size();
}

}  // namespace
}  // namespace prefab::specimen
