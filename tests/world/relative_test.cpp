// A relative handle that has outlived or left its recording never acts on another entity.
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/hash.hpp>
#include <support/fails_with.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

struct RelativeHandle : WorldFixture {
  testing::AssertionResult is_refused(prefab::Recorder& recorder) {
    const std::uint64_t before = world_hash(world);
    const prefab::Result<prefab::ReplayReport> applied = world.apply(recorder);
    EXPECT_EQ(world_hash(world), before);
    return prefab::test::fails_with(applied, ErrorCode::invalid_command,
                                    "record its handle into a component");
  }

  /// Each way in which `stranger` can be used, by a recorder that has an entity of the same number.
  void expect_every_use_refused(Entity stranger, prefab::EntityRange range) {
    prefab::Recorder definition(library.registry());
    const auto owner = definition.parameter<Entity>("owner");
    definition.on(definition.reserve()).add(Target{}).patch(&Target::entity, owner);
    const prefab::Buffer gun = std::move(definition).seal()->flatten().value();
    const std::vector<std::function<void(Entity)>> uses{
        [&](Entity) { commands.on(stranger).destroy(); },
        [&](Entity own) { commands.on(own).set_parent(stranger); },
        [&](Entity own) { commands.on(own).add(Target{stranger}); },
        [&](Entity own) { commands.on(own).add(Target{}).set(&Target::entity, stranger); },
        [&](Entity own) {
          commands.on(own).add(Wide{{}, stranger}).patch_entity(offsetof(Wide, owner));
        },
        [&](Entity) { commands.raise(Alert{stranger}); },
        [&](Entity) { commands.call(gun, {.parent = stranger}); },
        [&](Entity) { commands.call(gun, {.args = {owner(stranger)}}); },
        [&](Entity) { commands.call(gun, {.entities = range}); },
        [&](Entity) {
          for (int row = 0; row < 100; ++row) commands.on(commands.reserve()).add(Health{});
          commands.on(stranger).add(Health{});
        }};
    for (const auto& use : uses) {
      use(commands.reserve());
      EXPECT_TRUE(is_refused(commands)) << &use - uses.data();
    }
    EXPECT_TRUE(prefab::test::fails_with(world.spawn(gun, {.args = {owner(stranger)}}),
                                         ErrorCode::invalid_argument, "relative handle"));
  }
};

TEST_F(RelativeHandle, IsRefusedOnceItsRecorderHasBeenAppliedClearedSealedOrMovedFrom) {
  const std::vector<std::function<void()>> endings{
      [&] { world.apply(commands).value(); }, [&] { commands.clear(); },
      [&] { EXPECT_TRUE(std::move(commands).seal()); },
      [&] { const prefab::Recorder heir = std::move(commands); }};
  for (const auto& end : endings) {
    const prefab::EntityRange kept = commands.reserve(1);
    end();
    expect_every_use_refused(kept[0], kept);
  }
}

TEST_F(RelativeHandle, IsRefusedByAnotherRecorderOfAnyLibrary) {
  const prefab::Library other(schema());
  for (const prefab::Library* each : {&std::as_const(library), &other}) {
    prefab::Recorder elsewhere(each->registry());
    const prefab::EntityRange theirs = elsewhere.reserve(1);
    commands.on(commands.reserve()).set_parent(theirs[0]);
    EXPECT_TRUE(is_refused(commands));
    if (each == &library) expect_every_use_refused(theirs[0], theirs);
  }
}

TEST_F(RelativeHandle, InABorrowedValueIsPatchedOnlyIfItIsTheBuffersOwn) {
  const Entity stranger = prefab::Recorder(library.registry()).reserve();
  Target target{commands.reserve()};
  commands.on(target.entity).add_borrowed(&target);
  const prefab::Buffer buffer = std::move(commands).seal().value();
  target.entity = stranger;
  EXPECT_FALSE(world.is_alive(world.get<Target>(world.replay(buffer)->root).entity));
  EXPECT_FALSE(world.is_alive(world.get<Target>(world.spawn(buffer).value()).entity));
}

TEST_F(RelativeHandle, ThatASystemKeepsForAFrameIsAnErrorAndOneThatItRecordsIsReal) {
  const Entity gun = world.create(Target{}, Position{});
  bool records_it = true;
  prefab::Schedule schedule(world, {.threads = 1});
  schedule.add("fire",
               [&](Entity self, Target& last, prefab::With<Position>, prefab::Recorder& own) {
                 const Entity shot = own.call(ship)[0];
                 if (last.entity) own.on(last.entity).destroy();
                 if (records_it) own.on(self).set(&Target::entity, shot);
                 if (!records_it) last.entity = shot;
               });
  for (int frame = 0; frame < 3; ++frame) schedule.run(1).value();
  EXPECT_EQ(world.size(), 4);
  EXPECT_TRUE(is_whole_ship(world.get<Target>(gun).entity));

  records_it = false;
  schedule.run(1).value();
  EXPECT_TRUE(
      prefab::test::fails_with(schedule.run(1), ErrorCode::invalid_command, "was not reserved"));
  EXPECT_EQ(world.size(), 4);
}

TEST_F(RelativeHandle, LeavesNoTraceOfItsRecorderInAHash) {
  prefab::World twin(library);
  world.create(Target{commands.reserve()});
  twin.create(Target{prefab::Recorder(library.registry()).reserve()});
  EXPECT_EQ(world_hash(world), world_hash(twin));
}

}  // namespace
}  // namespace arena
