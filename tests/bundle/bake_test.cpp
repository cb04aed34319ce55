#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

using namespace specimen;

/// The parameter is whether to flatten.
class Bake : public testing::TestWithParam<bool> {
 protected:
  template <class Record>
  Result<std::vector<std::byte>> bake_one(const Record& record) {
    const NamedBuffer prefab{"Thing", seal(registry_, record).value()};
    return bake({&prefab, 1}, options_);
  }

  template <class T>
  Result<std::vector<std::byte>> bake_component(const T& value) {
    return bake_one([&](Recorder& commands) { commands.on(commands.reserve()).add(value); });
  }

  Library library_{schema()};
  const Registry& registry_ = library_.registry();
  BakeOptions options_{.level = 0, .flatten = GetParam()};
};

template <class T>
T filled_with(int noise) {
  T value{};
  std::memset(static_cast<void*>(&value), noise, sizeof(T));
  return value;
}

TEST_P(Bake, BytesDependOnNeitherOrderNorWhatElseTheRegistryHolds) {
  detail::SchemaSpec spec = spec_of(schema());
  std::reverse(spec.types.begin(), spec.types.end());
  spec.types.push_back(
      {.name = "Aardvark", .role = Role::component, .fields = {{"legs", "list<u8>", {}}}});
  const Library other{Schema(spec)};
  other.registry().text("rope");
  other.registry().prefab("Unused");
  std::vector<NamedBuffer> reversed = prefabs(other.registry());
  std::reverse(reversed.begin(), reversed.end());
  for (const int level : {0, 3}) {
    options_.level = level;
    EXPECT_EQ(bake(reversed, options_).value(), bake(prefabs(registry_), options_).value());
  }
}

TEST_P(Bake, PaddingSpareSlotsAndInactiveCasesNeverReachTheFile) {
  const auto bake_with_noise = [&](int noise) {
    auto badge = filled_with<Badge>(noise);
    badge.shown = true;
    badge.weight = 2;
    badge.faction = Faction::player;
    badge.layers = Layer::ship;
    auto collider = filled_with<Collider>(noise);
    collider.shape.tag = 1;
    collider.shape.circle.radius = 3;
    auto squad = filled_with<Squad>(noise);
    squad.members.clear();
    squad.ranks = {};
    auto drop = filled_with<Drop>(noise);
    drop.item = {};
    drop.count = 1;
    return bake_one([&](Recorder& commands) {
      commands.parameter("badge", badge);
      commands.on(commands.reserve()).add(badge).add(collider).add(squad);
      commands.on(commands.reserve()).add(Loot{registry_.list<Drop>(std::span(&drop, 1))});
      commands.on(commands.reserve()).add(Loot{registry_.list({Drop{}})});
    });
  };
  EXPECT_EQ(bake_with_noise(0x00).value(), bake_with_noise(0xA5).value());
}

TEST_P(Bake, ALiteralAndInternedTextAreOne) {
  EXPECT_EQ(bake_component(Sprite{Asset(text_literal<"same">), registry_.text("same")}).value(),
            bake_component(Sprite{registry_.asset("same"), registry_.text("same")}).value());
}

TEST_P(Bake, EqualBuffersAreStoredOnce) {
  const std::vector<NamedBuffer> one{{"A", ship(registry_)}};
  const std::vector<NamedBuffer> two{one[0], {"B", ship(registry_)}};
  const std::size_t one_more_name = 16;
  EXPECT_LE(bake(two, options_)->size(), bake(one, options_)->size() + one_more_name);
}

TEST_P(Bake, ABundleDescribesOnlyTheTypesThatItUses) {
  const Library tool(detail::read_bundle_info(bake_component(circle(1)).value())->schema);
  std::string names;
  for (const Type* type : tool.registry().types()) names += type->name + " ";
  EXPECT_EQ(names, "Circle Collider Shape Tether ");
}

TEST_P(Bake, NoPrefabsAndNoCommandsAreFine) {
  EXPECT_TRUE(library_.load(bake({}, options_).value())->prefabs().empty());
  library_.load(bake_one([](Recorder&) {}).value()).value();
  EXPECT_EQ(library_.find("Thing")->buffer()->entity_count(), 0U);
}

TEST_P(Bake, ABodyThatCompressesAThousandfoldLoads) {
  options_.level = 3;
  const std::string caption(3'000'000, 'x');
  library_.load(bake_component(Sprite{{}, registry_.text(caption)}).value()).value();
  EXPECT_NE(library_.find("Thing")->buffer()->to_string().find(caption), std::string::npos);
}

TEST_P(Bake, ARealEntityIsRefusedByCommand) {
  EXPECT_TRUE(fails_with(bake_component(Target{{4, 1}}), ErrorCode::invalid_command,
                         "the prefab 'Thing': command 2 (add Target) names a real entity"));
}

TEST_P(Bake, ABorrowedValueIsRefusedByCommand) {
  const Health health;
  EXPECT_TRUE(fails_with(
      bake_one([&](Recorder& commands) { commands.on(commands.reserve()).add_borrowed(&health); }),
      ErrorCode::invalid_command, "the prefab 'Thing': command 2 (add Health) borrows"));
}

TEST_P(Bake, ATypeWithNoSchemaIsRefused) {
  EXPECT_TRUE(
      fails_with(bake_component(Secret{}), ErrorCode::invalid_command,
                 "command 2 (add prefab::specimen::Secret) uses a type that has no schema"));
  const Buffer callee = seal(registry_, [](Recorder& commands) {
                          commands.on(commands.reserve()).add(Secret{});
                        }).value();
  EXPECT_TRUE(fails_with(bake_one([&](Recorder& commands) { commands.call(callee); }),
                         ErrorCode::invalid_command, "Secret has no schema"));
}

TEST_P(Bake, WhatWouldNotLoadIsNotBaked) {
  const auto refused = [](const auto& baked, std::string_view words) {
    return fails_with(baked, ErrorCode::invalid_argument, words);
  };
  EXPECT_TRUE(refused(bake_component(Health{-1}), "Health.current is -1"));
  EXPECT_TRUE(refused(bake_component(Badge{.faction = Faction{3}}), "Badge.faction is 3"));
  EXPECT_TRUE(refused(bake_component(Loot{registry_.list({Drop{{}, 0}})}), "Drop.count is 0"));
  EXPECT_TRUE(
      refused(bake_component(Sprite{registry_.asset("caf\xE9")}), "'caf\\xe9' is not UTF-8"));
  EXPECT_TRUE(refused(bake_one([](Recorder& commands) {
                        commands.on(commands.reserve()).add(Health{}).set(&Health::current, -2);
                      }),
                      "Health.current is -2"));
}

TEST_P(Bake, WhatLiesUnderAParameterNeedNotBeValid) {
  const auto baked = bake_one([](Recorder& commands) {
    commands.on(commands.reserve())
        .add(Health{-1})
        .patch(&Health::current, commands.parameter("health", 3));
  });
  EXPECT_TRUE(library_.load(baked.value()));
}

TEST_P(Bake, ListsAreBakedAsDeepAsTheyLoad) {
  Branch tree;
  for (int level = 0; level < 512; ++level) tree = {registry_.list({tree})};
  EXPECT_TRUE(library_.load(bake_component(Loot{.tree = tree}).value()));
  EXPECT_TRUE(fails_with(bake_component(Loot{.tree = {registry_.list({tree})}}), ErrorCode::limit,
                         "1024 levels"));
}

TEST_P(Bake, NamesRegistriesAndTheLevelAreChecked) {
  const Library other(schema());
  const Buffer buffer = turret(registry_);
  const auto bake_all = [&](const std::vector<NamedBuffer>& all) { return bake(all, options_); };
  EXPECT_TRUE(
      fails_with(bake_all({{"A", buffer}, {"A", buffer}}), ErrorCode::already_exists, "'A'"));
  EXPECT_TRUE(fails_with(bake_all({{"", buffer}}), ErrorCode::invalid_argument, "no name"));
  EXPECT_TRUE(fails_with(bake_all({{"\xFF", buffer}}), ErrorCode::invalid_argument, "no name"));
  EXPECT_TRUE(fails_with(bake_all({{"A", buffer}, {"B", turret(other.registry())}}),
                         ErrorCode::invalid_argument, "different registries"));
  options_.level = 23;
  EXPECT_TRUE(fails_with(bake_all({}), ErrorCode::invalid_argument, "level is 23"));
}

INSTANTIATE_TEST_SUITE_P(Flattened, Bake, testing::Bool());

// The checksum covers every byte. If this fails, files already shipped may no longer load.
TEST(FormatVersionOne, NeverChanges) {
  const Library library(schema());
  const auto checksum = [&](bool flatten) {
    return detail::load<detail::Header>(bake(prefabs(library.registry()), {0, flatten})->data())
        .checksum;
  };
  EXPECT_EQ(checksum(true), 0x94C7F86D23D6A6CDU);
  EXPECT_EQ(checksum(false), 0xCB51DDCDF3E36381U);
}

}  // namespace
}  // namespace prefab::test
