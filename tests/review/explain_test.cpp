#include <gmock/gmock.h>

#include <toolchain/language/workspace.hpp>
#include <toolchain/review/explain/explain.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

/// The explanation with its columns closed up, or the error.
std::string explained(const review::ExplainOptions& options) {
  const toolchain::Project project = toolchain::load_project(with_schema(R"(prefabs:
  Gun:
    params: {power: {type: i32, default: 5}}
    components: {Weapon: {damage: $power}, Enemy: {}, Loot: {prices: {a: 1}, tags: [x]}}
  Tank:
    params: {heat: {type: i32, default: 7}}
    components: {Health: {max: 10}, Transform: {scale: [2, 2, 2]}, Collider: {shape: box}}
    children:
      gun: {extends: Gun, with: {power: $heat}}
      spare: {}
  Wreck:
    extends: Tank
    with: {heat: 0}
    remove: {children: [spare]}
    components: {Health: {max: 1}, Transform: {scale: {z: 3}}, Collider: {shape: point}}
    override:
      gun: {remove: {components: [Enemy]},
            components: {Loot: {prices: {a: null}, tags: {append: [y]}}}}
)"));
  EXPECT_TRUE(project.report) << messages_of(project.report);
  const Result<std::string> text = explain(project, options);
  if (!text) return text.error().message;
  std::string closed;
  for (const char letter : *text) {
    const bool is_padding =
        letter == ' ' && closed.ends_with(' ') && closed[closed.find_last_not_of(' ')] != '\n';
    if (!is_padding) closed += letter;
  }
  return closed;
}

TEST(Explain, AValueIsTracedThroughBasesToItsSchemaDefault) {
  EXPECT_EQ(explained({.prefab = "Wreck", .field = "Health.max"}),
            R"(Wreck extends Tank case.yaml:11 (Wreck)
  Health case.yaml:7 (Tank)
    max = 1 case.yaml:15 (Wreck)
      overrides 10 case.yaml:7 (Tank)
      overrides 100 schema.yaml:23 (default in Health)
)");
}

TEST(Explain, AValueIsTracedThroughNestingAndParameters) {
  EXPECT_THAT(explained({"Wreck", "/gun", "Weapon", "damage"}), testing::HasSubstr(R"(
    damage = 0, from $power case.yaml:4 (Gun)
      $power = 0, from $heat case.yaml:9 (Tank)
        $heat = 0 case.yaml:13 (Wreck)
          overrides 7 case.yaml:6 (default in Tank)
        overrides 5 case.yaml:3 (default in Gun)
)"));
}

TEST(Explain, LanesItemsCasesAndRemovalsEachHaveTheirLine) {
  const std::string text = explained({"Wreck"});
  for (const char* row : {"scale.x = 2 case.yaml:7 (Tank)", "scale.z = 3 case.yaml:15 (Wreck)",
                          "[0] = \"x\" case.yaml:4 (Gun)", "[1] = \"y\" case.yaml:18 (Wreck)",
                          "prices.a is deleted case.yaml:18", "Enemy is removed case.yaml:17",
                          "/spare is removed case.yaml:14", "shape = point case.yaml:15",
                          "overrides {box: {size: [0, 0]}} case.yaml:7"}) {
    EXPECT_THAT(text, testing::HasSubstr(row));
  }
}

TEST(Explain, ANameThatMatchesNothingGetsASuggestion) {
  EXPECT_THAT(explained({"Wrek"}), testing::HasSubstr("did you mean 'Wreck'"));
  EXPECT_THAT(explained({"Wreck", "gum"}), testing::HasSubstr("did you mean 'gun'"));
  EXPECT_THAT(explained({"Wreck", "", "Helth"}), testing::HasSubstr("did you mean 'Health'"));
  EXPECT_THAT(explained({"Wreck", "", "", "curent"}), testing::HasSubstr("did you mean 'current'"));
  EXPECT_THAT(explained({"Wreck", "/", "Weapon"}), testing::HasSubstr("has no component 'Weapon'"));
}

}  // namespace
}  // namespace prefab::test
