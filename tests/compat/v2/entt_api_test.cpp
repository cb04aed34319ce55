// A game written against what release 1.1 added to prefab::entt.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <array>
#include <filesystem>

#include <prefab/bundle/library.hpp>
#include <prefab/entt/spawner.hpp>

#include "generated_then.inc"

namespace entt_v2 {
namespace {

TEST(EnttV2, ASpawnDrawsWithItsSeed) {
  prefab::Library library{then::schema()};
  library.load(std::filesystem::path(V2_DIR) / "game_calls_zstd.pfb").value();
  entt::registry registry;
  prefab::EnttSpawner spawner{library.registry(), registry};
  spawner.components<then::Health>().ignore("Place").ignore("Look").ignore("Mind").ignore("Shout");

  const prefab::Prefab tree = library.find("Tree").value();
  EXPECT_EQ(registry.get<then::Health>(spawner.spawn(tree, {.seed = 1}).value()).current, 990);
  std::array<entt::entity, 2> roots{};
  spawner.spawn_many(tree, roots, {}, entt::null, 2).value();
  EXPECT_EQ(registry.get<then::Health>(roots[1]).current, 342);
}

}  // namespace
}  // namespace entt_v2
