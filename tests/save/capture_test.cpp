#include <gmock/gmock.h>

#include <prefab/save/capture.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>

#include "support/compiling.hpp"
#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::specimen {
namespace {

using test::fails_with;

std::uint64_t hash_of_a_copy(const Library& library, const Buffer& buffer) {
  World world(library);
  world.replay(buffer).value();
  return world_hash(world);
}

TEST(Capture, ACloneHasThePresentValuesAndRefersToItsOwnEntities) {
  Library library(schema());
  World world(library);
  world.keep_origins();
  const Entity root =
      world.spawn(library.add("Ship", ship(library.registry()))->prefabs()[0]).value();
  world.get<Health>(world.find(root, "left").value()).current = 2;
  world.set_enabled(world.find(root, "right").value(), false);
  for (int stray = 0; stray < 2; ++stray) world.set_parent(world.create(), root).value();

  const Buffer captured = capture(world, root).value();
  const std::vector<NamedBuffer> named{{"Veteran", captured}};
  const Prefab veteran = library.load(bake(named).value())->prefabs()[0];
  EXPECT_THAT(captured.paths().value(),
              testing::IsSupersetOf({"/left/barrel", "/child", "/child_2"}));
  EXPECT_EQ(hash_of_a_copy(library, veteran.buffer().value()), hash_of_a_copy(library, captured));

  const Entity clone = world.spawn(veteran).value();
  const Entity left = world.find(clone, "left").value();
  EXPECT_EQ(world.get<Health>(left).current, 2);
  EXPECT_EQ(world.get<Target>(left).entity, clone);
  EXPECT_EQ(world.get<Squad>(clone).members[0], left);
  EXPECT_TRUE(world.is_enabled(world.find(clone, "right/barrel").value()));
}

TEST(Capture, AReferenceThatLeavesTheTreeIsRefusedByNameOrMadeNull) {
  const Library library(schema());
  World world(library);
  const Entity outsider = world.create();
  const Entity root = world.create(tether(outsider));
  EXPECT_TRUE(fails_with(capture(world, root), ErrorCode::invalid_argument,
                         "Collider.shape.tether.to of the entity 2v1 refers to 1v1"));
  std::array<Entity, 1> copy;
  world.replay(capture(world, root, {.null_outside_references = true}).value(), {.entities = copy})
      .value();
  EXPECT_FALSE(world.get<Collider>(copy[0]).shape.tether.to);
  world.destroy(root);
  EXPECT_TRUE(fails_with(capture(world, root), ErrorCode::dead_entity));
}

TEST(Capture, ItsYamlCompilesBackToTheSameValues) {
  const std::string types =
      "components: {Gun: {fields: {heat: f32, mate: entity, tags: list<string>}}}\n";
  const auto compiled = [&](const std::string& prefabs) {
    return compiler::compile({.sources = {{"types", types}, {"prefabs", prefabs}}});
  };
  const auto source = review::StandaloneBundle::open(
      compiled("prefabs: {Tower: {components: {Gun: {heat: {$random: [0, 1]}, mate: /top}},"
               "                  children: {top: {components: {Gun: {tags: [a, '$$b', 'no']}}}}}}")
          .bundle);
  World world(source.value().library);
  world.keep_origins();
  const Entity root = world.spawn(source->library.find("Tower").value()).value();
  world.set_parent(world.create(), root).value();

  const std::vector<NamedBuffer> named{{"Copy", capture(world, root).value()}};
  compiler::Compilation baked;
  baked.bundle = bake(named).value();
  const std::string yaml = test::dump_text(baked, {.format = review::DumpFormat::yaml});
  EXPECT_EQ(test::dump_text(compiled(yaml), {}), test::dump_text(baked, {})) << yaml;
  EXPECT_THAT(yaml, testing::HasSubstr("/top"));
}

}  // namespace
}  // namespace prefab::specimen
