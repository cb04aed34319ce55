#include <cstring>
#include <fstream>
#include <memory>

#include <cold.hpp>
#include <entt_side.hpp>

namespace bench {
namespace {

namespace fs = std::filesystem;

std::optional<double> spawn_cold(const fs::path& /*input*/) {
  EnttSide side;
  std::vector<entt::entity> roots(ship_count);
  const double seconds = seconds_of([&] {
    for (entt::entity& root : roots) root = side.spawn_ship();
  });
  return are_ships(side, roots) ? std::optional(seconds) : std::nullopt;
}

template <double Growth::* Figure>
std::optional<double> growth(const fs::path& /*input*/) {
  EnttSide side;
  std::vector<entt::entity> shots(crowd_count);
  const Growth grown =
      grow([&](std::size_t index) { shots[index] = side.spawn_shot(level_position(index)); });
  return are_shots(side, shots) ? std::optional(grown.*Figure) : std::nullopt;
}

void write_level(const fs::path& path) {
  EnttSide side;
  const std::vector<Prop> props = level_props();
  std::vector<entt::entity> all(props.size() + 1);  // The root comes first.
  side.entities.generate(all.begin(), all.end());
  side.nodes.emplace(all[0], entt::null, all[1]);
  for (std::size_t number = 1; number < all.size(); ++number) {
    const Prop& prop = props[number - 1];
    const entt::entity entity = all[number];
    side.nodes.emplace(entity, all[0], entt::null, number > 1 ? all[number - 1] : entt::null,
                       number < props.size() ? all[number + 1] : entt::null);
    side.transforms.emplace(
        entity, Transform{prop.position, prop.rotation, {prop.size(), prop.size(), prop.size()}});
    if (prop.moves()) side.velocities.emplace(entity, bullet_velocity);
    if (prop.has_health()) side.healths.emplace(entity, prop.health());
    if (prop.is_enemy()) side.enemies.emplace(entity);
    if (prop.has_serial()) side.serials.emplace(entity, prop.kind);
  }
  std::ofstream file(path, std::ios::binary);
  transfer(entt::snapshot(side.registry), [&](const auto& value) {
    file.write(reinterpret_cast<const char*>(&value), sizeof value);
  });
}

std::optional<double> cold_level(const fs::path& path) {
  std::optional<EnttSide> side;
  const double seconds = seconds_of([&] {
    const std::size_t size = fs::file_size(path);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    std::ifstream(path, std::ios::binary).read(bytes.get(), static_cast<std::streamsize>(size));
    transfer(entt::snapshot_loader(side.emplace().registry),
             [next = bytes.get()](auto& value) mutable {
               std::memcpy(static_cast<void*>(&value), next, sizeof value);
               next += sizeof value;
             });
  });
  return is_level(*side, entt::entity{0}) ? std::optional(seconds) : std::nullopt;
}

// EnTT has no compressed form, so both of our levels are held to its plain one.
const bool are_added = add_cold_row("spawn_cold/entt", spawn_cold) &&
                       add_cold_row("growth/entt", growth<&Growth::total>) &&
                       add_cold_row("growth_worst_frame/entt", growth<&Growth::worst_frame>) &&
                       add_cold_row("cold_level/entt", cold_level, write_level) &&
                       add_cold_row("cold_level_plain/entt", cold_level, write_level);

}  // namespace
}  // namespace bench
