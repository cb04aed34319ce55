#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

#include "support/specimens.hpp"

namespace prefab::test {
namespace {

/// Reading it throws. But a 32-bit target gives nothing back, and there it keeps its size.
template <class Handle>
bool has_ended(Handle handle, std::size_t size) try {
  return handle.size() == size && sizeof(void*) < 8;
} catch (const Exception&) {
  return sizeof(void*) == 8;
}

class StreamedTest : public testing::Test {
 protected:
  using Loot = specimen::Loot;
  using Sprite = specimen::Sprite;

  /// It is baked with a library of its own, as prefabc would.
  static std::vector<std::byte> level(const std::string& caption, bool flatten = true) {
    const Library library(specimen::schema());
    const Registry& registry = library.registry();
    const Buffer sign = specimen::seal(registry, [&](Recorder& commands) {
                          commands.on(commands.reserve())
                              .add(Sprite{.caption = registry.text(caption)})
                              .add(Loot{.prices = registry.map<std::int32_t>({{caption, 7}})});
                        }).value();
    const Buffer whole =
        specimen::seal(registry, [&](Recorder& commands) { commands.call(sign); }).value();
    const std::vector<NamedBuffer> prefabs{{"Level", whole}};
    return bake(prefabs, {.level = 0, .flatten = flatten}).value();
  }

  Bundle stream_in(const std::string& caption, bool flatten = true) {
    return library_.load(level(caption, flatten), {.streamed = true}).value();
  }
  void stream_out(Bundle& bundle) {
    library_.unload(bundle).value();
    bundle = {};
    world_.run_events().value();
  }
  Entity spawn_level() { return world_.spawn(library_.find("Level").value()).value(); }
  Text caption_of(Entity sign) const { return world_.get<Sprite>(sign).caption; }

  Library library_{specimen::schema()};
  World world_{library_};
};

TEST_F(StreamedTest, EachOfAThousandLevelsIsGivenBack) {
  for (int number = 0; number < 1000; ++number) {
    const std::string name = "level " + std::to_string(number);
    Bundle bundle = stream_in(name, number % 2 == 0);
    const Entity sign = spawn_level();
    const Text caption = caption_of(sign);
    const Loot loot = world_.get<Loot>(sign);
    ASSERT_EQ(caption.view(), name);
    ASSERT_EQ(loot.prices.size(), 1U);
    world_.destroy(sign);
    stream_out(bundle);
    ASSERT_TRUE(has_ended(caption, name.size()));
    ASSERT_TRUE(has_ended(loot.prices, 1));
  }
}

TEST_F(StreamedTest, EntitiesThatOutliveTheirLevelKeepItsData) {
  for (const bool flatten : {true, false}) {
    Bundle bundle = stream_in("crypt", flatten);
    const Entity sign = spawn_level();
    const Text caption = caption_of(sign);
    stream_out(bundle);
    world_.shrink_to_fit();
    EXPECT_EQ(caption.view(), "crypt");
    world_.destroy(sign);
    world_.shrink_to_fit();
    EXPECT_TRUE(has_ended(caption, 5));
  }
}

TEST_F(StreamedTest, AHandleThatWasCopiedToAnotherEntityKeepsIt) {
  Bundle bundle = stream_in("crypt");
  const Entity sign = spawn_level();
  const Entity player = world_.create(Sprite{.caption = caption_of(sign)});
  world_.destroy(sign);
  stream_out(bundle);
  EXPECT_EQ(caption_of(player).view(), "crypt");
}

TEST_F(StreamedTest, ARecordedCallKeepsItUntilItHasRun) {
  Bundle bundle = stream_in("crypt");
  std::optional<Buffer> later = specimen::seal(library_.registry(), [&](Recorder& commands) {
                                  commands.call(library_.find("Level")->buffer().value());
                                }).value();
  stream_out(bundle);
  const Entity sign = world_.spawn(*later).value();
  later.reset();
  world_.shrink_to_fit();
  EXPECT_EQ(caption_of(sign).view(), "crypt");
}

TEST_F(StreamedTest, TheBundleKeepsItAndSoDoesACopyInTheRegistry) {
  Bundle bundle = stream_in("crypt");
  Bundle kept = bundle;
  const Entity sign = spawn_level();
  const Text caption = caption_of(sign);
  const Text copy = library_.registry().text(caption.view());
  world_.destroy(sign);
  stream_out(bundle);
  EXPECT_EQ(caption, copy);
  kept = {};
  EXPECT_TRUE(has_ended(caption, 5));
  EXPECT_EQ(copy.view(), "crypt");
}

TEST_F(StreamedTest, WithoutTheOptionATextLastsAsLongAsTheLibrary) {
  Bundle bundle = library_.load(level("crypt")).value();
  const Entity sign = spawn_level();
  const Text caption = caption_of(sign);
  world_.destroy(sign);
  stream_out(bundle);
  EXPECT_EQ(caption.view(), "crypt");
}

}  // namespace
}  // namespace prefab::test
