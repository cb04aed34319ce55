#include "diffing.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string many_items(int count) {
  std::string yaml = R"(prefabs:
  Item:
    abstract: true
    components:
      Health: {max: 5}
  Anvil: {extends: Item, components: {Health: {max: 900}}}
)";
  for (int index = 0; index < count; ++index) {
    yaml += "  Teacup" + std::to_string(1000 + index) + ": {extends: Item}\n";
  }
  return yaml;
}

std::string markdown_between(const std::string& before, const std::string& after,
                             bool all = false) {
  const review::Sides sides = sides_of(source_side(before), source_side(after));
  return diff_markdown(make_digest(compare_sides(sides, review::Notation::yaml), all), {all});
}

TEST(DiffText, OneEditIsShownOnceWithItsReachAndItsOverriders) {
  const std::string before = many_items(40);
  const std::string after = replaced(before, "max: 5", "max: 6");
  EXPECT_EQ(text_between(before, after), R"(40 prefabs differ: 40 changed

a.yaml:5: Item
  ~ Health.max: 5 -> 6
    reaches 40 prefabs: Teacup1000, Teacup1001, Teacup1002, Teacup1003, Teacup1004 and 35 more
    1 descendant overrides it and does not change: Anvil

--all lists everything.
)");
  EXPECT_THAT(text_between(before, after, {.all = true}), HasSubstr("  Teacup1039\n"));
  EXPECT_EQ(text_between(before, before), "");
}

TEST(DiffText, ListsAndFlagsShowTheirItems) {
  EXPECT_EQ(
      text_between(
          "prefabs: {A: {components: {Loot: {tags: [a, b, c]}, Collider: {hits: [ship, wall]}}}}",
          "prefabs: {A: {components: {Loot: {tags: [a, c, d]}, Collider: {hits: [wall]}}}}"),
      R"(1 prefab differs: 1 changed

a.yaml:1: A
  ~ Loot.tags:
      - "b"
      + "d"
  ~ Collider.hits:
      - ship
)");
}

TEST(DiffText, WhatFollowsFromOtherBasesStandsUnderThatExtends) {
  const std::string before = R"(prefabs:
  Soft: {abstract: true, components: {Health: {max: 1}}}
  Hard: {abstract: true, components: {Health: {max: 9}, Enemy: {}}}
  Crate: {extends: Soft}
  Room: {children: {box: {extends: Crate}}}
)";
  EXPECT_EQ(text_between(before, replaced(before, "extends: Soft", "extends: Hard")),
            R"(2 prefabs differ: 2 changed

a.yaml:4: Crate
  ~ extends: Soft -> Hard
      + Enemy
      ~ Health.max: 1 -> 9
    reaches 2 prefabs: Crate, Room (/box)
)");
}

TEST(DiffText, ADeletedOverrideIsNotBlamedOnTheBaseThatItHid) {
  const std::string before = R"(prefabs:
  Base: {components: {Health: {max: 1}}}
  Leaf: {extends: Base, components: {Health: {max: 7}}}
)";
  const std::string text =
      text_between(before, replaced(replaced(before, "max: 7", ""), "max: 1", "max: 2"));
  EXPECT_THAT(text, HasSubstr("a.yaml:2: Base\n  ~ Health.max: 1 -> 2\n"));
  EXPECT_THAT(text, HasSubstr("a.yaml:3 (old): Leaf\n  ~ Health.max: 7 -> 2\n"));
}

TEST(DiffText, ASlipInANewlyExtractedBaseIsShownOnceThere) {
  EXPECT_THAT(
      text_between(
          "prefabs: {A: {components: {Health: {max: 1}}}, B: {components: {Health: {max: 1}}}}",
          "prefabs: {A: {extends: New}, B: {extends: New}, New: {abstract: true, components: "
          "{Health: {max: 2}}}}"),
      testing::EndsWith(
          "a.yaml:1: New (new)\n  ~ Health.max: 1 -> 2\n    reaches 2 prefabs: A, B\n"));
}

TEST(DiffText, OneLineThatReplacesSeveralValuesIsOneEdit) {
  EXPECT_THAT(
      text_between(
          "prefabs: {A: {components: {Health: {max: 1}}}, B: {components: {Health: {max: 2}}}}",
          "prefabs: {A: {extends: C}, B: {extends: C}, C: {abstract: true, components: {Health: "
          "{max: 3}}}}"),
      testing::EndsWith("max: various values -> 3\n    reaches 2 prefabs: A (was 1), B (was 2)\n"));
}

TEST(DiffText, ARenameWithoutWasIsPointedOut) {
  EXPECT_THAT(
      text_between("prefabs: {Old: {components: {Enemy: {}}}, Gone: {}}",
                   "prefabs: {New: {components: {Enemy: {}}}, Fresh: {}}"),
      testing::EndsWith("1 prefab looks renamed, with the same values but no 'was': Old -> New\n"));
}

TEST(DiffText, TheDifferenceAtTheEndOfALongValueStaysInSight) {
  const std::string before =
      "prefabs: {A: {components: {Sprite: {state: " + std::string(900, 'x') + "old}}}}";
  EXPECT_THAT(text_between(before, replaced(before, "old", "new")),
              HasSubstr("+ ..." + std::string(40, 'x') + "new\"\n"));
}

TEST(DiffText, ARenamedComponentIsOneLineHoweverManyHaveIt) {
  const std::string prefabs = "prefabs: {A: {components: {Old: {}}}, B: {extends: A}}\n";
  EXPECT_EQ(
      text_between(prefabs + "components: {Old: {}}", prefabs + "components: {New: {was: [Old]}}"),
      R"(2 prefabs differ: 2 changed; 1 type differs

types
  ~ New: renamed from Old  (old data migrates)

a.yaml:2: schema of New
  ~ New: renamed from Old
    reaches 2 prefabs: A, B
)");
}

TEST(DiffText, BundlesAreGroupedByWhatTheyReach) {
  const std::string before = many_items(2);
  const auto sides =
      sides_of(bundle_side(before), bundle_side(replaced(before, "max: 5", "max: 6")));
  EXPECT_THAT(
      diff_text(make_digest(compare_sides(sides, review::Notation::yaml), false)),
      HasSubstr(
          "\n2 prefabs\n  ~ Health.max: 5 -> 6\n    reaches 2 prefabs: Teacup1000, Teacup1001\n"));
}

TEST(DiffText, WhatIsAddedShowsItsBasesAndWhatItWritesAndRemovalsComeFirst) {
  EXPECT_EQ(
      text_between("prefabs: {Knife: {components: {Weapon: {damage: 12}, Enemy: {}}}, Gone: {}}",
                   R"(prefabs:
  Knife: {components: {Weapon: {damage: 12}, Enemy: {}}}
  Cursed: {abstract: true, extends: Knife, components: {Weapon: {damage: 9999}}}
  Shiv:
    extends: Cursed
    remove: {components: [Enemy]}
    components: {Weapon: {automatic: true}}
    children: {spare: {extends: Knife, children: {tip: {components: {Health: {max: 3}}}}}}
)"),
      R"(2 prefabs differ: 1 removed, 1 added

1 prefab removed
  - a.yaml: Gone

a.yaml:3: Cursed (added, abstract)
  + extends Knife
  ~ Weapon.damage: 12 -> 9999

a.yaml:4: Shiv (added)
  + extends Cursed
  - Enemy
  + Weapon.automatic: true
  + child /spare extends Knife
      + child ./tip
          + Health: {max: 3}

1 prefab added
  + a.yaml: Shiv
)");
}

TEST(DiffText, AChildThatMovedShowsTheEditsBelowIt) {
  const std::string gun = "{components: {Weapon: {damage: 5, muzzle: tip}}, children: {tip: {}}}";
  EXPECT_THAT(
      text_between(
          "prefabs: {A: {children: {deck: {}, gun: " + gun + "}}}",
          "prefabs: {A: {children: {deck: {children: {gun: " + replaced(gun, "5", "6") + "}}}}}"),
      HasSubstr(
          "  + child /deck/gun, like the removed /gun but for:\n      ~ Weapon.damage: 5 -> 6\n"));
}

TEST(DiffText, IdenticalEditsAreToldOnce) {
  const auto project = [](const std::string& max) {
    const std::string body = "{components: {Health: {max: " + max + "}}}";
    return "prefabs:\n  A: " + body + "\n  B: " + body + "\n  C: {extends: B}\n";
  };
  EXPECT_THAT(
      text_between(project("1"), project("2")),
      testing::EndsWith("changed\n\na.yaml:2: A, and the same in 1 other\n  ~ Health.max: 1 -> 2\n"
                        "    reaches 3 prefabs: A, B, C\n"));
}

TEST(DiffText, ManyMovesByOneOffsetAreOneLine) {
  const auto level = [](double offset) {
    std::string yaml = "prefabs:\n  Level:\n    children:\n";
    for (int index = 0; index < 30; ++index) {
      yaml += "      c" + std::to_string(index) + ": {components: {Transform: {position: [" +
              std::to_string(index * 3.3 + offset) + ", 1, 2]}}}\n";
    }
    return yaml;
  };
  EXPECT_THAT(text_between(level(0), level(10.1)),
              testing::EndsWith("Level\n  ~ Transform.position: moved by [10.1, 0, 0]\n"
                                "    reaches 1 prefab: Level (/c0, /c1, /c2 and 27 more)\n"));
  EXPECT_THAT(text_between(level(0), level(10.1), {.all = true}),
              HasSubstr("/c1 Transform.position: [3.3, 1, 2] -> [13.4, 1, 2]"));
  EXPECT_THAT(text_between("prefabs: {A: {children: {a, b, c, d, e, f, g, h, i}}}",
                           "prefabs: {A: {children: {e, f, g, h, i, a, b, c, d}}}"),
              HasSubstr("~ 4 children: moved by +5 in the order\n"));
}

TEST(DiffText, AnEditInsideAnItemIsToldAsThatField) {
  const std::string before =
      "prefabs: {A: {components: {Loot: {drops: [{count: 7}, {item: A, count: 2}]}}}}";
  EXPECT_THAT(text_between(before, replaced(before, "count: 2", "count: 5")),
              testing::EndsWith("A\n  ~ Loot.drops[1].count: 2 -> 5\n"));
}

TEST(DiffText, AnEditToAnInheritedMapNamesThoseWhoOverrideThatKey) {
  const std::string before = R"(prefabs:
  Shop: {components: {Loot: {prices: {axe: 1, bow: 2, cap: 3, dye: 4}}}}
  Dear: {extends: Shop, components: {Loot: {prices: {axe: 9}}}}
  Wide: {extends: Shop, components: {Loot: {prices: {egg: 5, dye: null}}}}
)";
  EXPECT_THAT(text_between(before, replaced(before, "axe: 1", "axe: 2")),
              HasSubstr("Loot.prices.axe: 1 -> 2\n    reaches 2 prefabs: Shop, Wide\n"
                        "    1 descendant overrides it and does not change: Dear\n"));
}

TEST(DiffText, AFormulaOfBaseOverridesOnlyWhatItsBaseDoes) {
  const std::string before = R"(prefabs:
  Wolf: {components: {Health: {max: 20}, Transform: {scale: [2, 2, 2]}}}
  Dire: {extends: Wolf, components: {Health: {max: base * 3}, Transform: {scale: base * 2}}}
  Lean: {extends: Wolf, components: {Transform: {scale: {x: base / 2}}}}
  Bear: {extends: Wolf, components: {Health: {max: 90}}}
  Kodiak: {extends: Bear, components: {Health: {max: base + 1}}}
)";
  EXPECT_THAT(text_between(before, replaced(before, "max: 20", "max: 25")),
              HasSubstr("2 descendants override it and do not change: Bear, Kodiak\n"));
  EXPECT_THAT(text_between(before, replaced(before, "[2, 2, 2]", "[4, 2, 2]")),
              Not(HasSubstr("not change")));
}

TEST(DiffText, ControlCharactersInNamesAreEscaped) {
  EXPECT_THAT(text_between("", R"(prefabs: {"A\e[2J\nB": {}})"), HasSubstr(R"(A\x1b[2J\nB)"));
}

TEST(DiffMarkdown, UsersTextStaysInsideCode) {
  const std::string before = R"(prefabs: {"`<b>@all": {components: {Sprite: {state: a}}}})";
  EXPECT_EQ(markdown_between(before, replaced(before, "state: a", R"(state: "\n```\n# x")")),
            "### 1 prefab differs: 1 changed\n\n"
            "**`` `<b>@all ``** in `a.yaml:1`\n\n"
            "```diff\n~ Sprite.state: \"a\" -> \"\\n```\\n# x\"\n```\n");
}

TEST(DiffMarkdown, LongPartsAreFoldedAndTheWholeFitsAComment) {
  const auto project = [](char letter) {
    std::string yaml = "prefabs:\n";
    for (int index = 0; index < 200; ++index) {
      yaml += "  P" + std::to_string(index) +
              ": {components: {Sprite: {state: " + std::to_string(index) +
              std::string(150, letter) + "}}}\n";
    }
    return yaml;
  };
  const std::string comment = markdown_between(project('a'), project('b'));
  EXPECT_LT(comment.size(), 65'536U);
  EXPECT_THAT(comment, HasSubstr("</details>\n\nNo room here for "));
  EXPECT_THAT(markdown_between(project('a'), project('b'), true), Not(HasSubstr("No room")));
}

}  // namespace
}  // namespace prefab::test
