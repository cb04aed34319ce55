// The examples and the rules of docs/layers.md.
#include <gmock/gmock.h>

#include <iostream>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"
#include "support/scratch_folder.hpp"

namespace layers_page {
namespace {

using prefab::ErrorCode;
using prefab::test::fails_with;
using Bytes = std::vector<std::byte>;

constexpr const char* types = "components: {Health: {fields: {max: i32}}}\n";

constexpr const char* game_yaml = R"(
constants: {health: 10}
prefabs:
  Monster: {abstract: true, components: {Health: {max: $health}}}
  Bat: {extends: Monster}
  Boss: {extends: Monster, components: {Health: {max: 99}}}
)";

constexpr const char* crypt_yaml = R"(
prefabs:
  Ghost: {extends: Monster, components: {Health: {max: 2 * $health}}}
  Crypt: {children: {bat: {extends: Bat}, ghost: {extends: Ghost}}}
)";

constexpr const char* hard_yaml = R"(
patches:
  constants: {health: base + 5}
  prefabs:
    Monster: {components: {Health: {max: base * 2}}}
    IceTroll: {optional: true, components: {Health: {max: 500}}}
)";

struct Health {
  std::int32_t max = 0;
};

prefab::Schema game_schema() {
  prefab::Schema schema;
  schema.component<Health>("Health").field("max", &Health::max);
  return schema;
}

Bytes baked(const std::string& yaml, const std::vector<Bytes>& bases = {}) {
  prefab::compiler::CompileOptions options{.keep_sources = true};
  for (const Bytes& base : bases) {
    std::string text(base.size(), ' ');
    std::ranges::copy(base, std::as_writable_bytes(std::span(text)).begin());
    options.read.bases.push_back({.sources = {{"base.pfb", text}}});
  }
  const auto result = prefab::compiler::compile(
      {.sources = {{"a.yaml", (bases.empty() ? types : "") + yaml}}}, options);
  EXPECT_EQ(prefab::compiler::format_diagnostics(result.diagnostics), "");
  return result.bundle;
}

class Layers : public testing::Test {
 protected:
  std::int32_t max_of(std::string_view name) {
    return world.get<Health>(world.spawn(library.find(name).value()).value()).max;
  }

  prefab::Library library{game_schema()};
  prefab::World world{library};
  const Bytes game = baked(game_yaml);
  const Bytes crypt = baked(crypt_yaml, {game});
  const Bytes hard = baked(hard_yaml, {game});
};

TEST_F(Layers, AModHidesPrefabsUntilItIsUnloadedAndInstancesFollow) {
  const prefab::Bundle base = library.load(game).value();
  prefab::Tracker tracker{world};
  const prefab::Entity bat = tracker.spawn(library.find("Bat").value()).value();
  const prefab::Bundle mod = library.load(hard).value();
  EXPECT_EQ(mod.prefabs().size(), 1U);
  tracker.update().value();
  EXPECT_EQ(world.get<Health>(bat).max, 30);
  EXPECT_EQ(max_of("Boss"), 99);
  EXPECT_TRUE(fails_with(library.unload(base), ErrorCode::stale_layer, "'Bat'"));
  library.unload(mod).value();
  tracker.update().value();
  EXPECT_EQ(world.get<Health>(bat).max, 10);
  library.unload(base).value();
  EXPECT_TRUE(library.prefabs().empty());
}

TEST_F(Layers, ARoomAndAModThatDoNotKnowEachOtherAreRefusedInEitherOrder) {
  EXPECT_TRUE(fails_with(library.load(crypt), ErrorCode::stale_layer, "'Bat' is missing"));
  library.load(game).value();
  const prefab::Bundle room = library.load(crypt).value();
  EXPECT_TRUE(fails_with(library.load(hard), ErrorCode::stale_layer, "builds on the prefab 'Bat'"));
  EXPECT_EQ(max_of("Bat"), 10);
  const prefab::Bundle both = library.load(baked(hard_yaml, {game, crypt})).value();
  EXPECT_EQ(max_of("Ghost"), 30);
  library.unload(both).value();
  library.unload(room).value();
  library.load(hard).value();
  EXPECT_TRUE(fails_with(library.load(crypt), ErrorCode::stale_layer, "'Bat' has changed"));
  EXPECT_FALSE(library.find("Crypt"));
}

TEST_F(Layers, ARefusalNamesTheOtherLayerOrTheBaseThatKeptNoSources) {
  const prefab::test::ScratchFolder folder;
  prefab::detail::write_file(folder.path() / "hard.pfb", hard).value();
  const prefab::Bundle base = library.load(game).value();
  const prefab::Bundle mod = library.load(folder.path() / "hard.pfb").value();
  EXPECT_TRUE(fails_with(library.load(crypt), ErrorCode::stale_layer, "hard.pfb'"));
  library.unload(mod).value();
  library.load(crypt).value();
  EXPECT_TRUE(fails_with(library.load(hard), ErrorCode::stale_layer,
                         "clashes with the layer that has the prefab 'Crypt'"));
  const Bytes bare =
      prefab::compiler::compile({.sources = {{"a.yaml", types + std::string(game_yaml)}}}).bundle;
  EXPECT_TRUE(fails_with(library.load(bare, {.replaces = base}), ErrorCode::stale_layer,
                         "'Bat', was baked without --keep-sources"));
}

TEST_F(Layers, AModIsMigratedOverAGameThatHasGainedAField) {
  struct Life {
    std::int32_t armour = 3;
    std::int32_t max = 0;
  };
  prefab::Schema schema;
  schema.component<Life>("Health").field("armour", &Life::armour).field("max", &Life::max);
  prefab::Library later{schema};
  const std::string yaml =
      "components: {Health: {fields: {armour: {type: i32, default: 3}, max: i32}}}";
  later
      .load(prefab::compiler::compile({.sources = {{"a.yaml", yaml + game_yaml}}},
                                      {.keep_sources = true})
                .bundle)
      .value();
  later.load(hard, {.migrate = true}).value();
  prefab::World cave{later};
  const Life life = cave.get<Life>(cave.spawn(later.find("Bat").value()).value());
  EXPECT_EQ(life.armour, 3);
  EXPECT_EQ(life.max, 30);
}

TEST_F(Layers, ALevelIsStreamed) {
  const prefab::test::ScratchFolder folder;
  const std::filesystem::path crypt_file = folder.path() / "crypt.pfb";
  prefab::detail::write_file(crypt_file, crypt).value();
  library.load(game).value();

  const prefab::Bundle level = library.load(crypt_file, {.streamed = true}).value();
  const prefab::Entity root = world.spawn(library.find("Crypt").value()).value();
  // ...
  world.destroy(root);
  library.unload(level).value();

  EXPECT_EQ(world.size(), 0U);
  EXPECT_FALSE(library.find("Crypt"));
}

TEST_F(Layers, RoomsComeAndGoInAnyOrder) {
  library.load(game).value();
  const prefab::Bundle first = library.load(crypt).value();
  const prefab::Bundle second =
      library.load(baked("prefabs: {Cave: {extends: Bat}}", {game})).value();
  EXPECT_TRUE(fails_with(library.load(crypt), ErrorCode::already_exists, "'Crypt'"));
  library.unload(first).value();
  EXPECT_EQ(max_of("Cave"), 10);
  library.unload(second).value();
  EXPECT_TRUE(library.load(hard));
}

TEST_F(Layers, ABaseIsReloadedUnderALayerOnlyIfThatStillFits) {
  prefab::Bundle base = library.load(game).value();
  library.load(hard).value();
  const std::string more = game_yaml + std::string("  Rock: {doc: New.}  # A comment.\n");
  base = library.load(baked(more), {.replaces = base}).value();
  EXPECT_EQ(max_of("Bat"), 30);
  EXPECT_TRUE(fails_with(library.load(baked(more + "  IceTroll: {}"), {.replaces = base}),
                         ErrorCode::stale_layer, "'IceTroll' is new"));
  EXPECT_TRUE(fails_with(library.load(baked(more + "  Imp: {extends: Bat}"), {.replaces = base}),
                         ErrorCode::stale_layer, "'Bat'"));
  EXPECT_TRUE(library.find("Rock"));
  EXPECT_FALSE(library.find("Imp"));
}

TEST_F(Layers, APatchedConstantCanTakeAPrefabAway) {
  const Bytes base = baked("constants: {n: 2}\nprefabs: {A$(i): {for: {i: $n}}}");
  library.load(base).value();
  const prefab::Bundle fewer = library.load(baked("patches: {constants: {n: 1}}", {base})).value();
  EXPECT_FALSE(library.find("A1"));
  EXPECT_TRUE(fails_with(library.load(baked("prefabs: {A0: {}}")), ErrorCode::already_exists));
  library.unload(fewer).value();
  EXPECT_TRUE(library.find("A1"));
}

TEST_F(Layers, AGameBakesAModAgain) {
  const prefab::test::ScratchFolder folder;
  const std::filesystem::path game_file = folder.path() / "game.pfb";
  const std::filesystem::path mod_file = folder.path() / "hard.pfb";
  prefab::detail::write_file(game_file, baked(game_yaml + std::string("  Imp: {extends: Bat}")))
      .value();
  prefab::detail::write_file(mod_file, hard).value();

  library.load(game_file).value();
  prefab::Result<prefab::Bundle> mod = library.load(mod_file);
  if (!mod && mod.error().code == prefab::ErrorCode::stale_layer) {
    prefab::compiler::CompileOptions options;
    options.read.bases = {{.paths = {game_file}}};  // And each layer that is loaded, in order.
    const auto again = prefab::compiler::compile({.paths = {mod_file}}, options);
    std::cerr << prefab::compiler::format_diagnostics(again.diagnostics);
    if (again) mod = library.load(again.bundle);
  }

  EXPECT_TRUE(mod);
  EXPECT_EQ(max_of("Imp"), 30);
}

}  // namespace
}  // namespace layers_page
