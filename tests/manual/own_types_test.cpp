#include <gtest/gtest.h>

#include <fstream>
#include <glm/gtc/quaternion.hpp>
#include <iostream>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/own_types.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"
#include "manual/game_folder.hpp"

namespace manual::own_types {

TEST(OwnTypes, ABoundStructIsTheSameComponentAsTheGeneratedOne) {
  struct Pose {
    glm::vec3 position;
    glm::quat rotation;
    glm::vec3 scale;

    glm::vec3 forward() const { return rotation * glm::vec3(0, 0, 1); }
  };

  prefab::Schema schema = game::schema();
  schema.bind<Pose>("Transform", &Pose::position, &Pose::rotation, &Pose::scale);
  prefab::Library library{schema};

  library.load(GAME_BUNDLE).value();
  prefab::World world{library};
  const prefab::Entity entity = world.spawn(library.find("Frigate").value()).value();
  world.get<Pose>(entity).position.y = 4;
  EXPECT_EQ(world.get<game::Transform>(entity).position.y, 4);
  EXPECT_EQ(world.get<Pose>(entity).forward(), glm::vec3(0, 0, 1));
}

TEST(OwnTypes, TypesDeclaredInCppGiveASchemaFileAndTakeMods) {
  const GameFolder folder{GAME_BUNDLE};
  std::filesystem::create_directory("schemas");
  std::filesystem::create_directory("mods");
  std::ofstream("mods/rock.yaml") << "prefabs: {Rock: {components: {Body: {mass: 40}}}}";

  struct Body {
    glm::vec3 position{1, 2, 3};
    glm::quat rotation{1, 0, 0, 0};
    float mass = 2.5F;
  };

  prefab::Schema schema;
  schema.component<Body>("Body")
      .field("position", &Body::position)
      .field("rotation", &Body::rotation, {.type = "quat"})
      .field("mass", &Body::mass, {.min = 0.5, .max = 100});
  prefab::Library library{schema};

  std::ofstream("schemas/game.yaml") << prefab::compiler::write_schema(library.registry()).value();

  const auto compiled = prefab::compiler::compile(library.registry(), {.paths = {"mods"}});
  std::cerr << prefab::compiler::format_diagnostics(compiled.diagnostics);
  if (compiled) library.load(compiled.bundle).value();

  EXPECT_EQ(prefab::compiler::compile({.paths = {"schemas", "mods"}}).bundle, compiled.bundle);
  prefab::World world{library};
  const Body& rock = world.get<Body>(world.spawn(library.find("Rock").value()).value());
  EXPECT_EQ(rock.mass, 40);
  EXPECT_EQ(rock.position, glm::vec3(1, 2, 3));
}

}  // namespace manual::own_types
