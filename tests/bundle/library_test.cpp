#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include <prefab/bundle/library.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/schema/detail/pool.hpp>

#include "support/fails_with.hpp"
#include "support/needs_threads.hpp"
#include "support/scratch_folder.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

std::string names_of(std::span<const Prefab> prefabs) {
  std::string names;
  for (const Prefab prefab : prefabs) names += prefab.name();
  return names;
}

class LibraryTest : public testing::Test {
 protected:
  /// A prefab for each letter, which has `entities` entities.
  std::vector<std::byte> bundle_of(std::string_view letters, std::uint32_t entities = 1) const {
    const Buffer buffer =
        specimen::seal(registry_, [&](Recorder& commands) { commands.reserve(entities); }).value();
    std::vector<NamedBuffer> prefabs;
    for (const char letter : letters) prefabs.push_back({{letter}, buffer});
    return bake(prefabs, {.level = 0}).value();
  }

  std::string loaded() const { return names_of(library_.prefabs()); }

  Library library_{specimen::schema()};
  const Registry& registry_ = library_.registry();
};

TEST_F(LibraryTest, BundlesLieSideBySide) {
  const Bundle first = library_.load(bundle_of("CA")).value();
  library_.load(bundle_of("B")).value();
  EXPECT_EQ(names_of(first.prefabs()), "AC");
  EXPECT_EQ(loaded(), "ABC");
  EXPECT_TRUE(fails_with(library_.find("D"), ErrorCode::not_found, "'D'"));
}

TEST_F(LibraryTest, APrefabIsWholeWhenItIsFirstUsedLongAfterItsBytesHaveGone) {
  for (const int level : {0, 3}) {
    std::vector<NamedBuffer> prefabs;
    for (const char* name : {"a", "b", "c"}) {
      const auto record = [&](Recorder& commands) {
        commands.parameter<Text>("label", registry_.text(name));
        commands.on(commands.reserve()).add(specimen::Sprite{.image = registry_.asset(name)});
      };
      prefabs.push_back({name, specimen::seal(registry_, record)->flatten().value()});
    }
    const Bundle bundle = library_.load(bake(prefabs, {.level = level}).value()).value();
    std::vector<NamedBuffer> loaded;
    for (const char* name : {"c", "a", "b"})
      loaded.push_back({name, library_.find(name)->buffer().value()});
    library_.unload(bundle).value();
    EXPECT_EQ(bake(loaded).value(), bake(prefabs).value());
  }
}

TEST_F(LibraryTest, AClashOfNamesLoadsNothing) {
  library_.load(bundle_of("B", 1)).value();
  EXPECT_TRUE(fails_with(library_.load(bundle_of("ABC", 2)), ErrorCode::already_exists, "'B'"));
  EXPECT_EQ(loaded(), "B");
  EXPECT_EQ(library_.find("B")->buffer()->entity_count(), 1U);
  EXPECT_FALSE(Prefab(registry_.prefab("A")).buffer());
}

TEST_F(LibraryTest, AHandleWorksWheneverItsPrefabIsLoaded) {
  const Prefab early = registry_.prefab("A");
  EXPECT_TRUE(fails_with(early.buffer(), ErrorCode::not_found, "'A' is not loaded"));
  const Bundle bundle = library_.load(bundle_of("A", 2)).value();
  const Buffer kept = early.buffer().value();
  library_.unload(bundle).value();
  EXPECT_FALSE(early.buffer());
  EXPECT_FALSE(library_.find("A"));
  EXPECT_EQ(kept.paths()->size(), 2U);
  library_.load(bundle_of("A", 3)).value();
  EXPECT_EQ(early.buffer()->entity_count(), 3U);
}

TEST_F(LibraryTest, OnlyALoadedBundleCanBeUnloadedOrReplaced) {
  Library other(specimen::schema());
  const Bundle theirs = other.load(bundle_of("A")).value();
  const Bundle gone = library_.load(bundle_of("A")).value();
  library_.unload(gone).value();
  library_.load(bundle_of("A")).value();
  for (const Bundle& bundle : {theirs, gone}) {
    EXPECT_TRUE(fails_with(library_.unload(bundle), ErrorCode::not_found));
    EXPECT_TRUE(
        fails_with(library_.load(bundle_of("B"), {.replaces = bundle}), ErrorCode::not_found));
  }
  EXPECT_TRUE(fails_with(library_.unload({}), ErrorCode::not_found));
  EXPECT_EQ(loaded(), "A");
}

TEST_F(LibraryTest, ReplacingKeepsSharedNamesAndUnloadsTheRest) {
  const Bundle old = library_.load(bundle_of("AB", 1)).value();
  const Prefab dropped = old.prefabs()[0];
  const Prefab kept = old.prefabs()[1];
  const Bundle fresh = library_.load(bundle_of("BC", 2), {.replaces = old}).value();
  EXPECT_EQ(loaded(), "BC");
  EXPECT_FALSE(dropped.buffer());
  EXPECT_EQ(kept.buffer()->entity_count(), 2U);
  EXPECT_EQ(pool_of(registry_).retirements, 1U);
  EXPECT_FALSE(library_.unload(old));
  library_.unload(fresh).value();
  EXPECT_EQ(loaded(), "");
}

TEST_F(LibraryTest, AFailedReplacementLeavesTheOldBundle) {
  const Bundle old = library_.load(bundle_of("A", 1)).value();
  library_.load(bundle_of("B")).value();
  EXPECT_FALSE(library_.load(bundle_of("AB", 2), {.replaces = old}));
  EXPECT_FALSE(library_.load(bundle_of("A", 2), {.replaces = old, .max_entities = 1}));
  EXPECT_EQ(library_.find("A")->buffer()->entity_count(), 1U);
  EXPECT_TRUE(library_.unload(old));
}

TEST_F(LibraryTest, BytesWithNoOwnerAreCopied) {
  std::vector<std::byte> bytes = bake(specimen::prefabs(registry_), {.level = 0}).value();
  library_.load(bytes).value();
  std::fill(bytes.begin(), bytes.end(), std::byte{0});
  EXPECT_EQ(library_.find("Ship")->find("left/barrel").value(), 2U);
}

TEST_F(LibraryTest, BorrowedBytesAreHeldUntilTheLastBufferGoes) {
  auto bytes = std::make_shared<std::vector<std::byte>>(bundle_of("A"));
  const Bundle bundle = library_.load(*bytes, bytes).value();
  const std::weak_ptr<void> held = std::exchange(bytes, nullptr);
  std::optional<Buffer> buffer = bundle.prefabs()[0].buffer().value();
  library_.unload(bundle).value();
  EXPECT_FALSE(held.expired());
  buffer.reset();
  EXPECT_TRUE(held.expired());
}

TEST_F(LibraryTest, MisalignedBytesAreCopied) {
  const auto bytes = std::make_shared<std::vector<std::byte>>(bundle_of("A"));
  bytes->insert(bytes->begin(), std::byte{0});
  EXPECT_TRUE(library_.load(std::span(*bytes).subspan(1), bytes));
  EXPECT_EQ(bytes.use_count(), 1);
}

TEST_F(LibraryTest, AnErrorFromAPathNamesTheFile) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / u8"größe.pfb";
  EXPECT_TRUE(fails_with(library_.load(path), ErrorCode::io, "größe.pfb"));
  std::vector<std::byte> bytes = bundle_of("A", 1000);
  detail::write_file(path, bytes).value();
  EXPECT_TRUE(fails_with(library_.load(path, {.max_bytes = 100}), ErrorCode::limit, "größe.pfb"));
  EXPECT_TRUE(library_.load(path, {.max_bytes = ~std::uint64_t{0}}));
  bytes.pop_back();
  detail::write_file(path, bytes).value();
  EXPECT_TRUE(fails_with(library_.load(path), ErrorCode::damaged_bundle,
                         "größe.pfb': the bundle is damaged: it is cut short"));
}

TEST_F(LibraryTest, APrefabBuiltInCodeIsABundleWithItsAssets) {
  const Buffer fleet = specimen::seal(registry_, [&](Recorder& commands) {
                         commands.parameter("flag", registry_.asset("art/flag.png"));
                         commands.call(specimen::ship(registry_));
                         commands.call(specimen::ship(registry_).flatten().value());
                       }).value();
  const Bundle bundle = library_.add("Fleet", fleet).value();
  EXPECT_EQ(library_.find("Fleet")->buffer()->entity_count(), 10U);
  std::string assets;
  for (const Asset asset : bundle.assets()) assets += std::string(asset.view()) + " ";
  EXPECT_EQ(assets, "art/flag.png art/ship.png sfx/launch.ogg ");
  EXPECT_TRUE(fails_with(library_.add("Fleet", fleet), ErrorCode::already_exists));
  EXPECT_TRUE(library_.add("Fleet", specimen::turret(registry_), {.replaces = bundle}));
}

TEST(LibraryAssets, AreFoundInsideSharedListsAndMaps) {
  struct Sounds {
    Map<List<Asset>> by_surface;
  };
  Schema schema;
  schema.component<Sounds>("Sounds").field("by_surface", &Sounds::by_surface);
  Library library(schema);
  const Registry& registry = library.registry();
  const Sounds sounds{
      registry.map<List<Asset>>({{"mud", registry.list({registry.asset("splat.ogg"), Asset()})}})};
  const NamedBuffer boots{"Baked", specimen::seal(registry, [&](Recorder& commands) {
                                     commands.on(commands.reserve()).add(sounds);
                                   }).value()};
  for (const Bundle& bundle : {library.add("Added", boots.buffer).value(),
                               library.load(bake({&boots, 1}).value()).value()}) {
    ASSERT_EQ(bundle.assets().size(), 1U);
    EXPECT_EQ(bundle.assets()[0].view(), "splat.ogg");
  }
}

TEST_F(LibraryTest, OnlyARelativeBufferOfItsOwnRegistryCanBeAdded) {
  const Library other(specimen::schema());
  const Buffer real =
      specimen::seal(registry_, [](Recorder& commands) { commands.on({1, 1}).destroy(); }).value();
  EXPECT_TRUE(
      fails_with(library_.add("A", real), ErrorCode::invalid_command, "names a real entity"));
  EXPECT_TRUE(fails_with(library_.add("A", specimen::turret(other.registry())),
                         ErrorCode::invalid_argument, "another registry"));
  EXPECT_TRUE(
      fails_with(library_.add("", specimen::turret(registry_)), ErrorCode::invalid_argument));
  EXPECT_EQ(loaded(), "");
}

TEST_F(LibraryTest, HandlesOutliveAMove) {
  const Prefab prefab = library_.load(bundle_of("A"))->prefabs()[0];
  const Library moved = std::move(library_);
  EXPECT_EQ(moved.find("A").value(), prefab);
  EXPECT_EQ(&prefab.buffer()->registry(), &moved.registry());
}

TEST(LibraryCreation, ABadSchemaIsAnErrorOrAnException) {
  Schema schema = specimen::schema();
  schema.component<specimen::Enemy>("Enemy");
  EXPECT_TRUE(
      fails_with(Library::create(schema), ErrorCode::invalid_schema, "Enemy is defined twice"));
  EXPECT_THROW(Library{schema}, Exception);
}

TEST_F(LibraryTest, APrefabIsNeverMissingWhileOtherThreadsLoadAndReplace) {
  NEEDS_THREADS();
  const std::vector<std::byte> version = bundle_of("A");
  const std::vector<std::byte> others = bake(specimen::prefabs(registry_)).value();
  Bundle current = library_.load(version).value();
  std::atomic<int> working = 2;
  std::thread replacer([&] {
    for (int round = 0; round < 200; ++round)
      current = library_.load(version, {.replaces = current}).value();
    --working;
  });
  std::thread loader([&] {
    for (int round = 0; round < 20; ++round) library_.unload(library_.load(others).value()).value();
    --working;
  });
  while (working != 0) {
    EXPECT_EQ(library_.find("A")->find("/").value(), 0U);
    const std::string names = loaded();
    EXPECT_TRUE(names == "A" || names == "AScuttleShipTurret") << names;
    std::this_thread::yield();
  }
  replacer.join();
  loader.join();
}

TEST_F(LibraryTest, ThreadsThatAreTheFirstToUseAPrefabGetOneBuffer) {
  NEEDS_THREADS();
  const Bundle bundle = library_.load(bake(specimen::prefabs(registry_)).value()).value();
  std::array<std::vector<const void*>, 4> seen;
  std::vector<std::thread> threads;
  threads.reserve(seen.size());
  for (std::vector<const void*>& own : seen) {
    threads.emplace_back([&] {
      for (const Prefab prefab : bundle.prefabs()) own.push_back(&data_of(prefab.buffer().value()));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(std::ranges::count(seen, seen[0]), 4);
}

TEST_F(LibraryTest, OfThreadsThatLoadOneNameExactlyOneSucceeds) {
  NEEDS_THREADS();
  const std::vector<std::byte> bytes = bake(specimen::prefabs(registry_)).value();
  std::atomic<int> successes = 0;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads)
    thread = std::thread([&] { successes += library_.load(bytes) ? 1 : 0; });
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(successes, 1);
}

}  // namespace
}  // namespace prefab::test
