#include <gmock/gmock.h>

#include <toolchain/review/inspect.hpp>

#include "support/compiling.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;

constexpr const char* dumped_tower = R"(prefabs:
  Tower:
    params:
      at: {type: vec3, default: [1, 2, 3]}
      shot: prefab
      owner: entity
      link: Link
      side: Faction
    components:
      Enemy:
      Transform: {position: $at}
      Team: {faction: $side}
    children:
      "gun\e": {components: {Weapon: {projectile: $shot, muzzle: ..}, Squad: {links: [$link, {}]}}}
    events: [{PlaySound: {clip: sfx/up.ogg}}])";

TEST(Dump, TheTreeShowsComponentsChildrenAndEvents) {
  EXPECT_EQ(dump_text(compile_text(dumped_tower), {}), R"(Tower
  Enemy
  Team: {faction: neutral}
  Transform: {position: [1, 2, 3], rotation: [0, 0, 0, 1], scale: [1, 1, 1]}
  /gun\x1b
    Squad: {members: [], links: [{to: null, weight: 1}, {to: null, weight: 1}]}
    Weapon: {damage: 0, muzzle: "/", projectile: null, automatic: false}
  event PlaySound from /: {clip: "sfx/up.ogg", volume: 1}
)");
}

TEST(Dump, APrefabWithEffectsIsReplayedAndItsExtensionsAreListed) {
  const Library library(specimen::schema());
  const NamedBuffer scuttle{"Scuttle", specimen::scuttle(library.registry())};
  compiler::Compilation baked;
  baked.bundle = bake({&scuttle, 1}).value();
  EXPECT_EQ(dump_text(baked, {}), R"(Scuttle
  Health: {current: 50, max: 100}
  Target: {entity: null}
  extension announce on /: {entity: "/"}
)");
}

TEST(Dump, NumbersReadBackToTheSameBits) {
  const auto compiled = compile_text(R"(prefabs:
  A: {components: {Numbers: {wide: -0.0, signed: -9007199254740992,
                             id: 9007199254740993, ratio: 4.371139e-08}}})");
  EXPECT_THAT(dump_text(compiled, {.format = review::DumpFormat::json}),
              HasSubstr(R"("wide": -0.0, "signed": -9007199254740992, )"
                        R"("id": "9007199254740993", "ratio": 4.371139e-08})"));
}

TEST(Dump, AnArgumentIsYamlThatMergesOverTheDefault) {
  const Json tower = spawned(dumped_tower, {{},
                                            {{"at", "{y: 9}"},
                                             {"shot", "Tower"},
                                             {"owner", "null"},
                                             {"link", "{weight: 4}"},
                                             {"side", "Pirate"}}})["Tower"];
  EXPECT_EQ(at_path(tower)["Transform"]["position"], Json({1, 9, 3}));
  EXPECT_EQ(at_path(tower)["Team"]["faction"], "pirate");
  EXPECT_EQ(at_path(tower, "/gun\x1b")["Weapon"]["projectile"], "Tower");
  EXPECT_EQ(at_path(tower, "/gun\x1b")["Squad"]["links"][0]["weight"], 4);
}

TEST(Dump, AMistakeInTheOptionsIsExplainedAndNothingIsPrinted) {
  const auto compiled = compile_text(dumped_tower);
  using testing::StartsWith;
  EXPECT_THAT(dump_text(compiled, {{"Towr"}}),
              StartsWith("prefabc: error: the bundle has no prefab 'Towr'; did you mean 'Tower'?"));
  EXPECT_THAT(dump_text(compiled, {{}, {{"shott", "1"}}}), HasSubstr("did you mean 'shot'?"));
  EXPECT_THAT(dump_text(compiled, {{}, {{"at", "[1, 2]"}}}),
              StartsWith("--set at:1:1: error: a vec3 needs 3"));
  EXPECT_THAT(dump_text(compiled, {{}, {{"at", ""}}}), HasSubstr("no value"));
  EXPECT_THAT(dump_text(compiled, {{}, {{"owner", "."}}}), HasSubstr("only be null"));
  EXPECT_THAT(dump_text(compiled, {{}, {{"shot", "Nope"}}}), HasSubstr("unknown prefab"));
}

TEST(Dump, AParameterThatManyPrefabsHaveIsSuggestedOnce) {
  const auto compiled = compile_text("prefabs: {A: {params: {a: i32, b: i32}}, B: {extends: A}}");
  EXPECT_THAT(dump_text(compiled, {{}, {{"other", "1"}}}), HasSubstr("are 'a' and 'b'\n"));
}

std::string inspected(const std::string& yaml, const BakeOptions& options,
                      const std::vector<std::string>& prefabs) {
  std::string text;
  const auto file = review::StandaloneBundle::open(compile_text(yaml, {.bake = options}).bundle);
  inspect(file.value(), prefabs, [&](std::string_view piece) { text += piece; }).value();
  return text;
}

TEST(Inspect, ShowsTheVersionTypesAssetsAndCommands) {
  const std::string text = inspected(dumped_tower, {}, {});
  for (const char* part :
       {"format version: 1\n", "compressed with zstd", "component Transform: 40 bytes",
        "scale: vec3 at 28", "pirate = 2", "assets: 1\n  sfx/up.ogg\n",
        "prefab Tower: 2 entities, flat", "reserve 2"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_EQ(text.find('\x1b'), text.npos);
}

TEST(Inspect, AChildIsACallUnlessItChangesMoreThanParametersAndRootComponents) {
  const std::string yaml = R"(prefabs:
  Gun: {params: {p: i32}, components: {Weapon: {damage: $p}}, children: {barrel: }}
  Light: {children: {a: {extends: Gun, with: {p: 1}, components: {Weapon: {automatic: true}}}}}
  Deep: {extends: Light, override: {a/barrel: {components: {Enemy: }}}})";
  EXPECT_THAT(inspected(yaml, {.flatten = false}, {"Light"}), HasSubstr(" call "));
  EXPECT_THAT(inspected(yaml, {.flatten = false}, {"Deep"}), testing::Not(HasSubstr(" call ")));
  EXPECT_THAT(inspected(yaml, {}, {"Light"}), testing::Not(HasSubstr(" call ")));
}

}  // namespace
}  // namespace prefab::test
