// `was` on prefabs, parameters and children, from YAML through a bundle to live instances.
#include <gmock/gmock.h>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/world/world.hpp>

namespace renaming {
namespace {

using prefab::Entity;

struct Power {
  int watts = 0;
};

constexpr const char* before = R"(
  Gun: {children: {tube: {components: {Power: {watts: 1}}}}}
  Tank:
    params: {power: i32}
    components: {Power: {watts: $power}}
    children: {top: {extends: Gun}}
)";
constexpr const char* after = R"(
  Gun: {children: {barrel: {was: [tube], components: {Power: {watts: 2}}}}}
  Panzer:
    was: [Tank]
    params: {watts: {type: i32, was: [power]}}
    components: {Power: {watts: $watts}}
    children: {hatch: {}, turret: {was: [top], extends: Gun}}
)";

struct Renaming : testing::TestWithParam<bool> {
  static prefab::Schema schema() {
    prefab::Schema schema;
    schema.component<Power>("Power").field("watts", &Power::watts);
    return schema;
  }
  static std::vector<std::byte> baked(const std::string& prefabs) {
    const std::string text = "components: {Power: {fields: {watts: i32}}}\nprefabs:\n" + prefabs;
    return prefab::compiler::compile({.sources = {{"game.yaml", text}}},
                                     {.bake = {.flatten = GetParam()}})
        .bundle;
  }
  void load(const char* prefabs) {
    bundle = library.load(baked(prefabs), {.replaces = bundle}).value();
  }

  prefab::Library library{schema()};
  prefab::Bundle bundle;
  prefab::World world{library};
};

TEST_P(Renaming, AnInstanceKeepsItsEntitiesAndArgumentsThroughARenameOfEverything) {
  world.keep_origins();
  prefab::Tracker tracker{world};
  load(before);
  const prefab::Prefab tank = library.find("Tank").value();
  const auto power = tank.parameter<int>("power").value();
  const Entity root = world.spawn(tank, {.args = {power(7)}}).value();
  const Entity tube = world.find(root, "top/tube").value();

  load(after);
  const prefab::ReloadReport report = tracker.update().value();
  EXPECT_THAT(report.left_alone, testing::IsEmpty());
  EXPECT_EQ(report.entities_removed, 0U);
  EXPECT_EQ(world.get<Power>(tube).watts, 2);
  EXPECT_EQ(world.get<Power>(root).watts, 7);
  EXPECT_EQ(world.origin(tube).prefab.name(), "Panzer");
  EXPECT_EQ(world.origin(tube).path, "/turret/barrel");

  // Code that was written for the old names goes on working.
  EXPECT_EQ(world.find(root, "top/tube").value(), tube);
  EXPECT_EQ(library.find("Tank")->name(), "Panzer");
  EXPECT_EQ(world.get<Power>(world.spawn(tank, {.args = {power(8)}}).value()).watts, 8);

  load(before);
  tracker.update().value();
  EXPECT_EQ(world.find(root, "top/tube").value(), tube);
}

TEST_P(Renaming, APresentNameWinsAndAnOldOneGoesWithItsBundle) {
  load(after);
  const prefab::Prefab tank = library.registry().prefab("Tank");
  const prefab::Bundle other = library.load(baked("  Tank: {}")).value();
  EXPECT_FALSE(world.has<Power>(world.spawn(tank).value()));
  library.unload(other).value();
  EXPECT_TRUE(world.has<Power>(world.spawn(tank).value()));
  load("  Panzer: {}");
  EXPECT_FALSE(world.spawn(tank));
  EXPECT_FALSE(library.find("Tank"));
}

TEST_P(Renaming, AnOldNameOfAnEntityThatIsNotThereIsRefused) {
  prefab::Recorder commands{library.registry()};
  commands.reserve();
  recording_of(commands).old_names().of_entities.push_back({"ghost", 1});
  const prefab::NamedBuffer forged{"Forged", std::move(commands).seal().value()};
  const auto loaded = library.load(prefab::bake({&forged, 1}, {.flatten = GetParam()}).value());
  EXPECT_EQ(loaded.error().code, prefab::ErrorCode::damaged_bundle);
}

INSTANTIATE_TEST_SUITE_P(FlatOrNot, Renaming, testing::Bool());

}  // namespace
}  // namespace renaming
