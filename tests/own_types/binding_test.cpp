#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <sample_types.hpp>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"

namespace prefab {
namespace {

struct Pose {
  glm::vec3 position{};
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1};

  glm::vec3 forward() const { return rotation * glm::vec3(0, 0, 1); }
};

struct Look {
  Asset image;
  glm::vec4 tint{};
};

template <class T, class... Members>
testing::AssertionResult is_refused_as(std::string_view name, std::string_view words,
                                       Members... members) {
  Schema schema = sample::schema();
  schema.bind<T>(name, members...);
  return test::fails_with(Library::create(schema), ErrorCode::invalid_schema, words);
}

}  // namespace

TEST(Binding, AStructWithGlmFieldsAndMemberFunctionsStandsForASchemaType) {
  Schema schema = sample::schema();
  schema.bind<Pose>("Transform", &Pose::position, &Pose::rotation, &Pose::scale);
  schema.bind<Look>("Sprite", &Look::image, &Look::tint);
  Library library(schema);
  library.load(SAMPLE_BUNDLE).value();
  World world(library);

  const Prefab outpost = library.find("Outpost").value();
  std::vector<Entity> entities(outpost.buffer()->entity_count());
  world.spawn(outpost, {.entities = entities}).value();
  const Entity ambush = entities[outpost.find("ambush").value()];
  EXPECT_EQ(world.get<Pose>(ambush).position, glm::vec3(-40, 0, 25));
  EXPECT_NEAR(world.get<Pose>(ambush).forward().z, -0.5, 1e-6);
  EXPECT_EQ(world.get<Look>(ambush).tint, glm::vec4(1, 0.2F, 0.2F, 1));
  world.get<Pose>(ambush).scale.y = 3;
  EXPECT_EQ(world.get<sample::Transform>(ambush).scale.y, 3);

  const Prefab frigate = library.find("Frigate").value();
  const auto at = frigate.parameter<glm::vec3>("at").value();
  EXPECT_EQ(world.get<Pose>(world.spawn(frigate, {.args = {at({1, 2, 3})}}).value()).position.z, 3);
}

TEST(Binding, AMemberOfAnotherTypeIsReportedByField) {
  struct Fractional {
    int current;
    float max;
  };
  struct Flat {
    glm::vec2 position;
    glm::quat rotation;
    glm::vec3 scale;
  };
  EXPECT_TRUE(is_refused_as<Fractional>("Health", "'max' is i32, but its member is f32",
                                        &Fractional::current, &Fractional::max));
  EXPECT_TRUE(is_refused_as<Flat>("Transform", "'position' is vec3, but its member is vec2",
                                  &Flat::position, &Flat::rotation, &Flat::scale));
}

TEST(Binding, AVectorOfTheRightSizeButNotOfFloatsIsRefused) {
  struct Gridded {
    glm::ivec3 position;
    glm::quat rotation;
    glm::vec3 scale;
  };
  struct Precise {
    glm::vec3 position;
    glm::dvec2 rotation;
    glm::vec3 scale;
  };
  EXPECT_TRUE(is_refused_as<Gridded>("Transform", "'position' is vec3", &Gridded::position,
                                     &Gridded::rotation, &Gridded::scale));
  EXPECT_TRUE(is_refused_as<Precise>("Transform", "'rotation' is quat", &Precise::position,
                                     &Precise::rotation, &Precise::scale));
}

TEST(Binding, LanesInAnotherOrderAreRefused) {
  struct WFirst {
    float w, x, y, z;
  };
  struct ZBeforeY {
    float x, z, y;
  };
  struct Turned {
    ZBeforeY position;
    WFirst rotation;
    glm::vec3 scale;
  };
  struct OnlyTurned {
    glm::vec3 position;
    WFirst rotation;
    glm::vec3 scale;
  };
  EXPECT_TRUE(is_refused_as<Turned>("Transform", "'position' is vec3", &Turned::position,
                                    &Turned::rotation, &Turned::scale));
  EXPECT_TRUE(is_refused_as<OnlyTurned>("Transform", "'rotation' is quat", &OnlyTurned::position,
                                        &OnlyTurned::rotation, &OnlyTurned::scale));
}

TEST(Binding, MembersThatAreMisplacedMissingOrExtraAreReported) {
  struct Cached {
    int current, max;
    float ratio;
  };
  EXPECT_TRUE(is_refused_as<Pose>("Transform", "'position' is at offset 0, but its member is at 28",
                                  &Pose::scale, &Pose::rotation, &Pose::position));
  EXPECT_TRUE(is_refused_as<Pose>("Transform", "no member is given for the field 'scale'",
                                  &Pose::position, &Pose::rotation));
  EXPECT_TRUE(
      is_refused_as<Cached>("Health", "it takes 12 bytes, not 8", &Cached::current, &Cached::max));
  EXPECT_TRUE(is_refused_as<Pose>("Trasnform", "the schema has no such type"));
}

}  // namespace prefab
