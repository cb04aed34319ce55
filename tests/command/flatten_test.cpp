#include <gmock/gmock.h>

#include "command/recording_fixture.hpp"

namespace prefab::test {
namespace {

using namespace specimen;
using testing::HasSubstr;
using testing::Not;

class Flatten : public RecordingFixture {
 protected:
  testing::AssertionResult cannot_flatten(std::string_view words) {
    return fails_with(seal()->flatten(), ErrorCode::invalid_command, words);
  }
};

TEST_F(Flatten, APrefabBecomesAFewWideCommands) {
  EXPECT_EQ(turret(*registry_).flatten()->to_string(),
            "parameter health: i32 = 50\n"
            "parameter owner: entity = null\n"
            "reserve 2\n"
            "append 1\n"
            "  @0 Health {current: 50, max: 100}\n"
            "  @0 Target {entity: null}\n"
            "append 1\n"
            "  @1 Collider {shape: {circle: {radius: 2}}}\n"
            "  @1 Target {entity: @0}\n"
            "link 1\n"
            "  @1 under @0\n"
            "patch_table 3\n"
            "  @0 Health.current = $health\n"
            "  @0 Target.entity = $owner\n"
            "  @1 Target.entity = @0\n");
}

TEST_F(Flatten, ArgumentsAreFoldedInAndForwardsStayOpen) {
  const std::string listing = ship(*registry_).flatten()->to_string();
  EXPECT_THAT(listing, HasSubstr("@1 Health {current: 7, max: 9}"));
  EXPECT_THAT(listing, HasSubstr("@1 Target.entity = @0"));
  EXPECT_THAT(listing, HasSubstr("@3 Health.current = $armor"));
  EXPECT_THAT(listing, HasSubstr("@4 Target.entity = @3"));
  EXPECT_THAT(listing, Not(HasSubstr("@3 Target")));
}

TEST_F(Flatten, AFlatCalleeGivesTheSameAsItsCommands) {
  commands_.call(ship(*registry_), {.parent = root_});
  const std::string from_commands = flat_listing();
  commands_.call(ship(*registry_).flatten().value(), {.parent = root_});
  EXPECT_EQ(flat_listing(), from_commands);
}

TEST_F(Flatten, ASetOverPartOfAParameterKeepsTheRestOpen) {
  const float height = 2;
  root().add(Place{}).patch(&Place::position, commands_.parameter("at", Vec3{7, 8, 9}));
  root().set(type("Place"), 8, type("f32"), detail::bytes_of(height));
  EXPECT_THAT(flat_listing(), testing::EndsWith("  @0 Place {position: [7, 8, 2]}\n"
                                                "patch_table 2\n"
                                                "  @0 Place.position.x = $at.x\n"
                                                "  @0 Place.position.y = $at.y\n"));
}

TEST_F(Flatten, TheOnlyPartOfAParameterIsPatchedAsThatPart) {
  const ParameterId sizes = commands_.parameter("sizes", std::array<std::int32_t, 1>{4});
  root().add(Health{}).patch(0, sizes, &type("i32"));
  EXPECT_THAT(flat_listing(), testing::EndsWith("  @0 Health.current = $sizes[0]\n"));
}

TEST_F(Flatten, OverwritingAValueDropsItsPatches) {
  root().add(tether(root_)).set(&Collider::shape, circle(1).shape);
  root().add(Health{}).patch(&Health::current, commands_.parameter("health", 1)).add(Health{});
  EXPECT_THAT(flat_listing(), Not(HasSubstr("patch_table")));
}

TEST_F(Flatten, WhatEveryReplayWouldSkipIsAnError) {
  root().set(&Health::max, 1);
  EXPECT_TRUE(
      cannot_flatten("command 2 (set Health.max) writes to a component that the entity lacks"));
  root().set_parent(root_);
  EXPECT_TRUE(cannot_flatten("its own ancestor"));
  commands_.on({}).add(Enemy{});
  EXPECT_TRUE(cannot_flatten("acts on the null entity"));
  const EntityRange gun = commands_.call(turret(*registry_));
  commands_.on(gun[1]).set(type("Collider"), 8, type("entity"), detail::bytes_of(root_));
  EXPECT_TRUE(cannot_flatten("not in use"));
}

TEST_F(Flatten, AnErrorInACalleeLeadsThroughTheCall) {
  root().set(&Health::max, 1);
  commands_.call(seal().value());
  EXPECT_TRUE(cannot_flatten("(call 1 entities from @1 under null) fails, because its command 2"));
}

TEST_F(Flatten, EffectsAndRealEntitiesCannotBeFlattened) {
  root().destroy();
  EXPECT_TRUE(cannot_flatten("command 2 (destroy)"));
  commands_.call(scuttle(*registry_));
  EXPECT_TRUE(cannot_flatten("destroys or runs an extension"));
  root().add(Target{{2, 1}});
  EXPECT_TRUE(cannot_flatten("names a real entity"));
}

TEST_F(Flatten, ABorrowedValueIsCopiedAsItIsEachTime) {
  Health health{1};
  root().add_borrowed(&health);
  const Buffer buffer = seal().value();
  const Buffer first = buffer.flatten().value();
  health.current = 2;
  EXPECT_TRUE(first.is_self_contained());
  EXPECT_THAT(first.to_string(), HasSubstr("current: 1,"));
  EXPECT_THAT(buffer.flatten()->to_string(), HasSubstr("current: 2,"));
}

TEST_F(Flatten, EntitiesAreFoundByPath) {
  const Buffer buffer = ship(*registry_);
  EXPECT_THAT(buffer.paths().value(),
              testing::ElementsAre("/", "/left", "/left/barrel", "/right", "/right/barrel"));
  EXPECT_EQ(buffer.find("").value(), 0U);
  EXPECT_EQ(buffer.find("/right/./barrel").value(), 4U);
  EXPECT_TRUE(
      fails_with(buffer.find("left/muzzle"), ErrorCode::not_found, "no child is called 'muzzle'"));
  EXPECT_FALSE(buffer.find("barrel"));
}

TEST_F(Flatten, AnEntityWithNoNameGoesByItsNumber) {
  commands_.on(commands_.reserve()).set_parent(root_);
  EXPECT_THAT(seal()->paths().value(), testing::ElementsAre("/", "/@1"));
}

TEST_F(Flatten, PathsThatWouldFillMemoryAreRefused) {
  const std::string name(4096, 'x');
  Entity parent = root_;
  for (int level = 0; level < 1000; ++level)
    parent = commands_.on(commands_.reserve()).name(name).set_parent(parent).entity();
  EXPECT_TRUE(fails_with(seal()->paths(), ErrorCode::limit, "paths"));
}

}  // namespace
}  // namespace prefab::test
