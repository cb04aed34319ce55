// The slips of someone who is new to the language, and the help that each gets.
#include <gmock/gmock.h>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;

/// The help of the one diagnostic that this gives.
std::string help_for(const std::string& yaml) {
  const compiler::Compilation compiled = compile_text(yaml);
  EXPECT_EQ(compiled.diagnostics.size(), 1U) << messages_of(compiled);
  return compiled.diagnostics.at(0).help;
}

std::string help_for_type(const std::string& type) {
  return help_for("structs:\n  S:\n    fields:\n      a: " + type);
}

std::string help_for_prefab(const std::string& body) {
  return help_for("prefabs:\n  Rat: {params: {hp: i32, at: vec3}}\n  Ogre: " + body);
}

TEST(Hints, AnotherLanguagesTypeIsTranslated) {
  EXPECT_EQ(help_for_type("float"), "did you mean 'f32'?");
  EXPECT_EQ(help_for_type("uint32_t"), "did you mean 'u32'?");
  EXPECT_EQ(help_for_type("list<std::int8_t>"), "did you mean 'i8'?");
  EXPECT_EQ(help_for_type("std::string"), "did you mean 'string'?");
}

TEST(Hints, WhatIsNoTypeGetsTheHelpThatFitsIt) {
  for (const char* type : {"1.0", "3", "true", "f32 = 3"}) {
    EXPECT_THAT(help_for_type(type), HasSubstr("default: 3")) << type;
  }
  for (const char* type : {"i32[4]", "std::vector<i32>", "list", "list of i32", "list<i32, 4>"}) {
    EXPECT_THAT(help_for_type(type), HasSubstr("containers are")) << type;
  }
  EXPECT_EQ(help_for_type("prefab."), "did you mean 'prefab'?");
}

TEST(Hints, OtherWordsForExtendsLeadToIt) {
  EXPECT_THAT(help_for_prefab("{base: Rat}"), HasSubstr("'extends'"));
  EXPECT_THAT(help_for_prefab("{children: {a: {prefab: Rat}}}"), HasSubstr("'extends'"));
  EXPECT_THAT(help_for_prefab("{children: {a: Rat}}"), HasSubstr("{extends: Rat}"));
}

TEST(Hints, AShortNameIsNotSuggestedForOneThatSharesLittleOfIt) {
  EXPECT_THAT(help_for_prefab("{mass: 3}"), HasSubstr("the choices are"));
}

TEST(Hints, ALevelThatWasLeftOutIsNamed) {
  EXPECT_THAT(help_for_prefab("{Health: {max: 3}}"), HasSubstr("under 'components'"));
  EXPECT_THAT(help_for_prefab("{Alert: }"), HasSubstr("under 'events'"));
  EXPECT_THAT(help_for_prefab("{extends: Rat, remove: [Enemy]}"), HasSubstr("{components: ["));
  EXPECT_THAT(help_for("components: {Legs: {speed: f32}}"), HasSubstr("under 'fields'"));
  EXPECT_THAT(help_for("components: {Legs: {feilds: {}}}"), HasSubstr("mean 'fields'"));
  EXPECT_THAT(help_for("enums: {Side: {left: 1}}"), HasSubstr("under 'values'"));
  EXPECT_THAT(help_for("Ogre: {components: {}}"), HasSubstr("under 'prefabs'"));
}

TEST(Hints, AParameterIsWrittenWithItsSign) {
  const auto help_with = [](const std::string& component) {
    return help_for_prefab("{extends: Rat, components: {" + component + "}}");
  };
  EXPECT_THAT(help_with("Health: {max: hp * 2}"), HasSubstr("written $hp"));
  EXPECT_THAT(help_with("Health: {max: '${hp}'}"), HasSubstr("as $name"));
  EXPECT_EQ(help_with("Health: {max: hp}"), "did you mean '$hp'?");
  EXPECT_EQ(help_with("Transform: {position: at}"), "did you mean '$at'?");
}

TEST(Hints, HelpNamesTheRealCause) {
  const auto help_with = [](const std::string& component) {
    return help_for_prefab("{components: {" + component + "}}");
  };
  EXPECT_THAT(help_with("Sprite: {state: Hello, tint}"), HasSubstr("in quotes"));
  EXPECT_THAT(help_with("Sprite: {state: a, imag}"), HasSubstr("mean 'image'"));
  EXPECT_THAT(help_with("Transform: {rotation: [0, 90, 0]}"), HasSubstr("degrees: 90"));
  EXPECT_THAT(help_with("Transform: {rotation: 90}"), HasSubstr("degrees: 90"));
  const std::string block = "\n    components:\n      Weapon:\n        damage:";
  EXPECT_THAT(help_for_prefab(block), HasSubstr("write a value"));
  EXPECT_THAT(help_for_prefab(block + " # later"), HasSubstr("write a value"));
  EXPECT_THAT(help_for_prefab(block + " #5"), HasSubstr("starts a comment"));
  for (const char* rest : {" 1\n      muzzle: .", " 1\n    muzzle: ."})
    EXPECT_THAT(help_for_prefab(block + rest), HasSubstr("to 'Weapon'"));
  EXPECT_THAT(help_for_prefab("\n    components:\n      Transform:\n        scale:\n"
                              "          x: 1\n        y: 2"),
              HasSubstr("belongs to 'scale'"));
}

TEST(Hints, WhatIsValidButSeldomMeantGetsAWarning) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A:
    params: {who: string}
    children: {x: {}}
    components:
      Transform: {rotation: [0, 0, 0, 0]} # warning: no rotation
      Sprite:
        tint: {a: 128} # warning: 255
        image: /home/me/a.png # warning: absolute
        state: idle
          walk # warning: joins, 'idle walk'
      Loot: {tags: [Hello $who]} # warning: '$who' stays
  B: {extends: A, override: {x: null}} # warning: does not remove
  Fine:
    params: {who: string}
    components:
      Enemy: null
      Transform: {rotation: [0, 0.7, 0, 0.7]}
      Loot: {tags: [$$who, $whom and $5]}
      Sprite:
        tint: [4, 2, 1]
        image: a.png # a comment
        state:
          two
          lines)"));
}

TEST(Hints, ForgottenSchemasAreMentioned) {
  const auto compiled =
      compiler::compile({.sources = {{"a.yaml", "prefabs: {A: {components: {Health: }}}"}}});
  EXPECT_THAT(messages_of(compiled), HasSubstr("pass the schemas too"));
}

}  // namespace
}  // namespace prefab::test
