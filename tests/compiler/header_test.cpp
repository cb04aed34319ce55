// The build generates awkward.hpp from awkward.yaml, so compiling this file is half of the test.
#include <csignal>

#include <prefab/world/world.hpp>
#include <toolchain/language/print.hpp>

#include "awkward.hpp"
#include "support/compiling.hpp"

namespace prefab::test {
namespace {

namespace types = awkward::types;

template <class T>
std::string printed(const Registry& registry, const T& value) {
  return toolchain::value_text(*registry.find<T>(), detail::bytes_of(value),
                               toolchain::Notation::json);
}

TEST(GeneratedHeader, ItsTypesLoadTheBundleAndHaveTheSameDefaults) {
  const auto compiled =
      compiler::compile({.paths = {PREFAB_SOURCE_DIR "/tests/compiler/awkward.yaml"}});
  ASSERT_TRUE(compiled) << messages_of(compiled);
  Library library(types::schema());
  library.load(compiled.bundle).value();
  World world(library);
  const Entity coin = world.spawn(library.find("Coin").value()).value();
  const Registry& registry = library.registry();
  EXPECT_EQ(printed(registry, world.get<types::class_>(coin)), printed(registry, types::class_{}));
  EXPECT_EQ(printed(registry, world.get<types::Everything>(coin)),
            printed(registry, registry.defaults<types::Everything>()));
  EXPECT_TRUE(world.has<types::schema_>(coin));
}

TEST(GeneratedHeader, UnionsAndFlagsAreUsableAndMacrosSurvive) {
  constexpr types::Choice choice = types::Choice::make_which({.count = 3});
  static_assert(choice.which == types::Choice::Case::which_ && choice.which_.count == 3);
  static_assert(types::Choice{}.which == types::Choice::Case::null);
  EXPECT_TRUE(has(types::class_{}.linux_, types::has_::and_));
  EXPECT_EQ(~types::class_{}.linux_, types::has_::or_);
  EXPECT_EQ(INT32_MAX, 2147483647);
}

TEST(GeneratedHeader, PrefabsNeedNotBeGivenOrValidAndDoNotChangeIt) {
  const compiler::Source schema{
      "schema.yaml", "components: {Gun: {fields: {shot: {type: prefab, default: Shot}}}}"};
  const auto alone = compiler::generate_header({.sources = {schema}});
  ASSERT_TRUE(alone) << messages_of(alone);
  const auto with_broken =
      compiler::generate_header({.sources = {schema,
                                             {"a.yaml", "prefabs:\n\tA: {\"\n"},
                                             {"b.yaml", "{prefabs: {B: {extends: C}}}"}}});
  EXPECT_EQ(with_broken.text, alone.text) << messages_of(with_broken);
  EXPECT_FALSE(compiler::generate_header({.sources = {{"c.yaml", "prefabs:\nenums: {E: []}"}}}));
  EXPECT_FALSE(
      compiler::generate_header({.sources = {schema}}, {.cpp_namespace = "a {} namespace b"}));
}

TEST(GeneratedHeader, TypesBesidePrefabsInOneFlowMapAreNotPassedOver) {
  const auto header =
      compiler::generate_header({.sources = {{"a.yaml", "{\nprefabs: {}, events: {Bell: {}}\n}"}}});
  EXPECT_NE(header.text.find("struct Bell"), std::string::npos) << messages_of(header);
}

}  // namespace

const Type* draw_text_in_another_file(const Registry& registry) {
  return registry.find<types::DrawText>();
}

}  // namespace prefab::test
