#include <gmock/gmock.h>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;

TEST(Bases, AnEditIsSkippedWhereASiblingSwappedItsComponent) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Health: {current: 1}}}
  B: {extends: A, remove: {components: [Health]}, components: {Health: {current: 2}}}
  C: {extends: A, components: {Health: {max: 3}}}
  D: {extends: [B, C]})");
  EXPECT_EQ(at_path(all["D"])["Health"], R"({"current": 2, "max": 100})"_json);
}

TEST(Bases, UnrelatedBasesMergeAComponentThatBothAdd) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Health: {current: 1}}}
  B: {components: {Health: {max: 2}}}
  C: {extends: B, components: {Health: {max: 3}}}
  D: {children: {d: {extends: [A, C]}}})");
  EXPECT_EQ(at_path(all["D"], "/d")["Health"], R"({"current": 1, "max": 3})"_json);
}

TEST(Bases, BothSidesOfADiamondMayRemoveTheSameThings) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Enemy: , Loot: {tags: [a]}, Collider: {hits: ship}},
      children: {x: }, events: [Alert]}
  B: &side
    extends: A
    remove: {components: [Enemy], children: [x], events: [Alert]}
    components: {Loot: {tags: {remove: [a]}}, Collider: {hits: {remove: [ship]}}}
  C: *side
  D: {extends: [B, C]})");
  EXPECT_EQ(all["D"], all["B"]);
}

TEST(Bases, ClashesBetweenBasesAreReportedWhereTheyAreCombined) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {params: {p: i32}, children: {x: }}
  B: {params: {p: f32}, children: {x: }, components: {Numbers: {ratio: $p}}}
  C: {extends: [A, B]} # error: two bases, child 'x', case.yaml:2, case.yaml:3
  D: {extends: C} # error anywhere: two bases, parameter 'p'
  E: {extends: [A, B]})"));
}

TEST(Edits, NothingGoesStaleInSilence) {
  for (const std::string edit : {
           "remove: {children: [arm/hnd]} # error: 'hand'",
           "remove: {children: [arm, arm]} # error: removes",
           "remove: {events: [PlaySound]} # error: not inherited",
           "remove: {component: [Enemy]} # error: 'components'",
           "remove: {children: [arm]}, override: {arm/hand: } # error: removes 'arm'",
           "override: {arm/hand: , arm: {remove: {children: [hand]}}} # error: removes 'hand'",
           "override: {own: }, children: {own: } # error: no child",
           "override: {arm: {extends: A}} # error: 'extends'",
           "override: {arm: {with: {p: 1}}} # error: 'p'",
           "override: {arm: {children: {hand: }}} # error: inherited",
           "remove: {children: [arm]}, components: {Target: {entity: arm}} # error: no such entity",
           "params: {p: i32} # error: inherited",
           "params: {q: {type: i32, was: [p]}} # error: inherited",
           "params: {q: i32}, with: {q: 1} # error: 'q'",
           "params: {q: i32}, with: {p: $q} # error: root",
           "params: {q: list<i32>} # error: list",
           "params: {q: Shape} # error: union",
           "components: {Transform: {rotation: {axis: [0, 1, 0], degrees: $p}}} # error: axis",
           "components: {Collider: {hits: {append: [wall]}}} # error: flags, parameter",
           "children: {a/b: } # error: name",
           "children: {$a: } # error: name",
           "children: {a: {params: {}}} # error: 'params'",
           "events: {Alert: } # error: list",
           "events: [{Alert: , about: .}] # error: one event",
           "events: [Health] # error: component, event",
           "abstract: perhaps # error: bool",
       }) {
    const std::size_t mark = edit.find(" # error");
    EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {params: {p: i32, f: Layer}, components: {Collider: {hits: $f}},
      children: {arm: {children: {hand: }}}}
  C: {extends: B, children: {twice: {extends: [A, B]}}}
  B: {extends: A, )" + edit.substr(0, mark) +
                                  "}" + edit.substr(mark)))
        << edit;
  }
}

TEST(Edits, WhatAnErrorHasLostIsNotMissedAgain) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {extends: Nope} # error: unknown prefab
  B: {extends: A, with: {p: 1}, remove: {components: [Enemy]}, override: {x: },
      components: {Target: {entity: y}, Health: {max: $q}}}
  C: {childs: {x: }} # error: did you mean 'children'
  D: {extends: C, override: {x: }, remove: {components: [Enemy]}} # error: Enemy
  E: {components: {Loot: {tags: 5}}} # error: list
  F: {extends: E, components: {Loot: {tags: {remove: [a]}}}}
  G: {components: {Weapon: {damge: 1, # error: 'damage'
     muzzle: nowhere}}} # error: nowhere)"));
}

TEST(Edits, APathIsCheckedInAbstractPrefabsToo) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {abstract: true, params: {p: entity}, children: {x: , y: {events: [{Alert: {about: ../x}}]}}}
  B: {abstract: true, extends: A, remove: {children: [x]}} # error: 'B', removed
  C: {abstract: true, children: {a: {extends: A, with: {p: z}}}} # error: /a/z
  D: {extends: [B, C]})"));
}

TEST(Edits, APathThatOnlyCombiningBasesBreaksIsFoundInAnAbstractPrefab) {
  const std::string bases = R"(prefabs:
  A: {abstract: true, children: {x: }}
  Aims: {abstract: true, extends: A, components: {Target: {entity: x}}}
  Calls: {abstract: true, extends: A, events: [{Alert: {about: x}}]}
  Other: {abstract: true, components: {Health: }}
  Drops: {abstract: true, extends: A, remove: {children: [x]}} # error: 'Both', removed
  Both: {abstract: true, )";
  for (const char* list :
       {"[Aims, Drops]", "[Drops, Aims]", "[Drops, Calls, Other]", "[Other, Calls, Drops]"}) {
    const std::string extends = std::string("extends: ") + list;
    EXPECT_TRUE(reports_as_marked(std::string(bases).append(extends).append("}"))) << list;
    EXPECT_TRUE(reports_as_marked(
        std::string(bases).append("children: {c: {").append(extends).append("}}}")))
        << list;
  }
}

TEST(Edits, ASwappedChildTakesOverItsReferences) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Target: {entity: x/y}}, children: {x: {children: {y: }}, z: }}
  B: {extends: A, remove: {children: [x]},
      children: {x: {children: {w: , y: {components: {Enemy: }}}}}})");
  EXPECT_EQ(at_path(all["B"])["Target"]["entity"], "/x/y");
  EXPECT_EQ(all["B"]["entities"][1]["path"], "/z");
}

TEST(Parameters, ANameMeansTheWritersParameterEvenWhereAChildHasTheSame) {
  const Json all = spawned(R"(prefabs:
  Base: {params: {p: {type: i32, default: 1}}, components: {Health: {max: $p}}}
  Outer:
    extends: Base
    children: {inner: {extends: Base, with: {p: 2}, components: {Health: {current: $p}}}})",
                           {{"Outer"}, {{"p", "3"}}});
  EXPECT_EQ(at_path(all["Outer"], "/inner")["Health"], R"({"current": 3, "max": 2})"_json);
}

TEST(Parameters, PartsOfAnArgumentPassThroughNesting) {
  const Json all = spawned(R"(structs: {Aim: {fields: {at: vec3, link: Link}}}
components: {Aimed: {fields: {aim: Aim}}}
prefabs:
  Gun: {params: {aim: Aim}, components: {Aimed: {aim: $aim}}}
  Bent: {extends: Gun, components: {Aimed: {aim: {at: {y: 5}}}}}
  Tank:
    params: {at: vec3, weight: f32}
    children:
      called: {extends: Bent, with: {aim: {at: $at, link: {to: ../inlined, weight: $weight}}}}
      inlined: {extends: Bent, with: {aim: {at: [$weight, 0, 0], link: {to: ..}}},
                children: {x: }})",
                           {{"Tank"}, {{"at", "[1, 2, 3]"}, {"weight", "7"}}});
  EXPECT_EQ(at_path(all["Tank"], "/called")["Aimed"]["aim"],
            R"({"at": [1, 5, 3], "link": {"to": "/inlined", "weight": 7}})"_json);
  EXPECT_EQ(at_path(all["Tank"], "/inlined")["Aimed"]["aim"],
            R"({"at": [7, 5, 0], "link": {"to": "/", "weight": 1}})"_json);
}

TEST(Parameters, AWithMergesOverTheDeclaredDefault) {
  const Json all = spawned(R"(prefabs:
  A: {params: {at: {type: vec3, default: [1, 2, 3]}}, components: {Transform: {position: $at}}}
  B: {extends: A, with: {at: {x: 9}}}
  C: {extends: B, with: {at: {z: 9}}})");
  EXPECT_EQ(at_path(all["C"])["Transform"]["position"], Json({1, 2, 9}));
}

TEST(Parameters, ARangeOnTheWayHoldsAtSpawnWhetherTheChildIsCalledOrInlined) {
  for (const std::string more : {"", ", children: {x: }"}) {
    const auto compiled = compile_text(R"(prefabs:
  Gun: {params: {power: {type: i32, max: 9}}, components: {Health: {current: $power}}}
  Tank: {params: {p: i32}, children: {gun: {extends: Gun, with: {power: $p})" +
                                       more + "}}}");
    EXPECT_THAT(dump_text(compiled, {{"Tank"}, {{"p", "9"}}}), HasSubstr("current: 9"));
    EXPECT_THAT(dump_text(compiled, {{"Tank"}, {{"p", "10"}}}), HasSubstr("error"));
    EXPECT_THAT(dump_text(compiled, {{"Tank"}, {{"p", "-1"}}}), HasSubstr("error"));
  }
}

TEST(Parameters, OnlyTheFieldsThatAnArgumentEndsUpInLimitIt) {
  const Json all = spawned(R"(prefabs:
  Base: {abstract: true, params: {p: {type: i32, default: -1}}, components: {Health: {current: $p}}}
  Unit: {extends: Base, with: {p: 1}}
  Camp: {children: {x: {extends: Unit, with: {p: -5}, components: {Health: {current: 4}}}}})");
  EXPECT_EQ(at_path(all["Camp"], "/x")["Health"]["current"], 4);
}

TEST(Parameters, AnOldNameWorksInWithAndInValues) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {params: {power: {type: i32, was: [might]}}}
  B: {extends: A, with: {might: 1}} # warning: 'power'
  C: {extends: A, components: {Health: {max: $might}}} # warning: 'power')"));
}

TEST(Parameters, APathAsARootsDefaultNamesThatInstancesEntity) {
  const std::string yaml = R"(prefabs:
  A: {params: {p: entity}, components: {Target: {entity: $p}}, children: {x: }}
  B: {extends: A, with: {p: x}}
  C: {children: {kept: {extends: B}, given: {extends: B, with: {p: ..}}}})";
  const Json all = spawned(yaml);
  EXPECT_EQ(at_path(all["B"])["Target"]["entity"], "/x");
  EXPECT_EQ(at_path(all["C"], "/kept")["Target"]["entity"], "/kept/x");
  EXPECT_EQ(at_path(all["C"], "/given")["Target"]["entity"], "/");
  EXPECT_THAT(messages_of(compile_text(yaml)), HasSubstr("warning: this fixes the parameter 'p'"));
}

}  // namespace
}  // namespace prefab::test
