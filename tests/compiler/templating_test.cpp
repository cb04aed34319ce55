// Constants, formulas, text, loops and edits: all that is gone after baking.
#include <gmock/gmock.h>

#include <toolchain/language/workspace.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

/// Holds if both bake to the same bytes.
testing::AssertionResult bakes_as(const std::string& templated, const std::string& written_out) {
  const compiler::Compilation ours = compile_text(templated);
  const compiler::Compilation theirs = compile_text(written_out);
  if (!ours || !theirs)
    return testing::AssertionFailure() << messages_of(ours) << messages_of(theirs);
  if (ours.bundle == theirs.bundle) return testing::AssertionSuccess();
  return testing::AssertionFailure() << dump_text(ours, {}) << "is not\n" << dump_text(theirs, {});
}

std::string one_prefab(const std::string& components, const std::string& constants = "") {
  return "constants: {" + constants + "}\nprefabs: {A: {components: {" + components + "}}}";
}

TEST(Constants, EachIsReadAsTheTypeOfItsPlace) {
  EXPECT_TRUE(bakes_as(
      one_prefab(
          "Health: $stats, Collider: {hits: [$wall, ship], shape: {$(case): {radius: $r}}},"
          "Transform: {position: $home + $step, scale: [$home.y, $r, $turn / pi],"
          "            rotation: {axis: $up, degrees: $right / 2}},"
          "Loot: {tags: {append: $tags}, prices: {k$(r): $stats.max}}, Sprite: {tint: '#$(hex)'}",
          "stats: {max: 7, current: $stats.max * 2}, wall: wall, case: circle, r: 3, turn: pi,"
          "home: [1, $r, 2], step: {z: 1}, up: '0, 1, 0', right: 90 deg, tags: [$wall, b], hex: "
          "f00"),
      one_prefab("Health: {max: 7, current: 14}, Collider: {hits: [wall, ship], shape: {circle: "
                 "{radius: 3}}},"
                 "Transform: {position: [1, 3, 3], scale: [3, 3, 1], rotation: {axis: [0, 1, 0], "
                 "degrees: 45}},"
                 "Loot: {tags: [wall, b], prices: {k3: 7}}, Sprite: {tint: '#f00'}")));
}

TEST(Constants, AMistakeIsToldAtTheUseOrInTheFormula) {
  EXPECT_TRUE(reports_as_marked(R"(constants:
  half: 1.5
  low: -4
  list: [1, 2]
  broken: 1 / (2 - 2) # error: zero
  lost: $nowhere # error: unknown constant '$nowhere'
  min: 3 # error: word of formulas
  own: {a: $own.b, b: x$(own.a)} # error: cycle, own.a
  sees_no_parameter: $level + 1 # error: unknown constant '$level'
structs: {S: {fields: {a: {type: f32, default: $half}}}} # error: schema cannot use a constant
prefabs:
  A: {components: {Health: {max: $half}}} # error: whole number, case.yaml:2
  B: {components: {Health: {max: $half}}} # error: whole number, case.yaml:2
  C: {components: {Health: {current: $low}}} # error: below the min, case.yaml:3
  D: {components: {Health: {max: $list + 1}}} # error: is a list of 2 items
  E: {components: {Health: {max: $broken, current: $lost}, Sprite: {state: $own.a}}}
  F: {params: {level: i32}, components: {Health: {max: $sees_no_parameter}}}
  G: {components: {Health: {max: $half.x}}} # error: no key 'x'
---
constants: {half: 2} # error: defined twice)"));
}

TEST(Constants, NoneCanGrowWithoutBound) {
  const auto chain = [](const std::string& first, const std::string& next, int count) {
    std::string text = "constants:\n  c0: " + first + '\n';
    for (int index = 1; index <= count; ++index) {
      std::string line = next;
      for (std::size_t at = line.find('@'); at != line.npos; at = line.find('@'))
        line.replace(at, 1, 'c' + std::to_string(index - 1));
      text += "  c" + std::to_string(index) + ": " + line + '\n';
    }
    return text;
  };
  const std::string as_text = "prefabs: {A: {components: {Sprite: {state: $(c50)}}}}";
  EXPECT_EQ(at_path(spawned(chain("1", "$@ + $@", 50) + as_text).at("A"))["Sprite"]["state"],
            "1125899906842624");
  EXPECT_TRUE(compile_text(chain("''", "$(@)$(@)", 50) + as_text));
  for (const std::string& text :
       {chain("x", "$(@)$(@)", 50), chain("x", "[$@, $@]", 50), chain("1", "$@", 5000)})
    EXPECT_THAT(messages_of(compile_text(text + as_text)), testing::HasSubstr("limit"));
}

TEST(Formulas, TheCaretStandsInsideTheFormula) {
  const auto marked = [](const std::string& formula) {
    const auto compiled = compile_text(
        "constants: {speed: 1}\nprefabs:\n A:\n  components:\n   Numbers:\n    wide: " + formula);
    EXPECT_EQ(compiled.diagnostics.size(), 1U) << messages_of(compiled);
    const compiler::SourceSpan& span = compiled.diagnostics.at(0).span;
    return span.excerpt.substr(span.column - span.excerpt_column, span.length) + " | " +
           compiled.diagnostics[0].help;
  };
  EXPECT_EQ(marked("2 * $sped + 1"), "$sped | did you mean 'speed'?");
  EXPECT_EQ(marked("'2 * sqr(4)'"), "sqr | did you mean 'sqrt'?");
  EXPECT_EQ(marked(">\n      1 +\n      2 / (1 - 1)"), "(1 - 1) | ");
  EXPECT_EQ(marked("2 ^ 3"), "^ | write pow(a, b)");
  EXPECT_EQ(marked("$speed-1"), "- | write it as in a - b");
  EXPECT_EQ(marked("-20%"), "% | for that share of the inherited value, write base * 0.8");
  EXPECT_EQ(marked("1 + (2 * 3"), "( | add the closing ')'");
  EXPECT_EQ(marked("1 + 9007199254740993"), "9007199254740993 | ");
  EXPECT_EQ(marked("1 + pow(2)"), "pow(2) | ");
  EXPECT_EQ(marked("1 + (2 < 3)"), "(2 < 3) | ");
}

TEST(Formulas, WhatHasNoResultOrDoesNotFitIsAnError) {
  EXPECT_TRUE(reports_as_marked(R"yaml(prefabs:
  A: {components: {Numbers: {small: 255 + 0.5}}} # error: 256, u8 holds 0 to 255
  B: {components: {Numbers: {signed: "pow(2, 60)"}}} # error: 2^53
  C: {components: {Numbers: {ratio: 1e30 * 1e30}}} # error: out of range
  D: {components: {Numbers: {wide: sqrt(-1)}}} # error: negative
  E: {components: {Numbers: {wide: 1 < 2}}} # error: gives true or false
  F: {components: {Weapon: {automatic: 1 + 1}}} # error: compare
  G: {components: {Weapon: {automatic: 1 < 2 < 3}}} # error: chained
  H: {components: {Transform: {scale: 2 * 3}}} # error: no vec3
  I: {components: {Transform: {scale: [min(1, 2), 1, 1]}}} # error: in quotes
  J: {components: {Sprite: {tint: base * 2}}} # error: lanes
  K: {components: {Numbers: {wide: 2024-01-05}}} # error: blank on each side
  L: {components: {Loot: {prices: {a: max(1, 2, 3), b: 1}}}} # error: in quotes)yaml"));
}

TEST(Formulas, NestingAndLengthHaveLimits) {
  const auto told = [](const std::string& formula) {
    return messages_of(compile_text(one_prefab("Numbers: {wide: " + formula + '}')));
  };
  EXPECT_EQ(told(std::string(32, '(') + '1' + std::string(32, ')')), "");
  for (const char letter : {'(', '-'})
    EXPECT_THAT(told('"' + std::string(100'000, letter) + "1\""),
                testing::HasSubstr("limit of 32"));
  std::string sum = "1";
  while (sum.size() < 100'000) sum += "+1";
  EXPECT_THAT(told(sum), testing::HasSubstr("limit of 256"));
}

TEST(Formulas, TheUnneededSideOfAndOrOrMayFail) {
  EXPECT_TRUE(bakes_as(one_prefab("Weapon: {automatic: $n == 0 or 1 / $n > 2}", "n: 0"),
                       one_prefab("Weapon: {automatic: true}")));
}

TEST(Base, NeedsSomethingInherited) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {components: {Loot: {drops: [{}]}, Collider: {shape: point}}}
  B: {extends: A, components: {Loot: {drops: [{count: base + 1}]}}} # error: item is new
  C: {extends: A, components: {Loot: {prices: {a: base + 1}}}} # error: key of the map is new
  D: {extends: A, components: {Collider: {shape: {circle: {radius: base * 2}}}}} # error: case of the union
  E: {events: [{PlaySound: {volume: base / 2}}]} # error: event
  F: {params: {a: {type: i32, default: base + 1}}} # error: nothing is inherited)"));
}

TEST(Base, AndEditFollowWhatASiblingBaseHasDone) {
  const std::string bases = R"(prefabs:
  A: {abstract: true, components: {Collider: {shape: circle}, Loot: {drops: [{count: 1}, {count: 2}, {count: 3}], prices: {a: 1, b: 2}}}}
  B: {abstract: true, extends: A, components: {Collider: {shape: box},
      Loot: {drops: {remove: [{count: 1}], edit: {2: {count: base + 1}}}, prices: {a: null}}}}
  C: {abstract: true, extends: A, components: {Collider: {shape: {circle: {radius: base * 2}}},
      Loot: {drops: {edit: {0: {count: 9}, 2: {count: base * 10}}}, prices: {a: base * 5, b: base * 5}}}}
)";
  EXPECT_TRUE(bakes_as(bases + "  D: {extends: [B, C]}",
                       "prefabs: {D: {components: {Collider: {shape: box}, Loot: {drops: [{count: "
                       "2}, {count: 40}], prices: {b: 10}}}}}"));
  EXPECT_TRUE(reports_as_marked(bases + R"(
  E: {extends: A, components: {Loot: {drops: {edit: {3: {}}}}}} # error: item 3, has 3 items
  F: {extends: A, components: {Loot: {drops: {edit: {first: {}}}}}} # error: position)"));
}

TEST(Text, IsFilledInOnlyWhereItNamesSomethingKnown) {
  const auto filled = [](const std::string& text) {
    const std::string constants = "id: 007, n: 1 / 4, word: base, yes: 1 < 2";
    return at_path(spawned(one_prefab("Sprite: {state: \"" + text + "\"}", constants))
                       .at("A"))["Sprite"]["state"];
  };
  EXPECT_EQ(filled("$(id) $(id + 0) $($n) $(n * 8) $(word) $(yes)"), "007 7 0.25 2 base true");
  EXPECT_EQ(filled("$(1 + 2) $(other) $$(other) $(id"), "$(1 + 2) $(other) $$(other) $(id");
  EXPECT_EQ(filled("$$(id) $$(id)"), "$(id) $(id)");
  EXPECT_EQ(filled("$$$(id)"), "$007");
  EXPECT_EQ(filled("$other.key"), "$other.key");
  EXPECT_TRUE(reports_as_marked(R"(constants: {title: Sir, all: [a]}
prefabs:
  A: {components: {Sprite: {state: $(titel)}}} # warning: stays as it is, mean 'title'
  B: {components: {Sprite: {state: Hello $title}}} # warning: write $(title)
  C: {components: {Sprite: {state: a$(all)}}} # error: cannot be put into text
  D$(i): {for: {i: 1}, params: {p: i32}, components: {Sprite: {state: a$(p)}}} # error: parameter 'p' cannot
  E$(i): {for: {i: 1}, components: {Sprite: {state: a$(j)}}} # error: unknown loop variable)"));
}

TEST(Loops, GiveOrdinaryPrefabsAndChildren) {
  EXPECT_TRUE(bakes_as(R"(
constants: {kinds: [{name: A, has: Enemy}, {name: B, has: Team}], both: [A, B]}
prefabs:
  $(k.name): {for: {k: $kinds}, abstract: $k.name == 'A', components: {$(k.has): {}}}
  C: {extends: $both, children: {a$(i)$(j): {for: {i: 2, j: [$i, x]}}}}
  D$(i): {for: {i: 2}, extends: C, remove: {children: [a$(i)x]}, params: {p: {type: i32, default: $i}},
          override: {a$(i)$(i): {components: {Health: {max: $i + 5}}}}})",
                       R"(prefabs:
  B: {components: {Team: }}
  C: {components: {Team: , Enemy: }, children: {a00: , a0x: , a11: , a1x: }}
  D0: {extends: C, remove: {children: [a0x]}, params: {p: i32}, override: {a00: {components: {Health: {max: 5}}}}}
  D1: {extends: C, remove: {children: [a1x]}, params: {p: {type: i32, default: 1}},
       override: {a11: {components: {Health: {max: 6}}}}})"));
}

TEST(Loops, EachMistakeIsToldOnceWithItsRound) {
  EXPECT_TRUE(reports_as_marked(R"(constants: {count: 2}
prefabs:
  A$(i): {for: {i: 9, s: [x]}, components: {Health: {current: 3 - $i}}} # error: -1 is below, i = 4, s = x
  B: {for: {i: 2}} # error: defined twice, name of its own
  C$(i): {for: {i: 2}, children: {a: {for: {i: 2}}}} # error: hides another
  D$(i): {for: {i: 1.5}} # error: cannot run 1.5 times
  E$(i): {for: {i: 3}, if: $i} # error: true or false
  F: {params: {count: i32}}
  G: {extends: F, children: {a$(i): {for: {i: $count}}}} # error: is a parameter
  H$(i): {for: {i: $cuont}} # error: unknown constant, mean 'count'
  I: {extends: [D0, H1]}
  J$(i): {for: [1, 2]} # error: variables for 'for'
  K$(i): {for: {i: 3}, components: {Target: {entity: no$(i)}}} # error: no such entity)"));
}

TEST(Loops, OnePastTheLimitsIsRefusedBeforeItIsExpanded) {
  for (const std::string loop : {
           "{for: {i: 1e15}}",
           "{for: {i: 4000}, children: {b$(j): {for: {j: 4000}, if: false}}}",
           "{for: {i: 1000000, j: $i}}",
           "{for: {i: 1e9, j: 0}}",
           "{for: {i: 100000}, extends: Big}",
       }) {
    EXPECT_TRUE(reports_as_marked(
        "prefabs:\n  Big: {children: {c$(k): {for: {k: 100}}}}\n  A: {children: {a$(i): " + loop +
        "}} # error: this loop, over the limit"));
  }
  const auto compiled =
      compile_text("prefabs: {A$(i): {for: {i: 50}, if: false, components: {Health: }}}",
                   {.read = {.limits = {.values = 149}}});
  EXPECT_THAT(messages_of(compiled), testing::HasSubstr("150 values"));
}

TEST(Constants, EachUseIsRecorded) {
  const std::string text =
      "constants: {n: 2, m: [$n]}\nprefabs: {A$(i + n): {for: {i: $n}, "
      "components: {Health: {max: 1 + $n}, Sprite: {state: n $(n)}}}}";
  const toolchain::Project project =
      toolchain::load_project(with_schema(text), {.record_uses = true});
  std::string marked = text;
  for (const toolchain::Use& use : project.uses) {
    if (use.kind == toolchain::NameKind::constant) marked.replace(use.where.offset, use.size, "N");
  }
  EXPECT_EQ(marked,
            "constants: {n: 2, m: [$N]}\nprefabs: {A$(i + N): {for: {i: $N}, "
            "components: {Health: {max: 1 + $N}, Sprite: {state: n $(N)}}}}");
}

}  // namespace
}  // namespace prefab::test
