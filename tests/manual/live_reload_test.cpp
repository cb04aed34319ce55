#include <gmock/gmock.h>

#include <fstream>
#include <iostream>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"
#include "manual/game_folder.hpp"

namespace manual::live_reload {

void save_frigate(const prefab::Registry& registry, int health) {
  prefab::Recorder commands{registry};
  commands.on(commands.reserve()).add(game::Health{health, health});
  const std::vector<prefab::NamedBuffer> prefabs{{"Frigate", std::move(commands).seal().value()}};
  const std::vector<std::byte> bytes = prefab::bake(prefabs).value();
  std::ofstream("game.pfb", std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  // Two saves may fall within one tick of the file system's clock.
  const std::filesystem::path path = "game.pfb";
  last_write_time(path, last_write_time(path) + std::chrono::seconds(health));
}

TEST(LiveReloadPage, AnEditArrivesAndDamageStays) {
  const GameFolder folder{GAME_BUNDLE};
  prefab::Library library{game::schema()};
  prefab::World world{library};
  save_frigate(library.registry(), 200);

  prefab::BundleFile file = prefab::BundleFile::open(library, "game.pfb").value();
  prefab::Tracker tracker{world};
  const prefab::Entity ship = tracker.spawn(library.find("Frigate").value()).value();

  world.get<game::Health>(ship).current = 30;
  save_frigate(library.registry(), 300);
  testing::internal::CaptureStderr();

  // Between frames:
  if (auto polled = file.poll(); !polled) std::cerr << polled.error().message << '\n';
  if (auto report = tracker.update().value(); !report.empty()) std::cerr << report.to_string();

  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "reloaded 1 instance: fields set 1, components +0 -0, entities +0 -0\n"
            "left alone in 1 instance: Frigate / Health.current: the game has changed it\n");
  EXPECT_THAT(world.get<game::Health>(ship), testing::FieldsAre(30, 300));
}

}  // namespace manual::live_reload
