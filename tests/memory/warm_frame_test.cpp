#include <gtest/gtest.h>

#include <memory/allocator.hpp>
#include <prefab/manager/controller.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/snapshot.hpp>

#include "support/toy_types.hpp"

namespace prefab::toy {
namespace {

/// Systems that use every kind of parameter.
void add_busy_systems(World& world, Schedule& schedule) {
  for (int x = 0; x < 100; ++x) world.create(Position{x}, Speed{1});
  world.emplace_singleton<Note>();
  world.events().subscribe<Hit>([&world](const Hit&) { world.events().raise_next_frame(Ping{}); });
  schedule.add("keys", [](Input<Note> keys) { keys.push({1}); }, {.phase = Phase::input})
      .add("count", [](Join<const Speed> all, Singleton<Note> note,
                       Hierarchy) { note->number = static_cast<int>(all.count()); })
      .add_split(
          "move",
          [](Entity self, Position& position, DeltaTime, Recorder& commands,
             EventOutput<Hit> events) {
            events.raise(Hit{++position.x}, self);
            commands.on(commands.reserve()).add(Frozen{}).destroy();
          },
          16);
}

std::size_t allocations_once_warm(const std::function<void()>& frame) {
  for (int round = 0; round < 8; ++round) frame();
  return memory::count_allocations(frame);
}

TEST(WarmFrame, AScheduleAllocatesNothing) {
  const Library library{schema()};
  World world{library};
  Schedule schedule{world, {.threads = 2}};
  add_busy_systems(world, schedule);
  EXPECT_EQ(allocations_once_warm([&] { schedule.run(0).value(); }), 0U);
}

TEST(WarmFrame, MirroringAndForwardingAllocateNothing) {
  Library library{schema()};
  library.add("Sprite", buffer_of(library, Frozen{})).value();
  const ManagerOptions stepped{
      .frames_per_second = 60, .real_time = false, .on_controller_thread = true};
  Controller controller{library};
  Manager& model = controller.add_manager("model", stepped);
  add_busy_systems(model.world(), model.schedule());
  Manager& screen = controller.add_manager("screen", stepped);
  screen.mirror<Speed>(model, "Sprite").copy<Position>().route<Hit>();
  controller.start().value();
  EXPECT_EQ(allocations_once_warm([&] { controller.step(); }), 0U);
  EXPECT_EQ(screen.world().size(), 100U);
}

TEST(WarmFrame, RollingBackAllocatesNothing) {
  Library library{schema()};
  const Prefab spark = library.add("Spark", buffer_of(library, Burning{}))->prefabs()[0];
  World world{library};
  world.keep_origins();
  Schedule schedule{world, {.threads = 1}};
  add_busy_systems(world, schedule);
  include_in_snapshots<Note>(world);
  schedule.add("react", [](Changed<Position>) {});
  world.spawn(spark).value();
  schedule.run(0).value();
  Snapshot snapshot{world};
  const auto frame = [&] {
    snapshot.take();
    world.set_enabled(world.spawn(spark).value(), false);
    schedule.run(0).value();
    snapshot.restore();
  };
  EXPECT_EQ(allocations_once_warm(frame), 0U);
}

TEST(WarmFrame, ARestoreThatRunsOutOfMemoryChangesNothing) {
  const Library library{schema()};
  World world{library};
  std::vector<Entity> all(300);
  for (Entity& entity : all) entity = world.create(Position{1}, Burning{2});
  const Snapshot snapshot{world};
  const std::uint64_t full = world_hash(world);
  for (const Entity entity : std::span(all).subspan(1)) world.destroy(entity);
  world.shrink_to_fit();
  const std::uint64_t emptied = world_hash(world);
  const auto restore = [&] {
    try {
      snapshot.restore();
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  std::size_t allowed = 0;
  for (; memory::run_out_after(allowed, restore); ++allowed) ASSERT_EQ(world_hash(world), emptied);
  EXPECT_GT(allowed, 0U);
  EXPECT_EQ(world_hash(world), full);
}

}  // namespace
}  // namespace prefab::toy
