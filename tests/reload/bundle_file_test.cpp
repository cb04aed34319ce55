#include <prefab/reload/bundle_file.hpp>

#include <array>
#include <atomic>
#include <thread>

#include <prefab/core/detail/files.hpp>

#include "reloading.hpp"
#include "support/needs_threads.hpp"
#include "support/scratch_folder.hpp"

namespace prefab::specimen {
namespace {

// Two copies would each try to replace the one bundle.
static_assert(!std::is_copy_constructible_v<BundleFile> && std::is_move_assignable_v<BundleFile>);

class WatchedBundle : public Reloading {
 protected:
  std::vector<std::byte> baked(std::int32_t health) {
    commands.on(commands.reserve()).add(Health{health, health});
    const NamedBuffer named{"Thing", std::move(commands).seal().value()};
    return bake({&named, 1}, {.level = 0}).value();
  }
  void save(std::span<const std::byte> bytes) const { detail::write_file(path, bytes).value(); }

  test::ScratchFolder folder;
  std::filesystem::path path = folder.path() / "game.pfb";
};

TEST_F(WatchedBundle, ItLoadsAgainOnlyWhenTheBytesChange) {
  save(baked(1));
  BundleFile file = BundleFile::open(library, path).value();
  const Entity root = tracker.spawn(thing).value();
  save(baked(1));
  EXPECT_FALSE(file.poll().value());

  save(baked(2));
  last_write_time(path, last_write_time(path) - std::chrono::hours(1));
  EXPECT_TRUE(file.poll().value());
  EXPECT_FALSE(file.poll().value());
  tracker.update().value();
  EXPECT_EQ(world.get<Health>(root).max, 2);
  EXPECT_THAT(file.bundle().prefabs(), ElementsAre(thing));
}

TEST_F(WatchedBundle, ABadFileIsReportedOnceAndTheOldVersionRuns) {
  save(baked(1));
  BundleFile file = BundleFile::open(library, path).value();
  const Entity root = tracker.spawn(thing).value();

  const std::vector<std::byte> next = baked(2);
  save(std::span(next).first(next.size() - 1));
  EXPECT_TRUE(fails_with(file.poll(), ErrorCode::damaged_bundle, "game.pfb"));
  EXPECT_FALSE(file.poll().value());
  remove(path);
  EXPECT_TRUE(fails_with(file.poll(), ErrorCode::io, "game.pfb"));
  EXPECT_FALSE(file.poll().value());
  EXPECT_TRUE(tracker.update().value().empty());
  EXPECT_EQ(world.get<Health>(world.spawn(thing).value()).max, 1);

  save(next);
  EXPECT_TRUE(file.poll().value());
  tracker.update().value();
  EXPECT_EQ(world.get<Health>(root).max, 2);
}

TEST_F(WatchedBundle, OpeningAMissingFileFails) {
  EXPECT_TRUE(fails_with(BundleFile::open(library, path), ErrorCode::io, "game.pfb"));
}

TEST_F(WatchedBundle, APrefabMayMoveToAnotherFileWhicheverIsPolledFirst) {
  const auto bundle_of = [&](const std::vector<std::string>& names) {
    std::vector<NamedBuffer> prefabs;
    for (const std::string& name : names) {
      commands.on(commands.reserve()).add(Health{1, 1});
      prefabs.push_back({name, std::move(commands).seal().value()});
    }
    return bake(prefabs).value();
  };
  const std::filesystem::path other_path = folder.path() / "other.pfb";
  save(bundle_of({"Stays", "Thing"}));
  detail::write_file(other_path, bundle_of({"Other"})).value();
  BundleFile giver = BundleFile::open(library, path).value();
  BundleFile taker = BundleFile::open(library, other_path).value();

  detail::write_file(other_path, bundle_of({"Other", "Thing"})).value();
  EXPECT_TRUE(fails_with(taker.poll(), ErrorCode::already_exists, "other.pfb"));
  save(bundle_of({"New", "Stays", "Thing"}));
  EXPECT_TRUE(giver.poll().value());
  EXPECT_FALSE(taker.poll().value());

  save(bundle_of({"Stays"}));
  EXPECT_TRUE(giver.poll().value());
  EXPECT_TRUE(taker.poll().value());
  EXPECT_FALSE(taker.poll().value());
  EXPECT_TRUE(library.find("Thing"));
}

TEST_F(WatchedBundle, FilesThatAreFollowedTogetherMaySwapPrefabsButNotShareOne) {
  const std::filesystem::path other = folder.path() / "other.pfb";
  const auto put = [&](const std::filesystem::path& file, const char* name, std::int32_t health) {
    commands.on(commands.reserve()).add(Health{health, health});
    const NamedBuffer named{name, std::move(commands).seal().value()};
    detail::write_file(file, bake({&named, 1}).value()).value();
  };
  const auto health_of = [&](const char* name) {
    return world.get<Health>(world.spawn(library.find(name).value()).value()).max;
  };
  put(path, "Thing", 1);
  put(other, "Other", 2);
  BundleFile files = BundleFile::open(library, path).value();
  files.add_layer(other).value();
  EXPECT_TRUE(fails_with(files.add_layer(other), ErrorCode::already_exists, "other.pfb"));

  put(path, "Twice", 3);
  put(other, "Twice", 4);
  EXPECT_TRUE(fails_with(files.poll(), ErrorCode::already_exists, "'Twice'"));
  EXPECT_FALSE(files.poll().value());
  EXPECT_EQ(health_of("Thing"), 1);

  put(path, "Other", 5);
  put(other, "Thing", 6);
  EXPECT_TRUE(files.poll().value());
  EXPECT_EQ(health_of("Other"), 5);
  EXPECT_EQ(health_of("Thing"), 6);

  // What waits only for a layer loads once that has gone.
  put(path, "Thing", 7);
  EXPECT_TRUE(fails_with(files.poll(), ErrorCode::already_exists, "game.pfb"));
  EXPECT_TRUE(fails_with(files.remove_layer(path), ErrorCode::not_found, "game.pfb"));
  files.remove_layer(other).value();
  EXPECT_TRUE(fails_with(files.remove_layer(other), ErrorCode::not_found, "other.pfb"));
  EXPECT_TRUE(files.poll().value());
  EXPECT_EQ(health_of("Thing"), 7);
  EXPECT_FALSE(library.find("Other"));
}

TEST_F(WatchedBundle, ItEndsWithTheLastOfManyQuickWrites) {
  NEEDS_THREADS();
  const std::array versions{baked(1), baked(2)};
  save(versions[0]);
  BundleFile file = BundleFile::open(library, path).value();
  for (int round = 0; round < 20; ++round) {
    std::atomic<bool> is_written = false;
    std::thread writer([&] {
      for (int write = 0; write < 4; ++write) save(versions[(round + write) % 2]);
      is_written = true;
    });
    while (!is_written) EXPECT_TRUE(file.poll());
    writer.join();
    last_write_time(path, last_write_time(path) - std::chrono::hours(1 + round));
    EXPECT_TRUE(file.poll());
    ASSERT_EQ(world.get<Health>(world.spawn(thing).value()).max, 1 + (round + 3) % 2);
  }
}

}  // namespace
}  // namespace prefab::specimen
