// Bakes against one schema, and loads against an edited one.
#include <gtest/gtest.h>

#include <algorithm>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

class Stale : public testing::TestWithParam<bool> {
 protected:
  detail::TypeSpec& edit(std::string_view name) {
    return *std::find_if(schema_.types.begin(), schema_.types.end(),
                         [&](const detail::TypeSpec& type) { return type.name == name; });
  }

  Result<Bundle> load() { return game_.emplace(Schema(schema_)).load(bytes_); }

  testing::AssertionResult is_stale(std::string_view words) {
    const Result<Bundle> loaded = load();
    EXPECT_TRUE(fails_with(loaded, ErrorCode::stale_bundle, "compile it again"));
    return fails_with(loaded, ErrorCode::stale_bundle, words);
  }

  Library author_{specimen::schema()};
  std::vector<std::byte> bytes_ =
      bake(specimen::prefabs(author_.registry()), {.flatten = GetParam()}).value();
  detail::SchemaSpec schema_ = spec_of(detail::read_bundle_info(bytes_)->schema);
  std::optional<Library> game_;
};

TEST_P(Stale, ARenamedFieldIsRefusedByName) {
  edit("Health").fields[0].name = "hit_points";
  EXPECT_TRUE(
      is_stale("field 1 of Health is 'current' in the bundle, but 'hit_points' in the game"));
}

TEST_P(Stale, ARetypedFieldOfTheSameSizeIsRefusedByName) {
  edit("Health").fields[1].type = "f32";
  EXPECT_TRUE(is_stale("Health.max is 'i32' in the bundle, but 'f32' in the game"));
}

TEST_P(Stale, SwappedFieldsAreRefused) {
  std::swap(edit("Health").fields[0], edit("Health").fields[1]);
  EXPECT_TRUE(is_stale("field 1 of Health"));
}

TEST_P(Stale, AFieldAddedInWhatWasPaddingIsRefused) {
  edit("Badge").fields.push_back({"rank", "u8", {}});
  EXPECT_TRUE(is_stale("it lacks the game's Badge.rank"));
}

TEST_P(Stale, ARemovedFieldIsRefused) {
  edit("Badge").fields.pop_back();
  EXPECT_TRUE(is_stale("the game has no Badge.layers"));
}

TEST_P(Stale, AChangeDeepInsideIsBlamedOnItsOwnField) {
  edit("Tether").fields[1].type = "array<f64,9>";
  EXPECT_TRUE(is_stale("Tether.label is 'string' in the bundle"));
}

TEST_P(Stale, AChangeBehindAHandleIsRefused) {
  edit("Drop").fields[1].type = "i16";
  EXPECT_TRUE(is_stale("Drop.count is 'u16' in the bundle"));
}

TEST_P(Stale, AMissingTypeIsRefusedByName) {
  edit("Enemy").name = "Foe";
  EXPECT_TRUE(is_stale("the game has no type 'Enemy'"));
}

TEST_P(Stale, AnEventThatBecameAComponentIsRefused) {
  edit("Sound").role = Role::component;
  EXPECT_TRUE(is_stale("Sound is an event in the bundle, but a component in the game"));
}

TEST_P(Stale, ARenumberedEnumIsRefused) {
  edit("Faction").enumerators[2].value = 2;
  EXPECT_TRUE(is_stale("Faction.pirate is 7 in the bundle, but 2 in the game"));
}

TEST_P(Stale, ARenamedFlagIsRefused) {
  edit("Layer").enumerators[1].name = "floor";
  EXPECT_TRUE(is_stale("the game has no Layer.wall"));
}

TEST_P(Stale, AnEnumInAnotherIntegerIsRefused) {
  edit("Faction").integer = "i8";
  EXPECT_TRUE(is_stale("the integer that stores Faction is 'u8' in the bundle"));
}

TEST_P(Stale, ReorderedCasesAreRefused) {
  std::swap(edit("Shape").fields[0], edit("Shape").fields[2]);
  EXPECT_TRUE(is_stale("case 1 of Shape is 'circle' in the bundle, but 'point' in the game"));
}

TEST_P(Stale, ANewCaseThatWidensItsUnionIsRefused) {
  schema_.types.push_back({.name = "Mesh", .fields = {{"corners", "array<vec3,8>", {}}}});
  edit("Shape").fields.push_back({"mesh", "Mesh", {}});
  EXPECT_TRUE(is_stale("the size of"));
}

TEST_P(Stale, AValueOutsideANarrowedRangeIsRefused) {
  edit("Loot").fields[1].range.max = 899;
  EXPECT_TRUE(is_stale("Loot.prices[] is 900, above the max of 899"));
}

TEST_P(Stale, ASetOutsideANarrowedRangeIsRefused) {
  edit("Health").fields[1].range.min = 10;
  EXPECT_TRUE(is_stale("Health.max is 9, below the min of 10"));
}

TEST_P(Stale, WhatChangesNoBakedValuesMeaningIsFine) {
  std::reverse(schema_.types.begin(), schema_.types.end());
  schema_.types.push_back({.name = "Aardvark", .role = Role::component});
  edit("Faction").enumerators.insert(edit("Faction").enumerators.begin(), {"trader", 3});
  edit("Layer").enumerators.push_back({"bullet", 2});
  edit("Shape").fields.push_back({"disc", "Circle", {}});
  edit("Health").storage = Storage::gapped;
  edit("Health").fields[1].range.min = 9;
  ASSERT_TRUE(load());
  EXPECT_EQ(game_->find("Ship")->buffer()->flatten()->to_string(),
            specimen::ship(author_.registry()).flatten()->to_string());
}

INSTANTIATE_TEST_SUITE_P(Flattened, Stale, testing::Bool());

}  // namespace
}  // namespace prefab::test
