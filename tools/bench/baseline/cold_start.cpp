// cold_start BUNDLE PREFAB times a game's first moments, for the project of PREFAB_BENCH_PROJECT:
// its library is made, its bundle loaded, and its level spawned into a new world.
#include <sys/prctl.h>

#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

#include "project_types.hpp"

int main(int count, char** arguments) try {
  if (count != 3) {
    std::fputs("usage: cold_start BUNDLE PREFAB\n", stderr);
    return 2;
  }
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  std::thread([] {}).join();
  auto last = std::chrono::steady_clock::now();
  const auto lap = [&] {
    const auto start = std::exchange(last, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(last - start).count();
  };

  prefab::Library library(project::schema());
  const double made = lap();
  library.load(arguments[1]).value();
  const double loaded = lap();
  prefab::World world(library);
  world.spawn(library.find(arguments[2]).value()).value();
  const double spawned = lap();
  std::printf("%.2f ms for %zu entities: library %.2f, load %.2f, spawn %.2f\n",
              made + loaded + spawned, world.size(), made, loaded, spawned);
} catch (const std::exception& exception) {
  std::fprintf(stderr, "%s\n", exception.what());
  return 1;
}
