#include <gmock/gmock.h>

#include "command/recording_fixture.hpp"

namespace prefab::test {
namespace {

using namespace specimen;
using RecorderTest = RecordingFixture;

TEST_F(RecorderTest, TheListingShowsEachCommandInOrder) {
  const Entity child = commands_.reserve();
  root().add(Health{5}).set(&Health::max, 9).remove<Enemy>();
  commands_.on(child).name("arm").set_parent(root_).raise(Sound{.listener = root_});
  commands_.on({7, 2}).extension("poke", Enemy{}).destroy();
  EXPECT_EQ(seal()->to_string(),
            "reserve 1\n"
            "reserve 1\n"
            "bind @0\n"
            "add Health {current: 5, max: 100}\n"
            "set Health.max 9\n"
            "remove Enemy\n"
            "bind @1\n"
            "name 'arm'\n"
            "set_parent @0\n"
            "raise Sound {clip: null, listener: @0, volume: 1}\n"
            "patch_entity +8\n"
            "bind 7v2\n"
            "extension 'poke' {}\n"
            "destroy\n");
}

TEST_F(RecorderTest, OnlyRelativeHandlesInUseArePatched) {
  Squad squad{{Entity{}, root_, root_}};
  squad.members.erase(2);
  root().add(squad).add(tether(root_)).add(Target{{3, 1}});
  const Buffer buffer = seal().value();
  std::vector<std::uint32_t> offsets;
  for (const Command& command : buffer) {
    if (command.operation == Operation::patch_entity) offsets.push_back(command.offset);
  }
  EXPECT_THAT(offsets, testing::ElementsAre(12, 8));
}

TEST_F(RecorderTest, ARealEntityAnywhereMakesABufferNotRelative) {
  const Entity real{3, 1};
  root().add(Target{root_}).add(Target{}).set_parent({});
  EXPECT_TRUE(seal()->is_relative());
  commands_.on(real).add(Enemy{});
  EXPECT_FALSE(seal()->is_relative());
  root().set_parent(real);
  EXPECT_FALSE(seal()->is_relative());
  root().set(&Target::entity, real);
  EXPECT_FALSE(seal()->is_relative());
  commands_.raise(Sound{.listener = real});
  EXPECT_FALSE(seal()->is_relative());
  commands_.call(turret(*registry_), {.parent = real});
  EXPECT_FALSE(seal()->is_relative());
}

TEST_F(RecorderTest, BorrowingReachesEveryCaller) {
  const Health health;
  root().add_borrowed(&health);
  const Buffer borrower = seal().value();
  EXPECT_FALSE(borrower.is_self_contained());
  EXPECT_TRUE(borrower.is_relative());
  commands_.call(borrower);
  EXPECT_FALSE(seal()->is_self_contained());
  EXPECT_TRUE(seal()->is_self_contained());
}

TEST_F(RecorderTest, TheFirstMistakeIsReportedWithItsCommand) {
  root().add(Enemy{}).add(Sound{}).raise(Health{});
  EXPECT_TRUE(is_refused("command 3: Sound is not a component"));
}

TEST_F(RecorderTest, TypesAreUsedInTheirRoles) {
  root().raise(Health{});
  EXPECT_TRUE(is_refused("Health is not an event"));
  root().remove<Circle>();
  EXPECT_TRUE(is_refused("Circle is not a component"));
  root().add(Vec2{});
  EXPECT_TRUE(is_refused("Vec2 is not in the schema"));
}

TEST_F(RecorderTest, ATypeOfAnotherRegistryIsRefused) {
  const auto other = detail::make_registry(schema()).value();
  const Health health;
  root().add(*other->find<Health>(), detail::bytes_of(health));
  EXPECT_TRUE(is_refused("another registry"));
  root().remove(*other->find<Health>());
  EXPECT_TRUE(is_refused("another registry"));
  commands_.parameter("health", *other->find<Health>(), detail::bytes_of(health));
  EXPECT_TRUE(is_refused("another registry"));
  commands_.call(turret(*other));
  EXPECT_TRUE(is_refused("another registry"));
}

TEST_F(RecorderTest, ARelativeHandleOfAnotherRecorderIsRefused) {
  const Entity foreign = Recorder(*registry_).reserve(5)[4];
  commands_.on(foreign).add(Enemy{});
  EXPECT_TRUE(is_refused("@4 was not reserved"));
  root().add(Target{foreign});
  EXPECT_TRUE(is_refused("@4 was not reserved"));
  root().set_parent(foreign);
  EXPECT_TRUE(is_refused("@4 was not reserved"));
}

TEST_F(RecorderTest, ASetLandsOnAWholeFieldInUse) {
  const float value = 1;
  root().set(type("Place"), 2, type("f32"), detail::bytes_of(value));
  EXPECT_TRUE(is_refused("Place has no whole f32 in use at offset 2"));
  root().add(tether({})).set(type("Collider"), 8, type("f32"), detail::bytes_of(value));
  EXPECT_TRUE(is_refused("Collider has no whole f32 in use at offset 8"));
  root()
      .add(tether({}))
      .set(&Collider::shape, circle(2).shape)
      .set(type("Collider"), 8, type("f32"), detail::bytes_of(value));
  EXPECT_TRUE(seal());
}

TEST_F(RecorderTest, OnlyATypeWithNoSchemaIsPatchedByHand) {
  root().add(Secret{root_}).patch_entity(0);
  EXPECT_TRUE(seal());
  root().add(Secret{root_}).patch_entity(4);
  EXPECT_TRUE(is_refused("no relative handle at offset 4"));
  root().add(Target{root_}).patch_entity(0);
  EXPECT_TRUE(is_refused("patched already"));
  root().add(Secret{root_}).patch_entity(0).remove<Enemy>().patch_entity(0);
  EXPECT_TRUE(is_refused("a patch must follow"));
}

TEST_F(RecorderTest, APatchIsForTheValueOfItsOwnEntity) {
  const auto health = commands_.parameter("health", 1);
  const Entity other = commands_.reserve();
  root().add(Health{});
  commands_.on(other).patch(&Health::current, health);
  EXPECT_TRUE(is_refused("a patch must follow"));
}

TEST_F(RecorderTest, ANameCanBePartOfAPath) {
  for (const char* name : {"", ".", "..", "a/b", "\xFF"}) {
    root().name(name);
    EXPECT_TRUE(is_refused("is no name for an entity")) << name;
  }
  commands_.on({1, 1}).name("real");
  EXPECT_TRUE(is_refused("only a relative entity"));
}

TEST_F(RecorderTest, ClearingForgetsMistakesAndFacts) {
  commands_.on({1, 1}).add(Sound{}).destroy();
  commands_.clear();
  EXPECT_TRUE(commands_.empty());
  commands_.on(commands_.reserve()).add(Enemy{});
  const Buffer buffer = seal().value();
  EXPECT_EQ(buffer.entity_count(), 1U);
  EXPECT_TRUE(buffer.flatten());
}

TEST_F(RecorderTest, EntitiesHaveALimit) {
  commands_.reserve(0xFFFF'FFFF);
  EXPECT_TRUE(is_refused("2^28 entities", ErrorCode::limit));
}

}  // namespace
}  // namespace prefab::test
