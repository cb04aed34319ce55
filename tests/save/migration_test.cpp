// Loads saves with origins after a change of schema. Each must give the world that the same spawns
// make afresh, and its instances must go on following their prefabs with their arguments.
#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <utility>

#include <prefab/compiler/compiler.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/dump.hpp>
#include <prefab/world/world.hpp>
#include <toolchain/emit/encode.hpp>
#include <toolchain/language/workspace.hpp>

#include "support/fails_with.hpp"

namespace prefab::test {
namespace {

/// The defaults of `Given` serve as arguments, so that they have the types of each schema.
constexpr const char* first_release = R"(
enums: {Mood: [angry, calm, sad]}
structs: {Span: {fields: {low: i32, spare: u8, high: i32, tone: Mood}}}
components:
  Body: {fields: {hp: i32, most: i32, unused: f32, luck: i32, edition: i32}}
  Mind: {fields: {mood: Mood, frowns: bool, hums: bool}}
  Reach: {fields: {span: Span, top: i32, width: i32}}
  Rows: {fields: {a: {type: array<i32>, size: 2}}}
prefabs:
  Orc:
    params: {level: i32, mood: Mood, span: Span, sizes: {type: array<i32>, size: 2}}
    components:
      Body: {hp: $level, most: 10 * $level, luck: {$random: [1, 1000]}, edition: 1}
      Mind:
        mood: $mood
        frowns: $mood == 'angry'
        hums: $span.tone == 'sad'
      Reach: {span: $span, top: $span.high, width: $span.high - $span.low}
      Rows: {a: $sizes}
  Camp:
    params: {level: i32, mood: Mood, span: Span, sizes: {type: array<i32>, size: 2}}
    children: {orc: {extends: Orc, with: {level: $level, mood: $mood, span: $span, sizes: $sizes}}}
  Given:
    params:
      level: {type: i32, default: 300}
      mood: {type: Mood, default: angry}
      span: {type: Span, default: {low: 2, high: 9, tone: sad}}
      sizes: {type: array<i32>, size: 2, default: [4, 5]}
    children: {orc: {extends: Orc, with: {level: $level, mood: $mood, span: $span, sizes: $sizes}}}
)";

using Edits = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Each edit replaces all that it finds.
std::string edited(std::string text, Edits edits) {
  for (const auto& [from, to] : edits) {
    std::size_t at = text.find(from);
    EXPECT_NE(at, std::string::npos) << from;
    for (; at != std::string::npos; at = text.find(from, at + to.size()))
      text.replace(at, from.size(), to);
  }
  return text;
}

struct Release {
  explicit Release(const std::string& yaml)
      : project(toolchain::load_project({.sources = {{"game.yaml", yaml}}})) {
    const compiler::Compilation compiled = compiler::compile({.sources = {{"game.yaml", yaml}}});
    EXPECT_TRUE(compiled) << compiler::format_diagnostics(compiled.diagnostics);
    library.load(compiled.bundle).value();
  }

  /// Spawns with all the arguments, and with each alone.
  void play(World& world) const {
    world.keep_origins();
    const Buffer given = library.find("Given")->buffer().value();
    for (const char* name : {"Orc", "Camp"}) {
      const Prefab prefab = library.find(name).value();
      Arguments all;
      for (const ParameterInfo& parameter : given.parameters()) {
        const Argument argument = Argument::one(parameter, parameter.default_value.data());
        world.spawn(prefab, {.args = {argument}}).value();
        all.push_back(argument);
      }
      world.spawn(prefab, {.args = all}).value();
    }
  }

  std::vector<std::byte> save() const {
    World world(library);
    play(world);
    return save_world(world).value();
  }

  /// Gives the save that the loaded world makes.
  std::vector<std::byte> expect_as_afresh(const std::vector<std::byte>& bytes) const {
    World loaded(library);
    World fresh(library);
    const LoadReport report = load_world(loaded, bytes).value();
    EXPECT_THAT(report.edits.left_alone, testing::IsEmpty()) << report.edits.to_string();
    play(fresh);
    EXPECT_EQ(dump(loaded), dump(fresh));
    return save_world(loaded).value();
  }

  toolchain::Project project;
  Library library{toolchain::to_full_schema(project.schema)};
};

void expect_saves_to_survive(Edits edits) {
  const std::string second = edited(first_release, edits);
  const std::string third = edited(second, {{"edition: 1", "edition: 2"},
                                            {"10 * $level", "20 * $level"},
                                            {"$mood == ", "$mood != "},
                                            {" - $span", " + $span"}});
  const std::vector<std::byte> save = Release(first_release).save();
  const Release last(third);
  last.expect_as_afresh(save);
  last.expect_as_afresh(Release(second).expect_as_afresh(save));
}

TEST(MigratedSave, AParameterIsWidenedWithItsField) {
  expect_saves_to_survive({{"hp: i32", "hp: i64"},
                           {"level: i32", "level: i64"},
                           {"level: {type: i32", "level: {type: i64"}});
}

TEST(MigratedSave, AParameterStaysAsItWasThoughItsFieldIsWidened) {
  expect_saves_to_survive({{"hp: i32", "hp: i64"}, {"hp: $level", "hp: $level * 1"}});
}

TEST(MigratedSave, AParameterIsWidenedAndRenamedThoughItsFieldIsNot) {
  const Release next(edited(first_release, {{"$level", "$rank"},
                                            {"hp: $rank", "hp: $rank * 1"},
                                            {"level: i32", "rank: {type: f64, was: [level]}"},
                                            {"level: {type: i32", "rank: {type: f64"},
                                            {"level: $rank", "rank: $rank"},
                                            {"edition: 1", "edition: 2"}}));
  next.expect_as_afresh(next.expect_as_afresh(Release(first_release).save()));
}

TEST(MigratedSave, TheFieldsOfFormulasAreWidened) {
  expect_saves_to_survive({{"most: i32", "most: f64"}, {"luck: i32", "luck: i64"}});
}

TEST(MigratedSave, AFieldOfAStructArgumentIsWidened) {
  expect_saves_to_survive({{"high: i32", "high: i64"}, {"top: $span.high", "top: $span.high * 1"}});
}

TEST(MigratedSave, TypesFieldsAndValuesAreRenamed) {
  expect_saves_to_survive(
      {{"Span", "Extent"},
       {"Extent: {fields", "Extent: {was: [Span], fields"},
       {"high", "upper"},
       {"upper: i32", "upper: {type: i32, was: [high]}"},
       {"angry", "mad"},
       {"[mad, calm, sad]", "{values: [mad, calm, sad], renamed: {angry: mad}}"},
       {"Body", "Frame"},
       {"Frame: {fields", "Frame: {was: [Body], fields"}});
}

TEST(MigratedSave, AnEnumIsReordered) {
  expect_saves_to_survive({{"[angry, calm, sad]", "[sad, glad, calm, angry]"}});
}

TEST(MigratedSave, FieldsAreAddedDroppedAndMoved) {
  expect_saves_to_survive(
      {{"low: i32, spare: u8, high: i32", "step: {type: f64, default: 0.5}, high: i32, low: i32"},
       {"unused: f32", "armour: {type: u8, default: 3}"}});
}

TEST(MigratedSave, AnArrayGrowsAndIsWidened) {
  expect_saves_to_survive(
      {{"array<i32>, size: 2", "array<i64>, size: 3"}, {"[4, 5]", "[4, 5, 0]"}});
}

TEST(MigratedSave, AnInstanceWaitsIfItsArgumentDoesNotFitARetypedParameter) {
  const Release next(edited(first_release, {{"hp: $level", "hp: $level * 1"},
                                            {"level: i32", "level: u8"},
                                            {"type: i32, default: 300", "type: u8"}}));
  World world(next.library);
  const LoadReport report = load_world(world, Release(first_release).save()).value();
  EXPECT_EQ(report.edits.left_alone.size(), 4U);
  for (const LeftAlone& left : report.edits.left_alone)
    EXPECT_EQ(left.reason, LeftAlone::Reason::argument_refused);
  EXPECT_THAT(dump(world), testing::HasSubstr("hp: 300, most: 3000"));
}

TEST(MigratedSave, AValueThatNoLongerFitsIsRefusedWithItsPlace) {
  const Release next(
      edited(first_release, {{"most: i32", "most: u8"}, {"default: 300", "max: 9"}}));
  World world(next.library);
  EXPECT_TRUE(fails_with(load_world(world, Release(first_release).save()), ErrorCode::stale_bundle,
                         "at '/1v1': Body.most is 3000"));
}

}  // namespace
}  // namespace prefab::test
