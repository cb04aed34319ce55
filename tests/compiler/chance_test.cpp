// Formulas of open parameters, and draws: all that each spawn works out.
#include <gmock/gmock.h>

#include <set>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

Json with_seed(const std::string& yaml, std::uint64_t seed = 7) {
  return spawned(yaml, {.seed = seed});
}

TEST(OpenFormulas, ANestedPrefabWithKnownArgumentsLeavesNone) {
  const std::string orc =
      "prefabs:\n  Orc: {abstract: true, params: {level: i32}, components: {Health: {max: 10 / "
      "$level}}}\n";
  EXPECT_TRUE(
      compile_text(orc + "  A: {children: {a: {extends: Orc, with: {level: 4}}}}").bundle ==
      compile_text("prefabs: {A: {children: {a: {components: {Health: {max: 3}}}}}}").bundle);
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  Orc: {abstract: true, params: {level: i32}, components: {Health: {max: 10 / $level}}} # error: zero, '/a' in 'A'
  A: {children: {a: {extends: Orc}, b: {extends: Orc}}}
  B: {params: {n: i32}, components: {Health: {current: $n - 1}}} # error: -1 is below the min, defaults
  C: {params: {n: i32}, components: {Loot: {prices: {a: $n + 1}}}} # error: shared
  D: {params: {s: string}, components: {Health: {max: $s + 1}}} # error: type string
  E: {params: {at: vec3}, components: {Health: {max: $at * 2}}} # error: $at.x)"));
}

TEST(OpenFormulas, EachParameterOnTheWayRoundsAndHoldsItsRange) {
  const std::string yaml = R"(prefabs:
  Inner: {params: {n: {type: u8, max: 9}}, components: {Numbers: {wide: $n * 10, small: $n}}}
  Outer:
    params: {x: f32, on: bool, side: Faction, link: Link}
    components: {Weapon: {automatic: $on and 1 / $x > 0 or $side == 'pirate', muzzle: $link.to}, Numbers: {ratio: $link.weight}}
    children: {a: {extends: Inner, with: {n: $x / 2}}})";
  const Json outer =
      spawned(yaml, {{"Outer"}, {{"x", "5"}, {"side", "pirate"}, {"link", "{weight: 4}"}}})
          .at("Outer");
  EXPECT_EQ(at_path(outer, "/a")["Numbers"]["wide"], 30);
  EXPECT_EQ(at_path(outer, "/a")["Numbers"]["small"], 3);
  EXPECT_EQ(at_path(outer)["Weapon"]["automatic"], true);
  EXPECT_EQ(at_path(outer)["Numbers"]["ratio"], 4);
  EXPECT_THAT(dump_text(compile_text(yaml), {{"Outer"}, {{"x", "20"}}}),
              testing::HasSubstr("above the max of 9"));
  EXPECT_THAT(dump_text(compile_text(yaml), {{"Outer"}, {{"on", "true"}}}),
              testing::HasSubstr("zero"));
}

TEST(OpenFormulas, ThoseThatDoubleAtEachBaseMeetALimit) {
  std::string yaml = "prefabs:\n  P0: {params: {n: f64}, components: {Numbers: {wide: $n}}}\n";
  for (int level = 1; level < 60; ++level) {
    yaml += "  P" + std::to_string(level) + ": {extends: P" + std::to_string(level - 1) +
            ", components: {Numbers: {wide: base + base}}}\n";
  }
  EXPECT_THAT(messages_of(compile_text(yaml)), testing::HasSubstr("limit of 1024"));
}

TEST(Draws, PlainBoundsGiveAVectorOneDrawAndVectorsOneForEachLane) {
  const Json transform = at_path(with_seed(R"(prefabs: {A: {components: {Transform: {
      scale: {$random: [1, 2]}, position: {$random: [0, [1, 1, 1]]}}}}})")
                                     .at("A"))["Transform"];
  EXPECT_EQ(std::set<double>(transform["scale"].begin(), transform["scale"].end()).size(), 1U);
  EXPECT_EQ(std::set<double>(transform["position"].begin(), transform["position"].end()).size(),
            3U);
}

TEST(Draws, APickGivesEachOutcomeOfAnyScalarAndNoOther) {
  const Json wood = with_seed(R"(constants: {sides: [player, pirate]}
prefabs:
  Seed: {}
  A:
    children:
      a$(i):
        for: {i: 60}
        components:
          Team: {faction: {$pick: $sides}}
          Sprite: {tint: {$pick: ["#f00", "#00f"]}, state: {$pick: {x: 1, never: 0, y: 1}}}
          Weapon: {projectile: {$pick: [Seed, null]}, automatic: {$pick: [true, false]}})")
                        .at("A");
  std::map<std::string, std::set<std::string>> seen;
  for (const Json& entity : wood.at("entities")) {
    for (const Json& component : entity.at("components")) {
      for (const auto& [field, value] : component.items()) seen[field].insert(value.dump());
    }
  }
  for (const char* field : {"faction", "tint", "state", "projectile", "automatic"})
    EXPECT_EQ(seen[field].size(), 2U) << field;
}

TEST(Draws, DependOnlyOnTheSeedAndTheNamesOnTheWay) {
  const auto drawn = [](const std::string& prefabs, const std::string& path = "/a") {
    return at_path(with_seed("prefabs:\n" + prefabs).at("A"), path)["Numbers"]["wide"]
        .get<double>();
  };
  const std::string draw = "components: {Numbers: {wide: {$random: [0, 1]}}}";
  const double first = drawn("  A: {children: {a: {" + draw + "}}}");
  EXPECT_EQ(drawn("  B: {" + draw + "}\n  A: {children: {z: {extends: B}, a: {extends: B}}}"),
            first);
  EXPECT_EQ(drawn("  A: {children: {b: {was: [a, c], " + draw + "}}}", "/b"), first);
  EXPECT_NE(drawn("  A: {children: {b: {" + draw + "}}}", "/b"), first);
  EXPECT_EQ(drawn("  B: {" + draw +
                  "}\n  A: {children: {a: {extends: B, components: {Numbers: {wide: base * 2}}}}}"),
            2 * first);

  const Json events =
      with_seed("prefabs: {A: {events: [&e {PlaySound: {volume: {$random: [0, 1]}}}, *e]}}")
          .at("A")
          .at("events");
  EXPECT_NE(events[0], events[1]);
}

TEST(Draws, AParametersDefaultIsOneDrawThatASpawnCanSet) {
  const std::string yaml = R"(prefabs:
  Inner: {params: {p: vec3}, components: {Transform: {position: $p}}}
  A:
    params: {at: {type: vec3, default: [{$random: [1, 2]}, 5, 0]}}
    components: {Transform: {position: $at, scale: $at * 2}}
    children: {a: {extends: Inner, with: {p: $at}}}
  B: {extends: A, with: {at: {x: base * 10}}})";
  const Json all = with_seed(yaml);
  const Json position = at_path(all.at("A"))["Transform"]["position"];
  EXPECT_GT(position[0], 1);
  EXPECT_EQ(at_path(all.at("A"), "/a")["Transform"]["position"], position);
  EXPECT_NEAR(at_path(all.at("A"))["Transform"]["scale"][0].get<double>(),
              2 * position[0].get<double>(), 1e-6);
  EXPECT_NEAR(at_path(all.at("B"))["Transform"]["position"][0].get<double>(),
              10 * position[0].get<double>(), 1e-5);
  EXPECT_EQ(
      at_path(spawned(yaml, {{"B"}, {{"at", "[7, 8, 9]"}}}).at("B"), "/a")["Transform"]["position"],
      Json({7, 8, 9}));
}

TEST(Draws, OneThatCannotWorkIsAnError) {
  EXPECT_TRUE(reports_as_marked(
      R"(structs: {S: {fields: {a: {type: f32, default: {$random: [0, 1]}}}}} # error: left to chance
prefabs:
  A: {components: {Health: {max: {$random: [5, 1]}}}} # error: swap
  B: {components: {Health: {max: {$random: [1, 2.5]}}}} # error: whole number
  C: {components: {Health: {max: {$rnadom: [1, 2]}}}} # error: mean '$random'
  D: {components: {Loot: {tags: [{$pick: [a]}]}}} # error: shared
  E: {components: {Team: {faction: {$random: [neutral, pirate]}}}} # error: $pick
  F: {components: {Health: {max: {$pick: {1: -1}}}}} # error: weight
  G: {components: {Health: {max: {$pick: []}}}} # error: values to pick
  H: {params: {n: i32}, components: {Health: {max: {$random: [0, $n]}}}} # error: cannot use a parameter
  I: {params: {n: {type: i32, default: {$pick: [1, -1]}}}, components: {Health: {current: $n}}} # error: below the min
  J: {components: {Target: {entity: {$pick: [., null]}}}} # error: pick an entity
  K: {components: {Collider: {shape: {$pick: [box, point]}}}} # error: union's case)"));
}

}  // namespace
}  // namespace prefab::test
