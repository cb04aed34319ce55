#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/text.hpp>

#include "support/specimens.hpp"

namespace prefab::test {
namespace {

using testing::ElementsAre;

class Layout : public testing::Test {
 protected:
  const Type& type(std::string_view name) const { return *registry_->find(name).value(); }

  template <class T>
  void expect_as_cpp(std::string_view name) const {
    EXPECT_EQ(type(name).size, sizeof(T)) << name;
    EXPECT_EQ(type(name).alignment, alignof(T)) << name;
  }

  /// The path to a part of a value, or `none`.
  std::string path_to(std::string_view whole, const std::byte* value, std::uint32_t offset,
                      std::string_view part) const {
    std::vector<detail::Step> trail;
    return find_part(type(whole), value, offset, type(part), &trail) ? trail_to_string(trail)
                                                                     : "none";
  }

  template <class T>
  std::vector<std::size_t> entities_in(const std::vector<T>& values) const {
    std::vector<std::size_t> offsets;
    detail::for_each_leaf(
        *registry_->find<T>(), {detail::bytes_of(values[0]), values.size(), sizeof(T)},
        detail::has_entity, [&](const Type&, std::size_t offset) { offsets.push_back(offset); });
    return offsets;
  }

  std::unique_ptr<Registry> registry_ = detail::make_registry(specimen::schema()).value();
};

TEST_F(Layout, EveryTypeIsLaidOutAsInCpp) {
  expect_as_cpp<bool>("bool");
  expect_as_cpp<double>("f64");
  expect_as_cpp<Vec3>("vec3");
  expect_as_cpp<Quat>("quat");
  expect_as_cpp<Color>("color");
  expect_as_cpp<Entity>("entity");
  expect_as_cpp<Asset>("asset");
  expect_as_cpp<PrefabRef>("prefab");
  expect_as_cpp<Map<char>>("map<u8>");
  expect_as_cpp<InlineList<std::uint8_t, 5>>("list<u8,5>");
  expect_as_cpp<InlineList<double, 2>>("list<f64,2>");
  expect_as_cpp<std::array<std::array<std::int16_t, 3>, 5>>("array<array<i16,3>,5>");
  expect_as_cpp<InlineList<specimen::Shape, 2>>("list<Shape,2>");
  EXPECT_EQ(detail::item_stride(type("map<vec3>")), sizeof(MapEntry<Vec3>));
  EXPECT_EQ(type("Shape").fields[1].offset, offsetof(specimen::Shape, tether));
}

TEST_F(Layout, ATagHasNoSize) { EXPECT_EQ(type("Enemy").size, 0U); }

TEST_F(Layout, EqualExpressionsAreOneType) {
  EXPECT_EQ(&type("list<Drop>"), type("Loot").fields[0].type);
  EXPECT_EQ(&type("array<i16,02>"), type("Squad").fields[1].type);
  EXPECT_EQ(registry_->find<specimen::Health>(), &type("Health"));
  EXPECT_EQ(registry_->find<std::string>(), nullptr);
}

TEST_F(Layout, APartIsAWholeFieldOfItsOwnType) {
  EXPECT_EQ(path_to("Place", nullptr, 0, "vec3"), ".position");
  EXPECT_EQ(path_to("Place", nullptr, 8, "f32"), ".position.z");
  EXPECT_EQ(path_to("Squad", nullptr, 30, "i16"), ".ranks[1]");
  EXPECT_EQ(path_to("Place", nullptr, 2, "f32"), "none");
  EXPECT_EQ(path_to("Place", nullptr, 12, "f32"), "none");
  EXPECT_EQ(path_to("Place", nullptr, 0, "i32"), "none");
  EXPECT_EQ(path_to("Place", nullptr, 0xFFFF'FFFC, "f32"), "none");
}

TEST_F(Layout, PaddingTagsAndHalvesOfHandlesAreNoParts) {
  EXPECT_EQ(path_to("Badge", nullptr, 1, "bool"), "none");
  EXPECT_EQ(path_to("Badge", nullptr, 16, "u8"), "none");
  EXPECT_EQ(path_to("Collider", nullptr, 0, "u32"), "none");
  EXPECT_EQ(path_to("Squad", nullptr, 0, "u32"), "none");
  EXPECT_EQ(path_to("Target", nullptr, 0, "u32"), "none");
  EXPECT_EQ(path_to("Loot", nullptr, 0, "Drop"), "none");
}

TEST_F(Layout, InAValueOnlyWhatIsInUseIsAPart) {
  const specimen::Collider circle = specimen::circle(1);
  EXPECT_EQ(path_to("Collider", nullptr, 8, "entity"), ".shape.tether.to");
  EXPECT_EQ(path_to("Collider", detail::bytes_of(circle), 8, "entity"), "none");
  const specimen::Squad squad{{Entity{}}};
  EXPECT_EQ(path_to("Squad", detail::bytes_of(squad), 4, "entity"), ".members[0]");
  EXPECT_EQ(path_to("Squad", detail::bytes_of(squad), 12, "entity"), "none");
}

TEST_F(Layout, EntitiesAreFoundOnlyWhereTheyAreInUse) {
  EXPECT_THAT(entities_in(std::vector<specimen::Sound>(2)), ElementsAre(8, 32));
  EXPECT_THAT(entities_in(std::vector{specimen::circle(1), specimen::tether({})}), ElementsAre(32));
  EXPECT_THAT(entities_in(std::vector<specimen::Squad>{{}, {{Entity{}, Entity{}}}}),
              ElementsAre(36, 44));
}

TEST(InlineListTest, NeverPassesItsCapacityAndKeepsItsOrder) {
  InlineList<int, 3> list{1, 2};
  EXPECT_TRUE(list.push_back(3));
  EXPECT_FALSE(list.push_back(4));
  list.erase(0);
  EXPECT_EQ(list, (InlineList<int, 3>{2, 3}));
  EXPECT_DEATH(list[2], "past the end");
}

}  // namespace
}  // namespace prefab::test
