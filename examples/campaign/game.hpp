// The tutorial's game, grown up: it streams its rooms, takes mods, reloads live, and can be saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/world.hpp>

#include "campaign_types.hpp"

namespace campaign {

/// Its members throw `prefab::Exception` if a file cannot be loaded or saved.
class Game {
 public:
  /// `folder` holds the bundles of the game and its rooms. Call `start` or `load` next.
  Game(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& mods,
       std::ostream& log);

  void start(std::uint64_t seed);
  void load(const std::filesystem::path& file);
  void save(const std::filesystem::path& file) const;

  void play_frame();
  /// Takes in any bundles that have been baked again.
  void reload();

  const Progress& progress() const { return world_.singleton<Progress>(); }
  bool is_over() const { return !progress().room; }
  prefab::World& world() { return world_; }

 private:
  std::filesystem::path room_file() const;
  void enter_next_room();
  void leave_room();
  void update_instances();

  std::filesystem::path folder_;
  std::ostream& log_;
  prefab::Library library_{schema()};
  prefab::BundleFile files_;
  prefab::World world_{library_};
  prefab::Tracker tracker_{world_};
  prefab::Schedule schedule_{world_};
};

}  // namespace campaign
