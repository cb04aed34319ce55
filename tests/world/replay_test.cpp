#include <stdexcept>
#include <string>

#include <prefab/world/detail/structure.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

struct Replaying : WorldFixture {
  std::vector<std::string> heard;

  template <class Event>
  void note(const char* name) {
    world.events().subscribe<Event>([this, name](const Event& event) {
      heard.emplace_back(name);
      if constexpr (std::is_same_v<Event, prefab::Removed<Health>>)
        heard.back() += std::to_string(event.last.current);
    });
  }
  void note_lifecycle() {
    note<prefab::Created>("created");
    note<prefab::Destroyed>("destroyed");
    note<prefab::Added<Health>>("+health");
    note<prefab::Removed<Health>>("-health");
    note<prefab::Added<Stunned>>("+stunned");
    note<prefab::Removed<Stunned>>("-stunned");
    note<prefab::Removed<Enemy>>("-enemy");
  }
  std::vector<std::string> apply_and_hear() {
    world.apply(commands).value();
    world.run_events().value();
    return std::exchange(heard, {});
  }
};

TEST_F(Replaying, ACommandOnADeadEntityIsCountedAndSparesTheSlotsNextOwner) {
  const Entity old = world.create();
  commands.on(old).add(Health{1}).add(Target{commands.reserve()}).raise(Alert{}).destroy();
  world.destroy(old);
  const Entity next = world.create();
  ASSERT_EQ(next.index, old.index);
  EXPECT_EQ(world.apply(commands).value().skipped, 4);
  EXPECT_TRUE(world.is_alive(next));
  EXPECT_THAT(world.components(next), testing::IsEmpty());
}

TEST_F(Replaying, RemoveThenAddKeepsTheNewValueAndAddThenRemoveKeepsNone) {
  const Entity one = world.create(Health{1});
  const Entity two = world.create();
  commands.on(one).remove<Health>().add(Health{2});
  commands.on(two).add(Health{3}).remove<Health>();
  world.apply(commands).value();
  EXPECT_EQ(world.get<Health>(one).current, 2);
  EXPECT_FALSE(world.has<Health>(two));
}

TEST_F(Replaying, AdjacentCommandsMakeOneMove) {
  const Entity entity = world.create(Position{});
  commands.on(entity)
      .add(Health{})
      .set(&Health::max, 5)
      .add(Enemy{})
      .remove<Position>()
      .add(Target{});
  const std::uint64_t before = structure_of(world).version;
  world.apply(commands).value();
  EXPECT_EQ(structure_of(world).version, before + 1);
  EXPECT_EQ(world.get<Health>(entity).max, 5);
}

TEST_F(Replaying, LongRunsOfOneChangeKeepEveryEntitysOwnValues) {
  const auto number = [](std::size_t index) { return static_cast<std::int32_t>(index); };
  std::vector<Entity> all(700);
  for (std::size_t index = 0; index < all.size(); ++index) {
    commands.on(commands.reserve()).add(Health{-1}).add(Enemy{}).add(Health{number(index)});
  }
  world.replay(std::move(commands).seal().value(), {.entities = all}).value();
  world.destroy(all[400]);
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index != 30) commands.on(all[index]).add(Position{{static_cast<float>(index), 0, 0}});
  }
  for (std::size_t index = 100; index < 650; ++index) commands.on(all[index]).remove<Enemy>();
  EXPECT_EQ(world.apply(commands).value().skipped, 2);
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index == 400) continue;
    const auto* position = world.try_get<Position>(all[index]);
    ASSERT_EQ(position == nullptr ? -1 : position->at.x, index == 30 ? -1 : number(index));
    ASSERT_EQ(world.get<Health>(all[index]).current, number(index));
    ASSERT_EQ(world.has<Enemy>(all[index]), index < 100 || index >= 650);
  }
}

TEST_F(Replaying, LifecycleEventsReportTheNetChange) {
  const Entity entity = world.create(Health{1}, Enemy{});
  note_lifecycle();
  commands.on(entity).remove<Health>().add(Health{2}).add(Stunned{}).remove<Stunned>();
  commands.on(commands.reserve()).add(Health{}).add(Stunned{}).destroy();
  EXPECT_THAT(apply_and_hear(), ElementsAre());
  commands.on(entity).set(&Health::current, 9).remove<Health>().add(Stunned{});
  EXPECT_THAT(apply_and_hear(), ElementsAre("-health9", "+stunned"));
  commands.on(commands.reserve()).add(Health{});
  commands.on(entity).remove<Stunned>().destroy();
  EXPECT_THAT(apply_and_hear(),
              ElementsAre("created", "+health", "-enemy", "-stunned", "destroyed"));
}

TEST_F(Replaying, NothingIsQueuedWhileNobodyListens) {
  world.events().unsubscribe(
      world.events().subscribe<prefab::Created>([](const prefab::Created&) {}));
  world.destroy(world.create(Health{}, Stunned{}));
  EXPECT_TRUE(dispatcher_of(world.events()).this_frame.empty());
}

TEST_F(Replaying, ACallUnderADeadParentCreatesNothing) {
  const Entity parent = world.create();
  const prefab::EntityRange parts = commands.call(ship, {.parent = parent});
  commands.on(parts[1]).add(Health{});
  world.destroy(parent);
  EXPECT_EQ(world.apply(commands).value().skipped, 2);
  EXPECT_EQ(world.size(), 0);
}

TEST_F(Replaying, AValueCanReferToTheEntitiesOfALaterCall) {
  const Entity leader = commands.reserve();
  const prefab::EntityRange later = commands.reserve(3);
  commands.on(leader).add(Target{later[2]});
  commands.call(ship, {.parent = leader, .entities = later});
  const Entity root = world.apply(commands).value().root;
  EXPECT_EQ(world.get<Target>(root).entity, children_of(children_of(root).at(0)).at(1));
}

TEST_F(Replaying, ATypeWithNoSchemaIsPatchedWhereItSays) {
  const Entity entity = commands.reserve();
  commands.on(entity).add(Wide{{}, entity}).patch_entity(offsetof(Wide, owner));
  const prefab::Buffer buffer = std::move(commands).seal().value();
  for (const Entity root : {world.replay(buffer).value().root, world.spawn(buffer).value()}) {
    EXPECT_EQ(world.get<Wide>(root).owner, root);
  }
}

TEST_F(Replaying, AnExtensionSeesEarlierCommandsAndMayChangeTheWorld) {
  world
      .add_extension<Target>("escort",
                             [&](Entity entity, const Target& target) {
                               const std::int32_t current = world.get<Health>(entity).current;
                               world
                                   .replay(ship.buffer().value(),
                                           {.parent = target.entity, .args = {health(current)}})
                                   .value();
                               world.destroy(entity);
                             })
      .value();
  const Entity base = commands.reserve();
  commands.on(commands.reserve()).add(Health{8}).extension("escort", Target{base}).add(Enemy{});
  const prefab::ReplayReport report = world.apply(commands).value();
  EXPECT_EQ(report.skipped, 1);
  EXPECT_EQ(world.get<Health>(children_of(report.root).at(0)).current, 8);
}

TEST_F(Replaying, AnUnknownExtensionIsRefusedBeforeAnyChange) {
  commands.on(commands.reserve()).add(Health{}).extension("explode", Health{});
  const prefab::Buffer buffer = std::move(commands).seal().value();
  EXPECT_EQ(world.replay(buffer).error().message, "the world has no extension 'explode'");
  world.add_extension<Target>("explode", [](Entity, const Target&) {}).value();
  EXPECT_THAT(world.replay(buffer).error().message, HasSubstr("takes Target, but is given Health"));
  EXPECT_THAT(world.spawn(buffer).error().message, HasSubstr("command 3 (extension 'explode')"));
  EXPECT_EQ(world.size(), 0);
}

TEST_F(Replaying, AnExtensionThatThrowsLeavesAValidWorld) {
  world.add_extension<Enemy>("fail", [](Entity, const Enemy&) { throw std::runtime_error("no"); })
      .value();
  commands.on(commands.reserve()).add(Health{}).extension("fail", Enemy{});
  commands.on(commands.reserve()).add(Health{});
  EXPECT_THROW((void)world.apply(commands), std::runtime_error);
  EXPECT_EQ(world.size(), 1);
  EXPECT_EQ(world.query<>().count(), 1);
  EXPECT_TRUE(is_whole_ship(world.replay(ship.buffer().value()).value().root));
}

}  // namespace
}  // namespace arena
