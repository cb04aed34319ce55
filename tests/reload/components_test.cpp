#include "reloading.hpp"

namespace prefab::specimen {

TEST_F(Reloading, AnEditedFieldChangesInEveryTrackedInstanceAndDamageStays) {
  const Entity hurt = spawn(with(Health{100, 100}));
  const Entity whole = tracker.spawn(thing).value();
  const Entity untracked = world.spawn(thing).value();
  world.get<Health>(hurt).current = 30;

  const ReloadReport report = reload(with(Health{200, 250}));
  EXPECT_THAT(world.get<Health>(hurt), testing::FieldsAre(30, 250));
  EXPECT_THAT(world.get<Health>(whole), testing::FieldsAre(200, 250));
  EXPECT_THAT(world.get<Health>(untracked), testing::FieldsAre(100, 100));
  EXPECT_EQ(report.left_alone.at(0).root, hurt);
  EXPECT_EQ(report.to_string(),
            "reloaded 2 instances: fields set 3, components +0 -0, entities +0 -0\n"
            "left alone in 1 instance: Thing / Health.current: the game has changed it\n");
}

TEST_F(Reloading, OverwritingWinsOnlyWhereTheAuthorEdited) {
  const Entity root = spawn(with(Health{100, 100}));
  world.get<Health>(root) = {30, 40};
  EXPECT_TRUE(reload(with(Health{100, 250}), {.overwrite = true}).left_alone.empty());
  EXPECT_THAT(world.get<Health>(root), testing::FieldsAre(30, 250));
}

TEST_F(Reloading, AVectorChangesAsAWhole) {
  const Entity root = spawn(with(Place{{1, 2, 3}}));
  world.get<Place>(root).position.x = 9;
  EXPECT_THAT(reload(with(Place{{1, 2, 4}})).left_alone,
              ElementsAre(left_alone(Reason::field_changed, "/", "Place.position")));
  EXPECT_EQ(world.get<Place>(root).position, (Vec3{9, 2, 3}));
}

TEST_F(Reloading, AUnionIsEditedByFieldOnlyWhileItsCaseIsTheSame) {
  const Entity same = spawn(with(tether({}, registry.text("rope"))));
  const Entity switched = tracker.spawn(thing).value();
  world.get<Collider>(same).shape.tether.to = switched;
  world.get<Collider>(switched) = circle(5);

  EXPECT_THAT(reload(with(tether({}, registry.text("chain")))).left_alone,
              ElementsAre(left_alone(Reason::field_changed, "/", "Collider.shape")));
  EXPECT_EQ(world.get<Collider>(same).shape.tether.label, "chain");
  EXPECT_EQ(world.get<Collider>(same).shape.tether.to, switched);
  EXPECT_EQ(world.get<Collider>(switched).shape.circle.radius, 5);
}

TEST_F(Reloading, HandlesAreComparedByWhatTheyHold) {
  const auto loot = [&](std::int32_t price) {
    return Loot{.prices = registry.map<std::int32_t>({{"ore", price}})};
  };
  const Entity root = spawn(with(Sprite{.caption = registry.text("old")}, loot(1)));
  world.get<Sprite>(root).caption = text_literal<"old">;
  reload(with(Sprite{.caption = registry.text("new")}, loot(2)));
  EXPECT_EQ(world.get<Sprite>(root).caption, "new");
  EXPECT_EQ(*world.get<Loot>(root).prices.find("ore"), 2);
}

TEST_F(Reloading, AddedAndRemovedComponentsFollowAndTheGamesOwnStay) {
  const Entity root = spawn(with(Health{}, Enemy{}));
  world.add(root, Badge{.weight = 2});
  const ReloadReport report = reload(with(Health{}, Place{{1, 2, 3}}));
  EXPECT_FALSE(world.has<Enemy>(root));
  EXPECT_EQ(world.get<Place>(root).position.z, 3);
  EXPECT_EQ(world.get<Badge>(root).weight, 2);
  EXPECT_EQ(report.components_added, 1U);
  EXPECT_EQ(report.components_removed, 1U);
}

TEST_F(Reloading, AComponentThatTheGameAddedFirstOutlastsThePrefabs) {
  const Entity root = spawn(with());
  world.add(root, Health{1, 2});
  EXPECT_THAT(reload(with(Health{})).left_alone,
              ElementsAre(left_alone(Reason::component_added, "/", "Health")));
  reload(with());
  EXPECT_THAT(world.get<Health>(root), testing::FieldsAre(1, 2));
}

TEST_F(Reloading, AComponentThatTheGameRemovedStaysAway) {
  const Entity root = spawn(with(Health{1, 1}));
  world.remove<Health>(root);
  EXPECT_THAT(reload(with(Health{2, 2}), {.overwrite = true}).left_alone,
              ElementsAre(left_alone(Reason::component_removed, "/", "Health")));
  EXPECT_FALSE(world.has<Health>(root));
}

TEST_F(Reloading, AReferenceThatTheGameSetStaysEvenIfItsIndexIsOneInsideThePrefab) {
  const Entity first = world.create();
  const auto aiming_at = [&](std::uint32_t number) {
    return [this, number](EntityRecorder root) {
      for (const char* name : {"a", "b", "c"}) child(root, name);
      root.add(Target{detail::relative_entity(number)});
    };
  };
  ASSERT_THAT(first.index, testing::AllOf(testing::Ge(1U), testing::Le(2U)));
  const Entity redirected = spawn(aiming_at(first.index));
  const Entity untouched = tracker.spawn(thing).value();
  world.get<Target>(redirected).entity = first;

  EXPECT_THAT(reload(aiming_at(3)).left_alone,
              ElementsAre(left_alone(Reason::field_changed, "/", "Target.entity")));
  EXPECT_EQ(world.get<Target>(redirected).entity, first);
  EXPECT_EQ(world.get<Target>(untouched).entity, at(untouched, "c"));
}

TEST_F(Reloading, ATypeWithNoSchemaHasItsMarkedHandlesPatched) {
  const Entity root = spawn(with(Secret{}));
  reload([&](EntityRecorder top) {
    const Entity added = child(top, "added").entity();
    top.add(Secret{added}).patch_entity(0);
  });
  EXPECT_EQ(world.get<Secret>(root).hidden, at(root, "added"));
}

}  // namespace prefab::specimen
