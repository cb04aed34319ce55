#include <string>
#include <utility>

#include <prefab/world/detail/structure.hpp>
#include <world/world_fixture.hpp>

namespace arena {
namespace {

using Entities = WorldFixture;

TEST_F(Entities, NullAndRelativeHandlesAreNeverAlive) {
  world.create();
  EXPECT_FALSE(world.is_alive({}));
  commands.reserve();
  EXPECT_FALSE(world.is_alive(commands.reserve()));
  EXPECT_EQ(world.try_get<Health>({}), nullptr);
}

TEST_F(Entities, APlainFunctionThatSubscribesIsGivenTheWorldAndTheSource) {
  struct Vanish {};
  const prefab::Subscription subscription = world.subscribe(
      +[](prefab::World& its_world, const Vanish&, Entity source) { its_world.destroy(source); });
  const Entity ghost = world.create();
  world.events().raise(Vanish{}, ghost);
  world.run_events().value();
  EXPECT_FALSE(world.is_alive(ghost));
  EXPECT_TRUE(world.events().unsubscribe(subscription));
}

TEST_F(Entities, AFreedSlotIsUsedFirstUnderANewGeneration) {
  const Entity first = world.create(Health{});
  EXPECT_TRUE(world.destroy(first));
  EXPECT_FALSE(world.is_alive({first.index, first.generation + 1}));
  const Entity second = world.create(Health{});
  EXPECT_EQ(second.index, first.index);
  EXPECT_FALSE(world.is_alive(first));
  EXPECT_FALSE(world.destroy(first));
  EXPECT_FALSE(world.add(first, Enemy{}));
  EXPECT_FALSE(world.has<Health>(first));
  EXPECT_EQ(world.size(), 1);
}

TEST_F(Entities, AHandleStaysDeadPastTheLastGeneration) {
  const Entity first = world.create();
  // Skips four billion reuses of the slot.
  const Entity aged{first.index, prefab::detail::last_generation - 2};
  structure_of(world).entities.slots()[first.index].generation = aged.generation;
  world.destroy(aged);
  std::vector<Entity> dead{first};
  for (int reuse = 0; reuse < 4; ++reuse) {
    const Entity next = world.create();
    EXPECT_EQ(next.index == first.index, reuse < 2);
    EXPECT_FALSE(is_relative(next));
    for (const Entity old : dead) EXPECT_FALSE(world.is_alive(old));
    world.destroy(next);
    dead.push_back(next);
  }
  EXPECT_EQ(world.size(), 0);
}

TEST_F(Entities, ComponentsSurviveMovesBetweenArchetypes) {
  const Entity one = world.create(Health{1}, Position{{1, 2, 3}});
  const Entity two = world.create(Health{2}, Position{{4, 5, 6}});
  world.add(one, Enemy{});
  EXPECT_TRUE(world.remove<Health>(one));
  EXPECT_FALSE(world.remove<Health>(one));
  EXPECT_EQ(world.get<Position>(one).at, (prefab::Vec3{1, 2, 3}));
  EXPECT_EQ(world.get<Position>(two).at, (prefab::Vec3{4, 5, 6}));
  EXPECT_EQ(world.get<Health>(two).current, 2);
}

TEST_F(Entities, GettingWhatIsMissingIsAnErrorThatNamesIt) {
  const Entity entity = world.create();
  EXPECT_THAT([&] { world.get<Health>(entity); },
              testing::ThrowsMessage<prefab::Exception>("the entity 1v1 has no Health"));
  EXPECT_THAT([&] { world.try_get<Alert>(entity); },
              testing::ThrowsMessage<prefab::Exception>("Alert is not a component"));
  EXPECT_THAT([&] { world.create(Health{}, 1.5); },
              testing::ThrowsMessage<prefab::Exception>(HasSubstr("double is not in the schema")));
  EXPECT_EQ(world.size(), 1);
}

TEST_F(Entities, ATypeWithNoSchemaKeepsItsAlignment) {
  for (int count = 0; count < 9; ++count) {
    const Wide& wide = world.get<Wide>(world.create(Health{}, Wide{{1, 2, 3, 4}, {}}));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&wide) % alignof(Wide), 0);
    EXPECT_EQ(wide.lanes[3], 4);
  }
}

TEST_F(Entities, AddingAGappedComponentMovesNothingElse) {
  const Entity entity = world.create(Health{});
  const Health* before = &world.get<Health>(entity);
  world.add(entity, Stunned{3});
  EXPECT_EQ(&world.get<Health>(entity), before);
  world.destroy(entity);
  EXPECT_FALSE(world.has<Stunned>(world.create()));
}

TEST(ManyTypes, SignaturesHaveAnyWidth) {
  prefab::detail::SchemaSpec spec;
  for (int index = 0; index < 300; ++index) {
    spec.types.push_back({.name = "Tag" + std::to_string(index), .role = prefab::Role::component});
  }
  const prefab::Library library{prefab::Schema(spec)};
  prefab::World world(library);
  for (const prefab::Type* type : library.registry().types()) {
    prefab::Recorder commands(library.registry());
    commands.on(commands.reserve()).add(*type, nullptr);
    EXPECT_THAT(world.components(world.apply(commands).value().root), ElementsAre(type));
  }
}

using Hierarchy = WorldFixture;

TEST_F(Hierarchy, ChildrenKeepTheirOrderThroughRemovals) {
  const Entity parent = world.create();
  std::vector<Entity> all;
  for (int count = 0; count < 5; ++count)
    world.set_parent(all.emplace_back(world.create()), parent).value();
  world.destroy(all[0]);
  world.destroy(all[4]);
  world.set_parent(all[2], {}).value();
  world.set_parent(all[1], parent).value();
  EXPECT_THAT(children_of(parent), ElementsAre(all[3], all[1]));
  EXPECT_EQ(world.parent(all[1]), parent);
  EXPECT_EQ(world.parent(all[2]), Entity{});
}

TEST_F(Hierarchy, ACycleIsRefused) {
  const Entity root = world.spawn(ship).value();
  EXPECT_EQ(world.set_parent(root, children_of(root)[1]).error().code, ErrorCode::cycle);
  EXPECT_EQ(world.set_parent(root, root).error().code, ErrorCode::cycle);
  EXPECT_TRUE(is_whole_ship(root));
}

TEST_F(Hierarchy, DestroyingALongChainNeedsNoStack) {
  const Entity root = world.create();
  Entity last = root;
  for (int depth = 0; depth < 100'000; ++depth) {
    const Entity child = world.create();
    world.set_parent(child, std::exchange(last, child)).value();
  }
  world.destroy(root);
  EXPECT_EQ(world.size(), 0);
}

using Singletons = WorldFixture;

TEST_F(Singletons, AWorldHasOneObjectOfAType) {
  EXPECT_EQ(world.try_singleton<std::string>(), nullptr);
  EXPECT_THROW(world.singleton<std::string>(), prefab::Exception);
  world.emplace_singleton<std::string>("first");
  const auto shared = std::make_shared<std::string>("second");
  world.share_singleton(shared);
  EXPECT_EQ(&std::as_const(world).singleton<std::string>(), shared.get());
  EXPECT_EQ(prefab::World(library).try_singleton<std::string>(), nullptr);
}

}  // namespace
}  // namespace arena
