#include <prefab/reload/bundle_file.hpp>

#include <prefab/core/detail/files.hpp>

#include "reloading.hpp"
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

}  // namespace
}  // namespace prefab::specimen
