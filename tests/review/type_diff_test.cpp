#include "diffing.hpp"

namespace prefab::test {
namespace {

/// The worst effect that the diff gives.
std::string effect_of(const std::string& before, const std::string& after) {
  const Json types = json_of(sides_of(source_side(before), source_side(after))).at("types");
  for (const char* effect : {"may_fail", "migrates", "none"}) {
    if (std::ranges::any_of(types, [&](const Json& one) { return one.at("effect") == effect; }))
      return effect;
  }
  return "no change";
}

std::string with_field(const std::string& field) {
  return "components: {C: {fields: {f: " + field + "}}}";
}

TEST(TypeDiff, AFieldsNewTypeMigratesIfEveryOldValueFits) {
  for (const auto& [before, after, effect] : std::vector<std::array<std::string, 3>>{
           {"u8", "u16", "migrates"},
           {"u8", "i16", "migrates"},
           {"u8", "i8", "may_fail"},
           {"i8", "u64", "may_fail"},
           {"i16", "f32", "migrates"},
           {"i32", "f32", "may_fail"},
           {"f32", "f64", "migrates"},
           {"f32", "i64", "may_fail"},
           {"string", "asset", "may_fail"},
           {"Drop", "Box", "may_fail"},
           {"list<u8>", "list<u16>", "migrates"},
           {"{type: list<u8>, capacity: 2}", "list<u8>", "migrates"},
           {"list<u8>", "{type: list<u8>, capacity: 2}", "may_fail"},
           {"{type: array<u8>, size: 2}", "{type: array<u8>, size: 3}", "migrates"},
           {"{type: u8, max: 5}", "{type: u8, max: 6}", "none"},
           {"{type: u8, max: 5}", "{type: u8, max: 4}", "may_fail"},
           {"u8", "{type: u8, default: 4}", "none"},
           {"u8", "{type: u8, doc: Text., was: [g]}", "no change"}}) {
    EXPECT_EQ(effect_of(with_field(before), with_field(after)), effect)
        << before << " to " << after;
  }
}

TEST(TypeDiff, OnlyWhatLoadsUnconvertedHasNoEffect) {
  const std::string user =
      "\ncomponents: {C: {fields: {f: T}}}\nprefabs: {P: {components: {C: {}}}}";
  for (const auto& [before, after, effect] : std::vector<std::array<std::string, 3>>{
           {"enums: {T: [a, b]}", "enums: {T: [a, b, c]}", "none"},
           {"enums: {T: [a, b]}", "enums: {T: [a, c, b]}", "migrates"},
           {"enums: {T: [a, b]}", "enums: {T: {values: [a, c], renamed: {b: c}}}", "migrates"},
           {"enums: {T: [a, b]}", "enums: {T: [a, c]}", "may_fail"},
           {"enums: {T: [a]}", "flags: {T: [a]}", "may_fail"},
           {"unions: {T: {cases: {a: Box}}}", "unions: {T: {cases: {a: Box, b: null}}}", "none"},
           {"unions: {T: {cases: {a: Box}}}", "unions: {T: {cases: {a: Box, b: Circle}}}",
            "migrates"},
           {"unions: {T: {cases: {a: Box, b: null}}}", "unions: {T: {cases: {a: Box}}}",
            "may_fail"},
           {"structs: {T: {fields: {a: u8}}}", "structs: {T: {fields: {a: u8, b: u8}}}",
            "migrates"},
           {"structs: {T: {fields: {a: u8, b: u8}}}", "structs: {T: {fields: {b: u8, a: u8}}}",
            "migrates"}}) {
    EXPECT_EQ(effect_of(before + user, after + user), effect) << before << " to " << after;
    const auto game = review::StandaloneBundle::open(compile_text(after + user).bundle);
    Library library(game->info.schema);
    EXPECT_EQ(bool(library.load(compile_text(before + user).bundle)), effect == "none") << after;
  }
}

TEST(TypeDiff, ValuesFollowARenamedEnumValueCaseEventAndChild) {
  const Json changes = changes_between(R"(
enums: {Mood: [calm]}
unions: {Aim: {cases: {at: Box}}}
events: {Ring: {}}
components: {C: {fields: {mood: Mood, aim: Aim, who: entity}}}
prefabs: {P: {components: {C: {aim: at, who: a/b}}, events: [Ring], children: {a: {children: {b}}}}})",
                                       R"(
enums: {Temper: {values: [easy], renamed: {calm: easy}, was: [Mood]}}
unions: {Aim: {cases: {to: Box}, renamed: {at: to}}}
events: {Bell: {was: [Ring]}}
components: {C: {fields: {mood: Temper, aim: Aim, who: entity}}}
prefabs: {P: {components: {C: {aim: to, who: z/b}}, events: [Bell], children: {z: {was: [a], children: {b}}}}})");
  EXPECT_TRUE(are_changes(
      changes,
      Json::parse(
          R"([{"event": "Bell", "renamed_from": "Ring"}, {"path": "/z", "renamed_from": "a"}])")));
}

}  // namespace
}  // namespace prefab::test
