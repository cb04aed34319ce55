#include "game.hpp"

#include <string>

#include <prefab/save/save.hpp>
#include <prefab/world/snapshot.hpp>

#include "rules.hpp"

namespace campaign {

constexpr int room_count = 2;

Game::Game(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& mods,
           std::ostream& log)
    : folder_(folder),
      log_(log),
      files_(prefab::BundleFile::open(library_, folder / "campaign.pfb").value()) {
  for (const std::filesystem::path& mod : mods) files_.add_layer(mod).value();
  world_.keep_origins();  // So that edits reach what systems spawn, and what a save holds.
  world_.emplace_singleton<Progress>();
  prefab::include_in_snapshots<Progress>(world_);
  add_rules(world_, schedule_, log);
}

void Game::start(std::uint64_t seed) {
  world_.set_next_seed(seed);
  enter_next_room();
}

void Game::load(const std::filesystem::path& file) {
  const prefab::LoadReport report = prefab::load_world(world_, file).value();
  for (const prefab::MigrationNote& note : report.migration_notes) log_ << note.text << '\n';
  if (!report.edits.empty()) log_ << report.edits.to_string();
  if (is_over()) return;
  // Only the save knows which room it needs.
  files_.add_layer(room_file(), {.streamed = true}).value();
  update_instances();
}

void Game::save(const std::filesystem::path& file) const {
  prefab::save_world(world_, file).value();
}

void Game::play_frame() {
  schedule_.run(0.25F).value();
  if (!is_room_cleared(world_)) return;
  leave_room();
  if (progress().room_number < room_count) enter_next_room();
}

void Game::reload() {
  if (const auto polled = files_.poll(); !polled) log_ << polled.error().message << '\n';
  update_instances();
}

std::filesystem::path Game::room_file() const {
  return folder_ / ("room" + std::to_string(progress().room_number) + ".pfb");
}

void Game::enter_next_room() {
  Progress& now = world_.singleton<Progress>();
  ++now.room_number;
  files_.add_layer(room_file(), {.streamed = true}).value();
  now.room = world_.spawn(library_.find("Room" + std::to_string(now.room_number)).value()).value();
  log_ << "entering " << world_.get<Name>(now.room).text.view() << '\n';
}

void Game::leave_room() {
  Progress& now = world_.singleton<Progress>();
  world_.destroy(now.room);
  now.room = {};
  files_.remove_layer(room_file()).value();
}

void Game::update_instances() {
  const prefab::ReloadReport report = tracker_.update().value();
  if (!report.empty()) log_ << report.to_string();
}

}  // namespace campaign
