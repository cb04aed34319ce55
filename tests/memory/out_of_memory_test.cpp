#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <tuple>

#include <memory/allocator.hpp>
#include <prefab/bundle/bake.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/hash.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

/// All that a test needs, made afresh for each point of failure.
struct Scene : WorldFixture {
  void TestBody() override {}

  std::size_t queued() { return dispatcher_of(world.events()).this_frame.byte_size(); }
  /// Counted three ways, which agree in a valid world.
  std::array<std::size_t, 3> census() {
    std::size_t in_trees = 0;
    world.query<>().each([&](Entity entity) {
      in_trees += children_of(entity).size() + (world.parent(entity) ? 0 : 1);
    });
    return {world.size(), world.query<>().count(), in_trees};
  }
};

/// Calls `attempt(allowed)` with more and more allocations allowed, until memory does not run out.
void at_each_point_of_failure(const std::function<bool(std::size_t)>& attempt) {
  std::size_t allowed = 0;
  while (attempt(allowed)) ++allowed;
  EXPECT_GT(allowed, 5);
}

TEST(OutOfMemory, ASpawnChangesNothing) {
  at_each_point_of_failure([](std::size_t allowed) {
    Scene scene;
    scene.world.events().subscribe<prefab::Added<Target>>([](const prefab::Added<Target>&) {});
    const Entity base = scene.world.create(Target{}, Stunned{});
    const std::size_t queued = scene.queued();
    std::vector<Entity> roots(40);
    prefab::Result<> spawned;
    const bool ran_out = memory::run_out_after(allowed, [&] {
      spawned = scene.world.spawn_many(scene.ship, roots, {scene.health(3)}, base);
    });
    EXPECT_EQ(!spawned, ran_out);
    if (ran_out) {
      EXPECT_EQ(spawned.error().code, ErrorCode::out_of_memory);
      EXPECT_THAT(scene.census(), testing::Each(1));
      EXPECT_EQ(scene.world.query<Stunned>().count(), 1);
      EXPECT_EQ(scene.queued(), queued);
    }
    EXPECT_TRUE(scene.is_whole_ship(scene.world.spawn(scene.ship).value()));
    return ran_out;
  });
}

TEST(OutOfMemory, AnyOtherReplayLeavesAValidWorld) {
  at_each_point_of_failure([](std::size_t allowed) {
    Scene scene;
    scene.world.events().subscribe<prefab::Destroyed>([](const prefab::Destroyed&) {});
    const Entity old = scene.world.create(Health{});
    const Entity last = scene.commands.reserve();
    scene.commands.on(old).add(Stunned{}).add(Position{}).set_parent(last);
    scene.commands.call(scene.ship, {.parent = old});
    scene.commands.on(scene.commands.call(scene.ship.buffer()->flatten().value())[0]).destroy();
    scene.commands.on(last).add(Target{last});
    std::optional<prefab::Result<prefab::ReplayReport>> report;
    const bool ran_out =
        memory::run_out_after(allowed, [&] { report = scene.world.apply(scene.commands); });
    EXPECT_EQ(!*report, ran_out);
    EXPECT_THAT(scene.census(), testing::Each(scene.world.size()));
    EXPECT_EQ(scene.world.get<Health>(old).current, 100);
    EXPECT_TRUE(scene.is_whole_ship(scene.world.replay(scene.ship.buffer().value()).value().root));
    return ran_out;
  });
}

TEST(OutOfMemory, RunsOfCallsLoseNoEntity) {
  at_each_point_of_failure([](std::size_t allowed) {
    Scene scene;
    const prefab::Buffer flat = scene.ship.buffer()->flatten().value();
    const Entity dead = scene.world.create();
    scene.world.destroy(dead);
    for (const int count : {1, 30, 1, 2, 60}) {
      for (int call = 0; call < count; ++call)
        scene.commands.call(flat, {.parent = count == 2 ? dead : Entity{}});
      scene.commands.on(scene.commands.reserve()).add(Position{});
    }
    bool is_applied = false;
    const bool ran_out = memory::run_out_after(
        allowed, [&] { is_applied = static_cast<bool>(scene.world.apply(scene.commands)); });
    EXPECT_NE(is_applied, ran_out);
    EXPECT_THAT(scene.census(), testing::Each(scene.world.size()));
    scene.world.query<Enemy>().each(
        [&](Entity root, Enemy) { EXPECT_TRUE(scene.is_whole_ship(root)); });
    return ran_out;
  });
}

TEST(OutOfMemory, CreateLeavesNoPartOfAnEntity) {
  at_each_point_of_failure([](std::size_t allowed) {
    Scene scene;
    scene.world.events().subscribe<prefab::Created>([](const prefab::Created&) {});
    const bool ran_out = memory::run_out_after(allowed, [&] {
      try {
        scene.world.create(Health{}, Stunned{}, Position{});
      } catch (const std::bad_alloc&) {
        return;
      }
    });
    EXPECT_THAT(scene.census(), testing::Each(ran_out ? 0 : 1));
    EXPECT_EQ(scene.queued() == 0, ran_out);
    return ran_out;
  });
}

/// One of the commands that take more than one step to record.
void record_one(Scene& scene, int kind, Entity real, Entity relative) {
  static constexpr Position borrowed{};
  prefab::EntityRecorder on = scene.commands.on(relative);
  switch (kind) {
    case 0: on.add(Target{relative}); break;
    case 1: scene.commands.on(real).remove<Position>(); break;
    case 2: on.destroy(); break;
    case 3: on.set_parent(real); break;
    case 4: on.add_borrowed(&borrowed); break;
    case 5: on.extension("mark", Target{relative}); break;
    case 6: scene.commands.on(real).add(Position{}); break;
    case 7: scene.commands.on(real).set(&Health::max, 1); break;
    case 8: scene.commands.on(real).raise(Alert{}); break;
    default: scene.commands.call(scene.ship, {.args = {scene.health(3)}});
  }
}

TEST(OutOfMemory, ARecorderNeverGivesHalfACommand) {
  Scene scene;
  const Entity real = scene.world.create();
  // All that a sealed buffer shows, but for binds, which do nothing by themselves.
  const auto summary = [](const prefab::Buffer& buffer) {
    const auto count = std::count_if(buffer.begin(), buffer.end(), [](const prefab::Command& one) {
      return one.operation != prefab::Operation::bind &&
             one.operation != prefab::Operation::reserve;
    });
    return std::tuple(count, buffer.is_relative(), buffer.is_self_contained(),
                      data_of(buffer).first_effect);
  };
  int failures = 0;
  for (int kind = 0; kind < 10; ++kind) {
    for (int earlier = 0; earlier < 8; ++earlier) {
      const auto start = [&] {
        scene.commands = prefab::Recorder(scene.library.registry());
        const Entity relative = scene.commands.reserve();
        for (int index = 0; index < earlier; ++index) scene.commands.on(relative).add(Enemy{});
        return relative;
      };
      start();
      const auto before = summary(std::move(scene.commands).seal().value());
      for (std::size_t allowed = 0;; ++allowed) {
        const Entity relative = start();
        const auto record = [&] {
          try {
            record_one(scene, kind, real, relative);
          } catch (const std::bad_alloc&) {
            ++failures;
          }
        };
        if (!memory::run_out_after(allowed, record)) break;
        const prefab::Result<prefab::Buffer> sealed = std::move(scene.commands).seal();
        EXPECT_TRUE(sealed ? summary(*sealed) == before
                           : sealed.error().code == ErrorCode::out_of_memory)
            << "kind " << kind << " after " << earlier << " commands";
      }
    }
  }
  EXPECT_GT(failures, 20);
}

void expect_loads_are_all_or_nothing(const prefab::BakeOptions& options) {
  const Scene baker;
  const prefab::Buffer buffer = baker.ship.buffer().value();
  const std::vector<std::byte> bytes =
      prefab::bake(std::vector<prefab::NamedBuffer>{{"Boat", buffer}, {"Ship", buffer}}, options)
          .value();
  at_each_point_of_failure([&](std::size_t allowed) {
    Scene scene;
    const prefab::Buffer before = scene.ship.buffer().value();
    std::optional<prefab::Result<prefab::Bundle>> loaded;
    const bool ran_out = memory::run_out_after(
        allowed, [&] { loaded = scene.library.load(bytes, {.replaces = scene.bundle}); });
    EXPECT_EQ(!*loaded, ran_out);
    EXPECT_EQ(scene.library.prefabs().size(), ran_out ? 1 : 2);
    EXPECT_EQ(scene.ship.buffer()->begin() == before.begin(), ran_out);
    if (ran_out) {
      EXPECT_EQ(loaded->error().code, ErrorCode::out_of_memory);
      EXPECT_TRUE(scene.library.load(bytes, {.replaces = scene.bundle}));
    }
    EXPECT_TRUE(scene.is_whole_ship(scene.world.spawn(scene.ship).value()));
    return ran_out;
  });
}

TEST(OutOfMemory, AFlatLoadLeavesTheLibraryAsItWas) { expect_loads_are_all_or_nothing({}); }

TEST(OutOfMemory, AnUnflattenedLoadLeavesTheLibraryAsItWas) {
  expect_loads_are_all_or_nothing({.level = 0, .flatten = false});
}

void expect_loading_a_save_is_all_or_nothing(bool keeps_origins) {
  Scene saved;
  saved.world.keep_origins();
  std::vector<Entity> ships(40);
  saved.world.spawn_many(saved.ship, ships, {saved.health(3)}).value();
  const std::vector<std::byte> bytes = prefab::save_world(saved.world, {.level = 0}).value();
  at_each_point_of_failure([&](std::size_t allowed) {
    Scene scene;
    if (keeps_origins) scene.world.keep_origins();
    const Entity own = scene.world.spawn(scene.ship).value();
    const std::uint64_t before = prefab::world_hash(scene.world);
    std::optional<prefab::Result<prefab::LoadReport>> loaded;
    const bool ran_out =
        memory::run_out_after(allowed, [&] { loaded = prefab::load_world(scene.world, bytes); });
    EXPECT_EQ(!*loaded, ran_out);
    EXPECT_EQ(prefab::world_hash(scene.world), ran_out ? before : prefab::world_hash(saved.world));
    if (ran_out) {
      EXPECT_EQ(loaded->error().code, ErrorCode::out_of_memory);
    }
    const Entity later = scene.world.spawn(scene.ship).value();
    EXPECT_TRUE(scene.is_whole_ship(later));
    if (ran_out && !keeps_origins) {
      EXPECT_THROW(scene.world.origin(later), prefab::Exception);
    } else {
      EXPECT_EQ(scene.world.origin(ran_out ? own : ships.back()).prefab, scene.ship);
      EXPECT_EQ(scene.world.origin(later).prefab, scene.ship);
    }
    return ran_out;
  });
}

TEST(OutOfMemory, LoadingASaveLeavesTheWorldAndItsOriginsAsTheyWere) {
  expect_loading_a_save_is_all_or_nothing(true);
}

TEST(OutOfMemory, ASaveThatFailsToLoadDoesNotTurnOriginsOn) {
  expect_loading_a_save_is_all_or_nothing(false);
}

}  // namespace
}  // namespace arena
