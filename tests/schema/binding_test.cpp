#include <gtest/gtest.h>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

template <class First, class Second>
struct Pair {
  First first;
  Second second;
};

template <class T, class... Members>
Result<std::unique_ptr<Registry>> bind_as(std::string_view name, Members... members) {
  Schema schema = specimen::schema();
  schema.bind<T>(name, members...);
  return detail::make_registry(schema);
}

template <class T, class... Members>
testing::AssertionResult mismatches(std::string_view name, std::string_view words,
                                    Members... members) {
  return fails_with(bind_as<T>(name, members...), ErrorCode::invalid_schema, words);
}

TEST(Binding, AGamesStructStandsBesideTheGeneratedOne) {
  using Life = Pair<std::int32_t, std::int32_t>;
  const auto registry = bind_as<Life>("Health", &Life::first, &Life::second).value();
  EXPECT_EQ(registry->find<Life>(), registry->find<specimen::Health>());
  EXPECT_EQ(registry->defaults<Life>().second, 100);
}

TEST(Binding, AMemberOfAnotherTypeIsReportedByField) {
  using Life = Pair<std::int32_t, float>;
  EXPECT_TRUE(mismatches<Life>("Health", "the field 'max' is i32, but its member is f32",
                               &Life::first, &Life::second));
  using Picture = Pair<Text, Text>;
  EXPECT_TRUE(mismatches<Picture>("Sprite", "'image' is asset, but its member is string",
                                  &Picture::first, &Picture::second));
}

TEST(Binding, AMemberInAnotherPlaceIsReportedByField) {
  using Life = Pair<std::int32_t, std::int32_t>;
  EXPECT_TRUE(mismatches<Life>("Health", "'current' is at offset 0, but its member is at 4",
                               &Life::second, &Life::first));
}

TEST(Binding, ThereIsOneMemberForEachField) {
  using Life = Pair<std::int32_t, std::int32_t>;
  EXPECT_TRUE(mismatches<Life>("Health", "no member is given for the field 'max'", &Life::first));
  using Aim = Pair<Entity, float>;
  EXPECT_TRUE(
      mismatches<Aim>("Target", "2 members are given for 1 fields", &Aim::first, &Aim::second));
  EXPECT_TRUE(mismatches<Aim>("Target", "it takes 12 bytes, not 8", &Aim::first));
}

TEST(Binding, AlignmentIsChecked) {
  struct alignas(8) Aim {
    Entity at;
  };
  EXPECT_TRUE(mismatches<Aim>("Target", "aligned to 8 bytes, not 4", &Aim::at));
}

template <class Vector>
struct Pose {
  Vector position;
};

TEST(Binding, AMathsLibrarysVectorFitsOnlyWithItsLanesInOrder) {
  struct Forwards {
    float x, y, z;
  };
  struct Backwards {
    float z, y, x;
  };
  EXPECT_TRUE(bind_as<Pose<Forwards>>("Place", &Pose<Forwards>::position));
  EXPECT_TRUE(bind_as<Pose<float[3]>>("Place", &Pose<float[3]>::position));
  EXPECT_TRUE(mismatches<Pose<Backwards>>("Place", "not in the order x, y, z, w",
                                          &Pose<Backwards>::position));
}

TEST(Binding, AListsItemsAndCapacityAreChecked) {
  using Team = Pair<InlineList<Vec2, 3>, std::array<std::int16_t, 2>>;
  EXPECT_TRUE(mismatches<Team>("Squad",
                               "'members' is list<entity,3>, but its member is list<vec2,3>",
                               &Team::first, &Team::second));
}

TEST(Binding, AStructIsBoundToOneTypeThatExists) {
  EXPECT_TRUE(mismatches<Pose<Vec3>>("Plaice", "'Plaice', but the schema has no such type"));
  EXPECT_TRUE(mismatches<specimen::Health>("Target", "is bound to both Health and Target"));
}

TEST(Binding, AMembersOwnTypeMustBeDeclared) {
  Schema schema;
  schema.component<specimen::Collider>("Collider").field("shape", &specimen::Collider::shape);
  EXPECT_TRUE(fails_with(detail::make_registry(schema), ErrorCode::invalid_schema,
                         "Collider.shape: its C++ type is not in the schema"));
}

TEST(Defaults, IncludeThoseThatNeedARegistry) {
  Schema schema;
  schema.component<specimen::Drop>("Drop")
      .field("item", &specimen::Drop::item)
      .field("count", &specimen::Drop::count)
      .defaults([](const Registry& registry, specimen::Drop& drop) {
        drop.item = registry.prefab("Coin");
      });
  const auto registry = detail::make_registry(schema).value();
  EXPECT_EQ(registry->defaults<specimen::Drop>().item.name(), "Coin");
  EXPECT_EQ(registry->defaults<specimen::Drop>().count, 1);
  EXPECT_THROW(registry->defaults<specimen::Health>(), Exception);
}

}  // namespace
}  // namespace prefab::test
