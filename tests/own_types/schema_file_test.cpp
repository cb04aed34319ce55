#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <sample_types.hpp>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/own_types.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/schema/detail/equality.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"

namespace prefab {
namespace {

enum class Mood : std::int8_t { calm = 3, null = -1 };
enum class Sense : std::uint8_t { sight = 1, smell = 2 };

struct Stock {
  Map<std::int32_t> prices;
  float spoilage = 0.1F;
};
struct Trade {
  std::uint32_t tag = 0;
  Stock stock;
};
struct Body {
  glm::vec3 position{1, 2, 3};
  glm::quat rotation{1, 0, 0, 0};
  float mass = 2.5F;
};
struct Merchant {
  Text greeting = text_literal<"$5 a \"go\": #1\n">;
  Asset portrait;
  PrefabRef guard;
  Mood mood = Mood::null;
  Sense senses{3};
  double patience = std::numeric_limits<double>::infinity();
  std::uint64_t wealth = ~std::uint64_t{0};
  bool is_open = true;
  Stock stock;
  Trade trade;
  std::array<Stock, 2> shelves{};
  InlineList<std::array<std::uint8_t, 2>, 3> route{{1, 2}};
  List<Text> rumours;
  Entity partner;
};
struct Asleep {};
struct Bell {
  float volume = 0.5F;
};

void declare_body(Schema& schema) {
  schema.component<Body>("Body")
      .field("position", &Body::position)
      .field("rotation", &Body::rotation, {.type = "quat"})
      .field("mass", &Body::mass, {.min = 0.5, .max = 100});
  schema.component<Asleep>("Asleep", Storage::gapped);
  schema.event<Bell>("Bell").field("volume", &Bell::volume);
}

Schema town_schema() {
  Schema schema;
  declare_body(schema);
  schema.opaque<std::array<char, 3>>();
  schema.enumeration<Mood>("Mood").value("calm", Mood::calm).value("null", Mood::null);
  schema.flags<Sense>("Sense").value("sight", Sense::sight).value("smell", Sense::smell);
  schema.structure<Stock>("Stock")
      .field("prices", &Stock::prices)
      .field("spoilage", &Stock::spoilage)
      .defaults([](const Registry& registry, Stock& stock) {
        stock.prices = registry.map<std::int32_t>({{"ale", 2}, {"pie", 3}});
      });
  schema.variant<Trade>("Trade").alternative("sells", "Stock").alternative("begs");
  schema.component<Merchant>("Merchant")
      .field("greeting", &Merchant::greeting)
      .field("portrait", &Merchant::portrait)
      .field("guard", &Merchant::guard)
      .field("mood", &Merchant::mood)
      .field("senses", &Merchant::senses)
      .field("patience", &Merchant::patience)
      .field("wealth", &Merchant::wealth)
      .field("is_open", &Merchant::is_open)
      .field("stock", &Merchant::stock)
      .field("trade", &Merchant::trade)
      .field("shelves", &Merchant::shelves)
      .field("route", &Merchant::route)
      .field("rumours", &Merchant::rumours)
      .field("partner", &Merchant::partner)
      .defaults([](const Registry& registry, Merchant& merchant) {
        merchant.portrait = registry.asset("art/face.png");
        merchant.guard = registry.prefab("Shop");
        merchant.stock.prices = registry.map<std::int32_t>({{"ale", 9}, {"tea", 1}});
        merchant.trade = {1, {.spoilage = 7}};
        merchant.rumours = registry.list({registry.text("null"), Text()});
      });
  return schema;
}

template <class Member>
struct Holder {
  Member value{};
};

template <class Member>
Result<std::string> write_with_field(Schema schema, const FieldOptions& options = {}) {
  schema.component<Holder<Member>>("Holder").field("value", &Holder<Member>::value, options);
  return compiler::write_schema(Library(schema).registry());
}

}  // namespace

TEST(SchemaFile, ItReadsLikeOneWrittenByHand) {
  Schema schema;
  declare_body(schema);
  EXPECT_EQ(compiler::write_schema(Library(schema).registry()).value(),
            R"(# Written from the game's C++ types. Edit those, not this file.

components:
  Asleep: {storage: gapped}
  Body:
    fields:
      position: {type: vec3, default: [1, 2, 3]}
      rotation: quat
      mass: {type: f32, default: 2.5, min: 0.5, max: 100}

events:
  Bell:
    fields:
      volume: {type: f32, default: 0.5}
)");
}

TEST(SchemaFile, EveryKindOfDefaultSurvivesTheCompiler) {
  Library library(town_schema());
  const std::string schema = compiler::write_schema(library.registry()).value();
  const auto compiled = compiler::compile(
      {.sources = {{"schema.yaml", schema},
                   {"shop.yaml", "prefabs: {Shop: {components: {Merchant: }}}"}}});
  ASSERT_TRUE(compiled) << compiler::format_diagnostics(compiled.diagnostics) << schema;
  library.load(compiled.bundle).value();

  World world(library);
  const Merchant& spawned = world.get<Merchant>(world.spawn(library.find("Shop").value()).value());
  const auto declared = library.registry().defaults<Merchant>();
  EXPECT_TRUE(detail::same_value(*library.registry().find<Merchant>(), detail::bytes_of(spawned),
                                 detail::bytes_of(declared)))
      << schema;
  EXPECT_EQ(spawned.stock.prices.find("pie"), nullptr);
}

TEST(SchemaFile, TheSampleBakesToTheSameBytesFromItsGeneratedTypes) {
  const auto compiled = compiler::compile(Library(sample::schema()).registry(),
                                          {.paths = {PREFAB_SOURCE_DIR "/prefabs"}});
  const std::string baked = detail::read_file(SAMPLE_BUNDLE, 1U << 20U).value();
  EXPECT_THAT(compiled.bundle, testing::ElementsAreArray(std::as_bytes(std::span(baked))));
}

TEST(SchemaFile, YamlCompiledAtRunTimeIsHeldToTheRangesInCpp) {
  const Library library(town_schema());
  const auto compiled = compiler::compile(
      library.registry(),
      {.sources = {{"mod.yaml", "prefabs: {Shop: {components: {Body: {mass: 101}}}}"}}});
  EXPECT_EQ(compiled.status, compiler::Status::invalid);
  EXPECT_THAT(compiler::format_diagnostics(compiled.diagnostics),
              testing::StartsWith("mod.yaml:1:44: error"));
}

TEST(SchemaFile, WhatTheLanguageCannotSayIsRefusedByName) {
  using test::fails_with;
  constexpr ErrorCode code = ErrorCode::invalid_schema;
  Schema gap;
  gap.flags<Sense>("Sense").value("smell", Sense::smell);
  EXPECT_TRUE(fails_with(write_with_field<Sense>(gap), code, "Sense.smell"));
  EXPECT_TRUE(
      fails_with(write_with_field<std::array<std::array<float, 2>, 2>>({}), code, "Holder.value"));
  EXPECT_TRUE(fails_with(write_with_field<List<InlineList<int, 2>>>({}), code, "Holder.value"));
  EXPECT_TRUE(fails_with(write_with_field<int>({}, {.min = 1}), code, "Holder.value"));
  EXPECT_TRUE(
      fails_with(write_with_field<Text>({}, {.min = 1}), code, "value: {type: string, min: 1}"));
}

}  // namespace prefab
