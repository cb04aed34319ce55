#include "reloading.hpp"

namespace prefab::specimen {

TEST_F(Reloading, ChildrenAreMatchedByPathAndTakeTheNewOrder) {
  const Entity root = spawn(with_children({"a", "b", "c"}));
  const std::vector<Entity> before = children(root);
  const Entity attached = world.create();
  world.set_parent(attached, root).value();

  const ReloadReport report = reload(with_children({"c", "new", "a"}));
  EXPECT_THAT(children(root), ElementsAre(before[2], at(root, "new"), before[0], attached));
  EXPECT_FALSE(world.is_alive(before[1]));
  EXPECT_EQ(report.entities_added, 1U);
  EXPECT_EQ(report.entities_removed, 1U);
}

TEST_F(Reloading, AnOrderThatTheGameChoseStays) {
  const Entity root = spawn(with_children({"a", "b"}));
  world.set_parent(at(root, "a"), {}).value();
  world.set_parent(at(root, "a"), root).value();
  EXPECT_THAT(reload(with_children({"new", "a", "b"})).left_alone,
              ElementsAre(left_alone(Reason::children_sorted, "/")));
  EXPECT_THAT(children(root), ElementsAre(at(root, "b"), at(root, "a"), at(root, "new")));
}

TEST_F(Reloading, ANewChildIsPatchedAndRaisesItsEventsButOldEntitiesRaiseNone) {
  const Entity root = spawn([&](EntityRecorder top) { top.add(Target{}).raise(Sound{}); });
  world.run_events().value();
  std::vector<Entity> listeners;
  world.events().subscribe<Sound>([&](const Sound& sound) { listeners.push_back(sound.listener); });

  reload([&](EntityRecorder top) {
    EntityRecorder gun = child(top, "gun");
    const Entity barrel = child(gun, "barrel").add(Target{top.entity()}).entity();
    gun.raise(Sound{.listener = barrel});
    top.add(Target{barrel}).raise(Sound{});
  });
  world.run_events().value();
  const Entity barrel = at(root, "gun/barrel");
  EXPECT_EQ(world.parent(world.parent(barrel)), root);
  EXPECT_EQ(world.get<Target>(root).entity, barrel);
  EXPECT_EQ(world.get<Target>(barrel).entity, root);
  EXPECT_THAT(listeners, ElementsAre(barrel));
}

TEST_F(Reloading, WhatTheGameAttachedUnderARemovedChildMovesUp) {
  const Entity root = spawn([&](EntityRecorder top) { child(child(top, "gun"), "barrel"); });
  const Entity flame = world.create();
  world.set_parent(flame, at(root, "gun/barrel")).value();
  EXPECT_EQ(reload(with()).entities_removed, 2U);
  EXPECT_THAT(children(root), ElementsAre(flame));
  EXPECT_EQ(world.size(), 2U);
}

TEST_F(Reloading, ARemovedChildThatTheGameCarriedOffStaysWhole) {
  const Entity root = spawn([&](EntityRecorder top) { child(child(top, "gun"), "barrel"); });
  const Entity barrel = at(root, "gun/barrel");
  world.set_parent(at(root, "gun"), world.create()).value();
  EXPECT_THAT(reload(with()).left_alone, ElementsAre(left_alone(Reason::entity_moved, "/gun")));
  EXPECT_TRUE(world.is_alive(barrel));
}

TEST_F(Reloading, ADestroyedChildStaysDeadAndItsSlotsNextOwnerIsUntouched) {
  const Entity root = spawn([&](EntityRecorder top) { child(top, "gun").add(Health{1, 1}); });
  world.destroy(at(root, "gun"));
  const Entity next_owner = world.create(Health{1, 1});
  ASSERT_EQ(next_owner.index, at(root, "gun").index);

  const ReloadReport report =
      reload([&](EntityRecorder top) { child(child(top, "gun").add(Health{2, 2}), "barrel"); });
  EXPECT_THAT(report.left_alone,
              testing::UnorderedElementsAre(left_alone(Reason::entity_destroyed, "/gun", "Health"),
                                            left_alone(Reason::entity_destroyed, "/gun/barrel")));
  EXPECT_EQ(world.get<Health>(next_owner).max, 1);
  EXPECT_EQ(world.size(), 2U);
}

TEST_F(Reloading, UnnamedChildrenAndFurtherRootsArePairedInOrder) {
  const auto rows = [&](std::int32_t count) {
    return [this, count](EntityRecorder top) {
      for (std::int32_t row = 0; row < count; ++row) {
        commands.on(commands.reserve()).add(Health{row, count});
        commands.on(commands.reserve()).set_parent(top.entity()).add(Health{row, count});
      }
    };
  };
  const Entity base = world.create();
  edit(rows(2));
  const Entity root = tracker.spawn(thing, {.parent = base}).value();
  const std::vector<Entity> before = children(root);
  EXPECT_EQ(reload(rows(3)).entities_added, 2U);
  EXPECT_EQ(children(base).size(), 4U);
  EXPECT_THAT(world.get<Health>(before[1]), testing::FieldsAre(1, 3));
}

TEST_F(Reloading, TenReloadsOfOneEditGiveTheSameWorldAsOne) {
  const Entity root = spawn(with(Health{100, 100}));
  world.get<Health>(root).current = 30;
  const Definition edited = [&](EntityRecorder top) {
    const Entity added = child(top, "added").raise(Sound{}).entity();
    top.add(Health{200, 200}).add(Squad{{added}});
  };
  int sounds = 0;
  world.events().subscribe<Sound>([&](const Sound&) { ++sounds; });
  reload(edited);
  const Entity added = at(root, "added");

  for (int again = 0; again < 9; ++again) EXPECT_TRUE(reload(edited).empty());
  world.run_events().value();
  EXPECT_EQ(sounds, 1);
  EXPECT_EQ(world.size(), 2U);
  EXPECT_THAT(children(root), ElementsAre(added));
  EXPECT_THAT(world.get<Health>(root), testing::FieldsAre(30, 200));
  EXPECT_TRUE(world.get<Squad>(root).members == (InlineList<Entity, 3>{added}));
}

}  // namespace prefab::specimen
