#include "diffing.hpp"

namespace prefab::test {
namespace {

TEST(Diff, FindsWhatEachConformanceCaseLists) {
  std::size_t count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(cases_folder().parent_path() / "diff")) {
    const std::filesystem::path& folder = entry.path();
    EXPECT_TRUE(differ_in_every_form(read_text(folder / "old.yaml"), read_text(folder / "new.yaml"),
                                     read_text(folder / "changes.json")))
        << folder;
    ++count;
  }
  EXPECT_GE(count, 7U);
}

TEST(Diff, EveryValidCaseEqualsItsOwnBundle) {
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder() / "valid")) {
    if (entry.path().extension() != ".yaml") continue;
    const std::string yaml = read_text(entry.path());
    EXPECT_EQ(changes_of(sides_of(source_side(yaml), bundle_side(yaml))), Json::array())
        << entry.path();
    EXPECT_EQ(changes_of(sides_of(bundle_side(yaml, false), source_side(yaml))), Json::array())
        << entry.path();
  }
}

TEST(Diff, TheFewestSiblingsAreSaidToMove) {
  EXPECT_TRUE(differ_in_every_form("prefabs: {A: {children: {a: {}, b: {}, c: {}, d: {}}}}",
                                   "prefabs: {A: {children: {b: {}, c: {}, d: {}, a: {}}}}",
                                   R"([{"path": "/a", "kind": "moved", "old": 0, "new": 3}])"));
}

TEST(Diff, EventsAreAddedRemovedChangedAndMoved) {
  const std::string before =
      "prefabs: {A: {events: [{PlaySound: {clip: a}}, {PlaySound: {clip: b}}]}}";
  EXPECT_TRUE(differ_in_every_form(
      before, replaced(before, "clip: b", "clip: c"),
      R"([{"section": "events", "event": "PlaySound", "path": "/", "field": ["clip"],
           "old": "b", "new": "c"}])"));
  EXPECT_TRUE(differ_in_every_form(
      before, replaced(before, "{PlaySound: {clip: a}}", "Alert"),
      R"([{"event": "PlaySound", "kind": "removed", "old": {"clip": "a", "volume": 1}},
          {"event": "Alert", "kind": "added"}])"));
  EXPECT_TRUE(differ_in_every_form(
      before, "prefabs: {A: {events: [{PlaySound: {clip: b}}, {PlaySound: {clip: a}}]}}",
      R"([{"section": "events", "kind": "moved"}])"));
}

const std::string gun_and_tank = R"(prefabs:
  Gun:
    params: {damage: {type: i32, default: 5}}
    components: {Weapon: {damage: $damage}}
  Tank:
    children:
      plain: {extends: Gun}
      heavy: {extends: Gun, with: {damage: 9}}
)";

TEST(Diff, ADefaultChangesTheOpenParameterAndEachCopyThatFixedIt) {
  EXPECT_TRUE(differ_in_every_form(gun_and_tank, replaced(gun_and_tank, "default: 5", "default: 6"),
                                   R"([{"prefab": "Gun", "section": "params", "field": ["damage"],
           "old": 5, "new": 6, "line": 3},
          {"prefab": "Tank", "path": "/plain", "field": ["damage"],
           "old": 5, "new": 6, "line": 3}])"));
  EXPECT_TRUE(differ_in_every_form(
      gun_and_tank, replaced(gun_and_tank, "damage: 9", "damage: 8"),
      R"([{"prefab": "Tank", "path": "/heavy", "old": 9, "new": 8, "line": 8}])"));
}

TEST(Diff, AParameterCanGainARangeOrAnotherType) {
  EXPECT_TRUE(
      differ_in_every_form("prefabs: {A: {params: {n: i32, gone: bool}}}",
                           "prefabs: {A: {params: {n: {type: f32, max: 0.5}, fresh: u8}}}",
                           R"([{"field": ["n"], "aspect": "type", "old": "i32", "new": "f32"},
          {"field": ["n"], "aspect": "range", "old": {}, "new": {"max": 0.5}},
          {"field": ["gone"], "kind": "removed"},
          {"field": ["fresh"], "kind": "added", "new": 0}])"));
}

TEST(Diff, TheLineThatStartsToUseAParameterIsTheCause) {
  EXPECT_TRUE(differ_in_every_form(replaced(gun_and_tank, "$damage", "5"), gun_and_tank,
                                   R"([{"prefab": "Gun", "new": {"$param": "damage"}, "line": 4},
          {"path": "/heavy", "old": 5, "new": 9, "line": 4}])"));
}

TEST(Diff, PartsOfAParameterAreNamed) {
  const std::string before = R"(prefabs:
  A: {abstract: true, params: {at: vec3}, components: {Transform: {position: $at}}}
  B: {extends: A, components: {Transform: {position: {}}}}
)";
  EXPECT_TRUE(differ_in_every_form(before, replaced(before, "{position: {}}", "{}"), "[]"));
  EXPECT_TRUE(differ_in_every_form(
      replaced(before, "{position: {}}", "{}"),
      replaced(before, "position: {}", "position: {z: 2}"),
      R"([{"old": {"$param": "at"}, "new": [{"$param": "at.x"}, {"$param": "at.y"}, 2],
           "line": 3}])"));
}

TEST(Diff, MapsDescendByKeyAndAnotherUnionCaseChangesWhole) {
  EXPECT_TRUE(differ_in_every_form(
      "prefabs: {A: {components: {Loot: {prices: {a: 1, b: 2}}, Collider: {shape: box}}}}",
      "prefabs: {A: {components: {Loot: {prices: {b: 2, c: 3}}, Collider: {shape: point}}}}",
      R"([{"field": ["prices", "a"], "kind": "removed", "old": 1},
          {"field": ["prices", "c"], "kind": "added", "new": 3},
          {"field": ["shape"], "old": {"box": {"size": [0, 0]}}, "new": {"point": {}}}])"));
}

TEST(Diff, TheSignOfZeroAndTheLastBitOfALargeIntegerCount) {
  EXPECT_TRUE(differ_in_every_form(
      "prefabs: {A: {components: {Numbers: {wide: 0, id: 18446744073709551614}}}}",
      "prefabs: {A: {components: {Numbers: {wide: -0.0, id: 18446744073709551615}}}}",
      R"([{"field": ["wide"]}, {"field": ["id"], "new": "18446744073709551615"}])"));
}

TEST(Diff, NamesCountAndLayoutsDoNot) {
  EXPECT_TRUE(
      differ_in_every_form(R"(
enums: {Mood: [calm, angry]}
flags: {Can: [swim, fly]}
components: {Pet: {fields: {mood: Mood, can: Can, age: u8, gone: bool}}}
prefabs: {A: {components: {Pet: {mood: calm, can: [swim, fly], age: 3}}}})",
                           R"(
enums: {Mood: [angry, calm]}
flags: {Can: [dig, fly, swim]}
components: {Pet: {fields: {fresh: {type: i8, default: 2}, age: f64, can: Can, mood: Mood}}}
prefabs: {A: {components: {Pet: {mood: calm, can: [swim, fly], age: 3}}}})",
                           R"([{"field": ["gone"], "kind": "removed", "old": false, "line": 4},
          {"field": ["fresh"], "kind": "added", "new": 2, "line": 4}])"));
}

TEST(Diff, ARenameIsOneChangeInEitherDirection) {
  const std::string before = R"(
structs: {Slot: {fields: {n: i32}}}
components: {Bag: {fields: {size: i32, slots: list<Slot>, spawns: prefab}}}
prefabs:
  Sack: {params: {big: i32},
         components: {Bag: {size: $big, slots: [{n: 1}, {n: 2}], spawns: Sack}}})";
  const std::string after = R"(
structs: {Slot: {fields: {count: {type: i32, was: [n]}}}}
components: {Pouch: {was: [Bag], fields: {room: {type: i32, was: [size]},
                                          slots: list<Slot>, spawns: prefab}}}
prefabs:
  Purse:
    was: [Sack]
    params: {large: {type: i32, was: [big]}}
    components: {Pouch: {room: $large, slots: [{count: 1}, {count: 2}], spawns: Purse}})";
  const Json wanted = Json::parse(R"([
      {"prefab": "Purse", "kind": "changed", "renamed_from": "Sack"},
      {"section": "params", "field": ["large"], "renamed_from": "big"},
      {"component": "Pouch", "renamed_from": "Bag"},
      {"field": ["room"], "renamed_from": "size"},
      {"field": ["slots", "count"], "renamed_from": "n"}])");
  EXPECT_TRUE(are_changes(changes_between(before, after), wanted));
  EXPECT_TRUE(are_changes(changes_of(sides_of(bundle_side(before), source_side(after))), wanted));
  EXPECT_EQ(changes_between(after, before).size(), wanted.size());
}

TEST(Diff, AValueThatChangesAlongWithItsNameIsStillSeen) {
  EXPECT_TRUE(
      are_changes(changes_between("prefabs: {A: {components: {Health: {max: 1}}}}",
                                  "prefabs: {B: {was: [A], components: {Health: {max: 2}}}}"),
                  Json::parse(R"([{"renamed_from": "A"}, {"prefab": "B", "old": 1, "new": 2}])")));
}

TEST(Diff, TheCauseOfAnEditedListOrVectorIsTheLineThatChanged) {
  const std::string before = R"(prefabs:
  Base:
    abstract: true
    components:
      Loot: {tags: [a, b]}
      Collider: {hits: [ship]}
      Transform: {position: [1, 0, 0]}
  Leaf:
    extends: Base
    components: {Loot: {tags: {append: [c]}}, Collider: {hits: {append: [wall]}},
                 Transform: {position: {z: 2}}}
)";
  for (const auto& [from, to, line] :
       {std::tuple("[a, b]", "[a]", 5), std::tuple("[a, b]", "[a, x]", 5),
        std::tuple("[ship]", "[bullet]", 6), std::tuple("[1, 0", "[5, 0", 7),
        std::tuple("[c]", "[]", 10), std::tuple("z: 2", "z: 3", 11)}) {
    EXPECT_TRUE(are_changes(changes_between(before, replaced(before, from, to)),
                            Json::array({{{"line", line}}})))
        << to;
  }
}

TEST(Diff, ADeletedOverrideNamesBothTheLineThatNowCountsAndTheOneThatWent) {
  const std::string before = R"(prefabs:
  Base: {components: {Health: {max: 1}}}
  Leaf: {extends: Base, components: {Health: {max: 2}}}
)";
  EXPECT_TRUE(are_changes(
      changes_between(before, replaced(before, "max: 2", "")),
      Json::parse(R"([{"line": 2, "edit": {"file": "a.yaml", "line": 3, "side": "old"}}])")));
}

TEST(Diff, ContextIsReachedByEditsAndHiddenByEitherSide) {
  const std::string context = "prefabs: {Base: {}, Fresh: {}, Leaf: {extends: Base}}";
  EXPECT_TRUE(are_changes(
      changes_between("prefabs: {Base: {abstract: true}}",
                      "prefabs: {Base: {abstract: true, components: {Enemy: {}}}, Fresh: {}}",
                      context),
      Json::parse(R"([{"prefab": "Leaf", "component": "Enemy", "kind": "added"},
                      {"prefab": "Fresh", "kind": "added"}])")));
}

}  // namespace
}  // namespace prefab::test
