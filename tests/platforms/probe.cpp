// Prints a hash of what this platform makes of probe.yaml, for same_as_host_test.py to compare.
//
//   probe spawn BUNDLE SAVE COPY   spawns from BUNDLE, saves the world, and bakes BUNDLE again
//   probe load BUNDLE SAVE         loads such a save
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>

#include "probe_types.hpp"

int main(int count, char** words) try {
  const std::span<char*> arguments(words + 1, words + count);
  const bool spawns = arguments.size() == 4 && std::string_view(arguments[0]) == "spawn";
  if (!spawns && arguments.size() != 3) return 2;

  prefab::Library library{probe::schema()};
  library.load(arguments[1]).value();
  prefab::World world{library};
  world.keep_origins();
  if (spawns) {
    const prefab::Prefab probe = library.find("Probe").value();
    const auto x = probe.parameter<double>("x").value();
    for (int step = -1000; step < 1000; ++step)
      world.spawn(probe, {.args = {x(step * 0.37)}}).value();
    prefab::save_world(world, arguments[2], {.level = 0}).value();
    const std::vector<prefab::NamedBuffer> prefabs{{"Probe", probe.buffer().value()}};
    prefab::detail::write_file(arguments[3], prefab::bake(prefabs, {.level = 0}).value()).value();
  } else {
    prefab::load_world(world, arguments[2]).value();
  }
  std::printf("%016" PRIx64 "\n", prefab::world_hash(world));
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "probe: %s\n", failure.what());
  return 1;
}
