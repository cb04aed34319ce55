#include <fmt/format.h>

#include <fstream>

#include <cold.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

namespace fs = std::filesystem;
using prefab::Entity;

void write_bundle(const fs::path& path, const std::vector<std::byte>& bytes) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void write_game(const fs::path& path) { write_bundle(path, game_bundle()); }

std::optional<double> spawn_cold(const fs::path& bundle) {
  PrefabSide side(bundle);
  std::vector<Entity> roots(ship_count);
  const double seconds = seconds_of([&] {
    for (Entity& root : roots) root = side.world.spawn(side.ship).value();
  });
  return are_ships(side, roots) ? std::optional(seconds) : std::nullopt;
}

template <double Growth::* Figure>
std::optional<double> growth(const fs::path& bundle) {
  PrefabSide side(bundle);
  std::vector<Entity> shots(crowd_count);
  const Growth grown = grow([&](std::size_t index) {
    shots[index] = side.world.spawn(side.shot, {.args = {side.at(level_position(index))}}).value();
  });
  return are_shots(side, shots) ? std::optional(grown.*Figure) : std::nullopt;
}

std::string level_yaml() {
  std::string yaml = "prefabs:\n";
  for (Prop prop{}; prop.kind < Prop::kind_count; ++prop.kind) {
    yaml += fmt::format(
        "  Kind{0}:\n    abstract: true\n    params: {{at: vec3, facing: quat}}\n    components:\n"
        "      Transform: {{position: $at, rotation: $facing, scale: [{1}, {1}, {1}]}}\n",
        prop.kind, prop.size());
    if (prop.moves()) yaml += "      Velocity: {linear: [0, 0, 5]}\n";
    if (prop.has_health())
      yaml += fmt::format("      Health: {{current: {0}, max: {0}}}\n", prop.health().max);
    if (prop.is_enemy()) yaml += "      Enemy:\n";
    if (prop.has_serial()) yaml += fmt::format("      Serial: {{number: {}}}\n", prop.kind);
  }
  yaml += "  Level:\n    children:\n";
  std::size_t number = 0;
  for (const auto& [kind, at, facing] : level_props()) {
    yaml += fmt::format(
        "      prop{}: {{extends: Kind{}, with: {{at: [{}, {}, {}], facing: [0, {}, 0, {}]}}}}\n",
        number++, kind, at.x, at.y, at.z, facing.y, facing.w);
  }
  return yaml;
}

void write_level(const fs::path& path) { write_bundle(path, compile_game(level_yaml())); }
void write_plain_level(const fs::path& path) {
  write_bundle(path, compile_game(level_yaml(), {.level = 0}));
}

std::optional<double> cold_level(const fs::path& bundle) {
  std::optional<PrefabSide> side;
  Entity root;
  const double seconds = seconds_of([&] {
    side.emplace(bundle);
    root = side->world.spawn(side->library.find("Level").value()).value();
  });
  return is_level(*side, root) ? std::optional(seconds) : std::nullopt;
}

const bool are_added =
    add_cold_row("spawn_cold/prefab", spawn_cold, write_game) &&
    add_cold_row("growth/prefab", growth<&Growth::total>, write_game) &&
    add_cold_row("growth_worst_frame/prefab", growth<&Growth::worst_frame>, write_game) &&
    add_cold_row("cold_level/prefab", cold_level, write_level) &&
    add_cold_row("cold_level_plain/prefab", cold_level, write_plain_level);

}  // namespace
}  // namespace bench
