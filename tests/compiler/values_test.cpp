#include <bit>
#include <cmath>

#include <toolchain/language/formula/scalars.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using toolchain::parse_scalar;

std::optional<std::int64_t> whole(const char* text, Kind kind = Kind::i64) {
  const auto scalar = parse_scalar(text, kind, "it");
  return scalar.error.empty() ? std::optional(static_cast<std::int64_t>(scalar.bits))
                              : std::nullopt;
}

std::optional<double> real(const char* text, Kind kind = Kind::f32) {
  const auto bits = whole(text, kind);
  return bits ? std::optional(std::bit_cast<double>(*bits)) : std::nullopt;
}

TEST(Numbers, AnIntegerIsExactOrAnError) {
  EXPECT_EQ(whole("9007199254740993.0"), 9007199254740993);
  EXPECT_EQ(whole("1250e-1"), 125);
  EXPECT_EQ(whole("-0x8_0", Kind::i8), -128);
  EXPECT_EQ(whole("-0", Kind::u8), 0);
  EXPECT_EQ(whole("0e99999999999999999999"), 0);
  for (const char* text : {"1.00000000000000000001", "9223372036854775808", "1e19", "1e99999999999",
                           "0x1ffffffffffffffff", "", "_1", "1_", "1__0", "0x", "1e", "--1", "+-1",
                           "1 000", ".inf", "90 deg", "true", "0b1"}) {
    EXPECT_EQ(whole(text), std::nullopt) << text;
  }
  EXPECT_EQ(whole("-1", Kind::u64), std::nullopt);
  EXPECT_EQ(whole("128", Kind::i8), std::nullopt);
}

TEST(Numbers, AFloatIsTheNearestValueRoundedOnce) {
  EXPECT_EQ(real("1.00000005960464477539062500001"), std::nextafter(1.0F, 2.0F));
  EXPECT_EQ(real("3.4028235e38"), std::numeric_limits<float>::max());
  EXPECT_EQ(real("1e-45"), std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(real("1e-60"), 0);
  EXPECT_EQ(real("1_0.5F"), 10.5);
  EXPECT_EQ(real("180deg", Kind::f64), 3.141592653589793);
  EXPECT_TRUE(std::signbit(*real("-0")));
  for (const char* text :
       {"3.5e38", "1e41 deg", "nan", ".NaN", "inf", ".", "f", "deg", "1.5ff", "1.2.3"}) {
    EXPECT_EQ(real(text), std::nullopt) << text;
  }
}

TEST(Values, ARotationHasTheNearestSineAndCosineEvenWhereAFormulaGivesZero) {
  const auto turned = [](const std::string& degrees) {
    const Json prefabs = spawned(
        "prefabs: {A: {components: {Transform: {rotation: {axis: [0, 0, 1], degrees: " + degrees +
        "}}}}}");
    return at_path(prefabs["A"])["Transform"]["rotation"].get<std::vector<float>>();
  };
  EXPECT_EQ(turned("60"), (std::vector<float>{0, 0, 0.5F, 0.8660254F}));
  EXPECT_EQ(turned("180"), (std::vector<float>{0, 0, 1, 6.123234e-17F}));
}

TEST(Values, AWrongValueIsRefusedWithItsCause) {
  for (const std::string line : {
           "Weapon: {automatic: maybe} # error: bool",
           "Weapon: {projectile: Nope} # error: unknown prefab",
           "Weapon: {damage: [1]} # error: number, list",
           "Weapon: {damage: null} # error: number, null",
           "Weapon: 5 # error: map",
           "Enemy: {x: 1} # error: no field",
           "Drop: {} # error: struct, component",
           "Health: {hp: 1, current: 2} # error: twice\n# more errors",
           "Health: {}, HitPoints: {} # error: twice\n# more errors",
           "Sprite: {tint: \"#ff00g0\"} # error: hex",
           "Sprite: {tint: red} # error: #ff8000",
           "Sprite: {tint: [1, 1]} # error: 3 or 4",
           "Transform: {position: {w: 1}} # error: vec3, 'w'",
           "Transform: {position: \"1, 2, x\"} # error: 'x'",
           "Transform: {rotation: {axis: [0, 0, 0], degrees: 1}} # error: zero",
           "Transform: {rotation: {degrees: 1}} # error: both",
           "Collider: {shape: sphere} # error: no case",
           "Collider: {shape: {}} # error: exactly one",
           "Collider: {shape: {point: {x: 1}}} # error: no fields",
           "Collider: {hits: [shp]} # error: 'ship'",
           "Collider: {hits: } # error: no value",
           "Collider: {hits: {remove: [ship]}} # error: not set",
           "Loot: {tags: a} # error: brackets",
           "Loot: {tags: {apend: [a]}} # error: 'append'",
           "Loot: {prices: {a: }} # error: no value",
           "Squad: {links: [{}]} # error: size of 2",
           "Target: {entity: /..} # error: leaves",
       }) {
    const std::size_t mark = line.find(" # error");
    EXPECT_TRUE(reports_as_marked("prefabs: {A: {components: {" + line.substr(0, mark) + "}}}" +
                                  line.substr(mark)))
        << line;
  }
}

TEST(Values, AnotherLetterCaseMustBeUnambiguous) {
  EXPECT_TRUE(reports_as_marked(R"(enums: {Slot: [Back, back]}
components: {Worn: {fields: {a: Slot, b: Slot}}}
prefabs: {A: {components: {Worn: {a: back, b: BACK}}}} # error: 'BACK' is ambiguous)"));
}

TEST(Values, ARangeHoldsForEachNumberInTheField) {
  EXPECT_TRUE(reports_as_marked(R"(components:
  Ranged:
    fields:
      size: {type: vec2, min: 0, max: 0.1}
      odds: {type: map<list<u8>>, max: 9}
      drop: {type: Drop, max: 5}
      level: {type: i32, min: 1} # error: default 0, min
prefabs:
  Fits: {components: {Ranged: {size: [0.1, 0]}}}
  A: {components: {Ranged: {size: {y: 0.2}}}} # error: 0.2, max
  B: {components: {Ranged: {odds: {a: [1, 10]}}}} # error: 10, max
  C: {components: {Ranged: {drop: {count: 6}}}} # error: 6, max)"));
}

TEST(Values, MapEntriesMergeAndNullDeletesThemWhateverTheirType) {
  const Json all = spawned(R"(components: {Shop: {fields: {stock: map<Drop>, icons: map<asset>}}}
prefabs:
  A: {components: {Shop: {stock: {x: {item: A}, y: {count: 3}}, icons: {x: a.png}}}}
  B: {extends: A, components: {Shop: {stock: {x: {count: 2}, y: null, z: null}, icons: {x: null}}}}
  C: {extends: B, components: {Shop: {stock: {y: {}}}}})");
  EXPECT_EQ(at_path(all["C"])["Shop"],
            R"({"stock": {"x": {"item": "A", "count": 2}, "y": {"item": null, "count": 1}},
          "icons": {}})"_json);
}

TEST(Values, SiblingsThatAppendToOneListDoNotSeeEachOther) {
  const Json all = spawned(R"(prefabs:
  A: {components: {Loot: {tags: [a, b]}}}
  B: {extends: A, components: {Loot: {tags: {append: [x]}}}}
  C: {extends: A, components: {Loot: {tags: {append: [y]}}}})");
  EXPECT_EQ(at_path(all["A"])["Loot"]["tags"], Json::array({"a", "b"}));
  EXPECT_EQ(at_path(all["B"])["Loot"]["tags"], Json({"a", "b", "x"}));
  EXPECT_EQ(at_path(all["C"])["Loot"]["tags"], Json({"a", "b", "y"}));
}

TEST(Values, RemoveComparesPathsByTargetAndParametersByName) {
  const Json all = spawned(R"(prefabs:
  A: {params: {p: entity, q: entity}, children: {a: {components: {Squad: {members: [/a, $p, $q]}}}}}
  B: {extends: A,
      override: {a: {components: {Squad: {members: {remove: [., $p], append: [..]}}}}}})");
  EXPECT_EQ(at_path(all["B"], "/a")["Squad"]["members"], R"([null, "/"])"_json);
}

TEST(Schemas, AMistakeIsReportedOnceAndNotAgainWhereTheTypeIsUsed) {
  for (const std::string definition : {
           "components: {T: {fields: {x: flaot}}} # error: unknown type",
           "components: {T: {fields: {x: float}}} # error: 'f32'",
           "components: {T: {feilds: {x: i32}}} # error: 'fields'",
           "components: {T: {fields: {x: {default: 1}}}} # error: no type",
           "components: {T: {fields: {x: list<i32}}} # error: not a type",
           "components: {T: {fields: {x: array<i32>}}} # error: size",
           "components: {T: {fields: {x: {type: i32, capacity: 2}}}} # error: only for a list",
           "components: {T: {fields: {x: {type: list<i32>, capacity: 0}}}} # error: above 0",
           "components: {T: {fields: {x: {type: array<u8>, size: 4000000000}}}} # error: limit",
           "components: {T: {fields: {x: {type: array<vec4>, size: 5000}}}} # error: 64 KiB",
           "components: {T: {fields: {x: {type: string, min: 0}}}} # error: numbers",
           "components: {T: {fields: {x: {type: i32, min: 2, max: 1}}}} # error: greater",
           "components: {T: {fields: {x: {type: i32, default: $p}}}} # error: default, parameter",
           "components: {T: {fields: {x: i32, y: {type: entity, default: .}}}} # error: null",
           "components: {T: {fields: {x: i32, y: {type: i32, was: [x]}}}} # error: twice",
           "components: {T: {fields: {x: i32, 2d: i32}}} # error: identifier",
           "components: {T: {fields: {x: map<entity>}}} # error: capacity",
           "components: {T: {fields: {x: Health}}} # error: component",
           "components: {T: {storage: sparse, fields: {x: i32}}} # error: gapped",
           "components: {T: {was: [Enemy], fields: {x: i32}}} # error: twice",
           "component: {T: {fields: {x: i32}}} # error: 'components'",
       }) {
    EXPECT_TRUE(reports_as_marked(definition + "\nprefabs: {A: {components: {T: {x: 1}}}}"))
        << definition;
  }
}

TEST(Schemas, EachKindOfDefinitionIsChecked) {
  for (const char* definition : {
           "enums: {E: []} # error: no values",
           "enums: {E: [a, a]} # error: twice",
           "enums: {E: {values: {a: 1, b: 1}}} # error: same number",
           "enums: {E: {type: u8, values: {a: 256}}} # error: 255",
           "enums: {E: {type: f32, values: [a]}} # error: integer",
           "flags: {F: {type: u8, values: [a, b, c, d, e, f, g, h, i]}} # error: room for 8",
           "unions: {U: {}} # error: no cases",
           "unions: {U: {cases: {a: i32}}} # error: struct",
           "unions: {U: {cases: {a: S}}}\nstructs: {S: {fields: {u: U}}} # error: holds itself",
           "structs: {S: {fields: {s: {type: list<S>, capacity: 1}}}} # error: holds itself",
           "structs: {S: {fields: {s: {type: list<S>, default: [{}]}}}} # error: default",
           "structs: {vec3: {}} # error: built-in",
           "events: {E: {storage: gapped}} # error: unknown key",
       }) {
    EXPECT_TRUE(reports_as_marked(definition)) << definition;
  }
}

}  // namespace
}  // namespace prefab::test
