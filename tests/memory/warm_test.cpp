#include <array>

#include <memory/allocator.hpp>
#include <support/formulas.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

using WarmWorld = WorldFixture;

/// The allocations of `work` once it has run a few times.
std::size_t warm_allocations(const std::function<void()>& work) {
  EXPECT_GT(memory::count_allocations(work), 0);
  for (int round = 0; round < 3; ++round) work();
  return memory::count_allocations(work);
}

TEST_F(WarmWorld, SpawningAllocatesNothing) {
  world.events().subscribe<Alert>([](const Alert&) {});
  const auto spawn_and_destroy = [&] {
    std::array<Entity, 100> roots;
    const Entity base = world.spawn(ship).value();
    world.spawn(ship, {.parent = base, .args = {health(3)}}).value();
    world.spawn_many(ship, roots, {health(4)}, base).value();
    world.run_events().value();
    world.destroy(base);
  };
  EXPECT_EQ(warm_allocations(spawn_and_destroy), 0);
}

TEST_F(WarmWorld, ALoopOfCommandsAllocatesNothing) {
  std::array<Entity, 500> roots;
  world.spawn_many(ship, roots).value();
  world.run_events().value();
  const auto toggle = [&] {
    for (const Entity root : roots) commands.on(root).remove<Enemy>();
    for (const Entity root : roots) commands.on(root).add(Enemy{}).add(Health{});
    world.apply(commands).value();
  };
  EXPECT_EQ(warm_allocations(toggle), 0);
}

TEST_F(WarmWorld, ACallAfterALoopAllocatesNothing) {
  std::array<Entity, 500> roots;
  world.spawn_many(ship, roots).value();
  const auto heal_and_call = [&] {
    for (const Entity root : roots) commands.on(root).add(Health{});
    commands.call(ship);
    world.destroy(world.apply(commands).value().root);
    world.run_events().value();
  };
  EXPECT_EQ(warm_allocations(heal_and_call), 0);
}

TEST_F(WarmWorld, RecordingAndApplyingAllocateNothing) {
  const auto record_and_apply = [&] {
    const Entity base = commands.reserve();
    commands.on(base).add(Health{}).add(Target{base}).set(&Health::max, 3);
    commands.call(ship, {.parent = base, .args = {health(3)}});
    world.destroy(world.apply(commands).value().root);
    world.run_events().value();
  };
  EXPECT_EQ(warm_allocations(record_and_apply), 0);
}

TEST(WarmFormulas, AllocateNothingInAnyWayOfSpawning) {
  prefab::Library library(prefab::specimen::schema());
  const prefab::Buffer flat = prefab::specimen::tree(library.registry()).flatten().value();
  const prefab::Prefab tree = library.add("Tree", flat)->prefabs()[0];
  const auto level = tree.parameter<std::int32_t>("level").value();
  prefab::World world(library);
  prefab::Recorder commands(library.registry());
  const auto plant_and_fell = [&] {
    std::array<Entity, 100> roots;
    const Entity wood = world.create();
    world.spawn(tree, {.parent = wood, .args = {level(3)}}).value();
    world.spawn_many(tree, roots, {}, wood).value();
    for (int call = 0; call < 300; ++call) {
      commands.call(tree, {.parent = wood, .args = {level(call)}});
      if (call > 250) commands.on(roots[call - 250]).destroy();
    }
    world.apply(commands).value();
    world.destroy(wood);
  };
  EXPECT_EQ(warm_allocations(plant_and_fell), 0);
}

}  // namespace
}  // namespace arena
