// The examples and the rules of docs/migration.md.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"

namespace migration_page {
namespace {

using prefab::ErrorCode;
using prefab::test::fails_with;

constexpr const char* old_schema = R"(
components:
  Health:
    fields: {hp: i32, mana: i32}
)";

constexpr const char* new_schema = R"(
components:
  Life:
    was: [Health]
    fields:
      armour: {type: u8, default: 3}
      now: {type: i64, was: [hp]}
)";

struct Life {
  std::uint8_t armour = 3;
  std::int64_t now = 0;
};
struct Fuse {
  std::int32_t frames = 0;
  std::uint8_t power = 0;
};

prefab::Schema game_schema() {
  prefab::Schema schema;
  schema.component<Life>("Life")
      .was("Health")
      .field("armour", &Life::armour)
      .field("now", &Life::now)
      .renamed("hp", "now");
  schema.component<Fuse>("Fuse")
      .field("frames", &Fuse::frames)
      .field("power", &Fuse::power, {.max = 100});
  return schema;
}

std::vector<std::byte> baked(const std::string& types, const std::string& prefabs,
                             bool flatten = true) {
  auto result = prefab::compiler::compile({.sources = {{"a", types}, {"b", "prefabs: " + prefabs}}},
                                          {.bake = {.flatten = flatten}});
  EXPECT_TRUE(result) << prefab::compiler::format_diagnostics(result.diagnostics);
  return result.bundle;
}

std::vector<std::byte> old_bomb(const std::string& fields, const std::string& more = "") {
  return baked("components: {Fuse: {fields: {seconds: f32, power: i32}}}",
               "{Bomb: {components: {Fuse: " + fields + "}" + more + "}}");
}

template <class T>
T spawned(const prefab::Library& library, std::string_view name,
          const prefab::Arguments& args = {}) {
  prefab::World world(library);
  return world.get<T>(world.spawn(library.find(name).value(), {.args = args}).value());
}

TEST(Migration, AStaleBundleIsConvertedOnlyOnRequest) {
  prefab::Library library(game_schema());
  const std::vector<std::byte> mod =
      baked(old_schema, "{Orc: {components: {Health: {hp: 200, mana: 5}}}}");
  EXPECT_TRUE(fails_with(library.load(mod), ErrorCode::stale_bundle, "Health"));
  testing::internal::CaptureStdout();
  const prefab::Bundle bundle = library.load(mod, {.migrate = true}).value();
  for (const prefab::MigrationNote& note : bundle.migration_notes()) {
    if (note.is_loss) std::puts(note.text.c_str());  // dropped the field Health.mana
  }
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "dropped the field Health.mana\n");
  EXPECT_EQ(spawned<Life>(library, "Orc").now, 200);
  EXPECT_EQ(spawned<Life>(library, "Orc").armour, 3);
  EXPECT_TRUE(library.load(baked(new_schema, "{Elf: {components: {Life: {}}}}"), {.migrate = true})
                  .value()
                  .migration_notes()
                  .empty());
}

TEST(Migration, TheGeneratedHeaderHasTheOldNames) {
  const std::string header =
      prefab::compiler::generate_header({.sources = {{"a", new_schema}}}).text;
  EXPECT_THAT(header, testing::HasSubstr("{0, \"Health\", \"\"},\n      {0, \"hp\", \"now\"},"));
}

TEST(Migration, AHookComputesAFieldAndDecidesWhatDoesNotFit) {
  prefab::Library library(game_schema());
  const std::vector<std::byte> mod = old_bomb("{seconds: 1.5, power: 900}");
  EXPECT_TRUE(fails_with(library.load(mod, {.migrate = true}), ErrorCode::stale_bundle,
                         "the prefab 'Bomb' cannot be migrated: at '/': Fuse.power is 900, which "
                         "u8 cannot hold exactly"));
  const auto idle =
      prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse&) { old["power"]; });
  EXPECT_TRUE(fails_with(library.load(mod, {.migrate = true, .migration_hooks = {idle}}),
                         ErrorCode::stale_bundle, "is 900"));
  const auto careless = prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse& fuse) {
    old.take("power");
    fuse.power = 255;
  });
  EXPECT_TRUE(fails_with(library.load(mod, {.migrate = true, .migration_hooks = {careless}}),
                         ErrorCode::stale_bundle, "Fuse.power is 255, above the max"));
  const auto mistaken =
      prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse&) { old["second"]; });
  EXPECT_TRUE(fails_with(library.load(mod, {.migrate = true, .migration_hooks = {mistaken}}),
                         ErrorCode::stale_bundle, "'second'"));
  EXPECT_TRUE(library.prefabs().empty());

  const auto hook = prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse& fuse) {
    if (old.has("seconds")) fuse.frames = static_cast<int>(old.take("seconds").number() * 60);
    fuse.power = static_cast<std::uint8_t>(std::clamp(old.take("power").number(), 0.0, 100.0));
  });
  library.load(mod, {.migrate = true, .migration_hooks = {hook}}).value();
  EXPECT_EQ(spawned<Fuse>(library, "Bomb").frames, 90);
  EXPECT_EQ(spawned<Fuse>(library, "Bomb").power, 100);
  // An argument would pass the hook by.
  EXPECT_TRUE(fails_with(library.load(old_bomb("{seconds: $t}", ", params: {t: f32}"),
                                      {.migrate = true, .migration_hooks = {hook}}),
                         ErrorCode::stale_bundle, "a hook converts it"));
}

TEST(Migration, AHookReadsAnyOldValue) {
  prefab::Library library(game_schema());
  const auto hook = prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse& fuse) {
    EXPECT_EQ(old["by"].key(1), "b");
    EXPECT_EQ(old["by"]["b"].item(0).text(), "x");
    EXPECT_EQ(old["shape"].text(), "dot");
    EXPECT_FALSE(old["shape"].has("none"));
    fuse.frames = static_cast<int>(old["shape"]["dot"]["at"]["y"].number()) +
                  static_cast<int>(old["by"].size());
  });
  const auto bytes = baked(
      "{structs: {Dot: {fields: {at: vec2}}}, unions: {Shape: {cases: {none: null, dot: Dot}}}, "
      "components: {Fuse: {fields: {by: map<list<string>>, shape: Shape}}}}",
      "{Bomb: {components: {Fuse: {by: {a: [], b: [x]}, shape: {dot: {at: [1, 5]}}}}}}");
  library.load(bytes, {.migrate = true, .migration_hooks = {hook}}).value();
  EXPECT_EQ(spawned<Fuse>(library, "Bomb").frames, 7);
}

TEST(Migration, AParameterFollowsItsFieldsAndKeepsItsRange) {
  for (const bool flatten : {true, false}) {
    prefab::Library library(game_schema());
    const auto bytes =
        baked(old_schema,
              "{Orc: {params: {n: {type: i32, max: 50}}, components: {Health: {hp: $n}}}, "
              "Camp: {params: {m: i32}, children: {a: {extends: Orc, with: {n: $m}}}}}",
              flatten);
    library.load(bytes, {.migrate = true}).value();
    const prefab::Prefab camp = library.find("Camp").value();
    const auto m = camp.parameter<std::int64_t>("m").value();
    prefab::World world(library);
    EXPECT_EQ(
        world.get<Life>(*world.children(world.spawn(camp, {.args = {m(40)}}).value()).begin()).now,
        40);
    EXPECT_TRUE(
        fails_with(world.spawn(camp, {.args = {m(51)}}), ErrorCode::invalid_argument, "50"));
  }
  prefab::Library library(game_schema());
  const auto split =
      baked("components: {Fuse: {fields: {frames: i32, power: i32}}}",
            "{Bomb: {params: {n: i32}, components: {Fuse: {frames: $n, power: $n}}}}");
  EXPECT_TRUE(fails_with(library.load(split, {.migrate = true}), ErrorCode::stale_bundle,
                         "the parameter 'n' fills fields that are now i32 and u8"));
}

TEST(Migration, ABufferThatWasRecordedInCodeKeepsItsCommands) {
  struct Health {
    std::int32_t mana = 0;
    std::int32_t hp = 0;
  };
  prefab::Schema schema;
  schema.component<Health>("Health").field("mana", &Health::mana).field("hp", &Health::hp);
  const prefab::Library old(schema);
  prefab::Recorder recorder(old.registry());
  const prefab::EntityRange made = recorder.reserve(3);
  recorder.on(made[0]).add(Health{1, 2}).set(&Health::hp, 8).set(&Health::mana, 9);
  recorder.on(made[1]).add(Health{}).remove<Health>();
  recorder.on(made[2]).destroy();
  const std::vector<prefab::NamedBuffer> buffers{{"Script", std::move(recorder).seal().value()}};

  prefab::Library library(game_schema());
  library.load(prefab::bake(buffers).value(), {.migrate = true}).value();
  prefab::World world(library);
  std::vector<prefab::Entity> entities(3);
  world.replay(library.find("Script")->buffer().value(), {.entities = entities}).value();
  EXPECT_EQ(world.get<Life>(entities[0]).now, 8);
  EXPECT_FALSE(world.has<Life>(entities[1]));
  EXPECT_FALSE(world.is_alive(entities[2]));
}

TEST(Migration, WhatGrowsIsHeldToTheLimitOnBytes) {
  std::string children;
  for (int index = 0; index < 500; ++index)
    children += "c" + std::to_string(index) + ": {components: {Big: {}}}, ";
  struct Big {
    std::array<std::uint8_t, 4000> bytes{};
  };
  prefab::Schema schema;
  schema.component<Big>("Big").field("bytes", &Big::bytes);
  EXPECT_TRUE(
      fails_with(prefab::Library(schema).load(
                     baked("components: {Big: {}}", "{Level: {children: {" + children + "}}}"),
                     {.max_bytes = 1'000'000, .migrate = true}),
                 ErrorCode::limit, "once converted"));
}

}  // namespace
}  // namespace migration_page
