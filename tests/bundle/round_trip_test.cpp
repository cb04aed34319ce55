#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

class RoundTrip : public testing::TestWithParam<BakeOptions> {
 protected:
  Library author_{specimen::schema()};
  std::vector<NamedBuffer> prefabs_ = specimen::prefabs(author_.registry());
  std::vector<std::byte> bytes_ = bake(prefabs_, GetParam()).value();

  void expect_same_prefabs(const Library& library) const {
    for (const auto& [name, buffer] : prefabs_) {
      const Buffer loaded = library.find(name)->buffer().value();
      const Result<Buffer> flat = buffer.flatten();
      EXPECT_EQ(loaded.is_flat(), GetParam().flatten && flat);
      if (flat) {
        EXPECT_EQ(loaded.flatten()->to_string(), flat->to_string());
      } else {
        EXPECT_EQ(loaded.to_string(), buffer.to_string());
      }
    }
  }
};

TEST_P(RoundTrip, LoadsTheCommandsThatWereBaked) {
  Library game(specimen::schema());
  game.load(bytes_).value();
  expect_same_prefabs(game);
  EXPECT_EQ(game.find("Ship")->find("right/barrel").value(), 4U);
}

TEST_P(RoundTrip, ABundlesOwnTypesAreEnoughToLoadIt) {
  const detail::BundleInfo info = detail::read_bundle_info(bytes_).value();
  EXPECT_EQ(info.version, 1);
  EXPECT_EQ(info.compressed, GetParam().level != 0);
  Library tool(info.schema);
  tool.load(bytes_).value();
  expect_same_prefabs(tool);
  EXPECT_EQ(tool.registry().find("Target").value()->storage, Storage::gapped);
}

TEST_P(RoundTrip, BakingWhatWasLoadedGivesTheSameBytes) {
  Library game(specimen::schema());
  const Bundle bundle = game.load(bytes_).value();
  std::vector<NamedBuffer> loaded;
  for (const Prefab prefab : bundle.prefabs())
    loaded.push_back({std::string(prefab.name()), *prefab.buffer()});
  EXPECT_EQ(bake(loaded, GetParam()).value(), bytes_);
}

TEST_P(RoundTrip, RangesOfFieldsAndOfCalleesStillHoldArguments) {
  Library game(specimen::schema());
  game.load(bytes_).value();
  const Prefab ship = game.find("Ship").value();
  const auto call_with = [&](std::int32_t armor) {
    return specimen::seal(game.registry(), [&](Recorder& commands) {
      commands.call(ship, {.args = {ship.parameter<std::int32_t>("armor").value()(armor)}});
    });
  };
  EXPECT_TRUE(call_with(500));
  EXPECT_TRUE(fails_with(call_with(501), ErrorCode::invalid_argument, "the parameter 'health'"));
  EXPECT_TRUE(fails_with(call_with(-1), ErrorCode::invalid_argument, "Health.current"));
}

TEST_P(RoundTrip, ABundleListsItsAssetsAndNoOtherText) {
  Library game(specimen::schema());
  const Bundle bundle = game.load(bytes_).value();
  std::vector<std::string_view> assets;
  for (const Asset asset : bundle.assets()) assets.push_back(asset.view());
  EXPECT_THAT(assets, testing::ElementsAre("art/ship.png", "sfx/launch.ogg"));
}

INSTANTIATE_TEST_SUITE_P(Forms, RoundTrip,
                         testing::Values(BakeOptions{0, true}, BakeOptions{0, false},
                                         BakeOptions{3, true}, BakeOptions{3, false}),
                         [](const testing::TestParamInfo<BakeOptions>& form) {
                           return std::string(form.param.flatten ? "Flat" : "Calls") +
                                  (form.param.level == 0 ? "Plain" : "Compressed");
                         });

}  // namespace
}  // namespace prefab::test
