// docs/origins.md, and the sections of docs/cpp-api.md on changes and disabling.
#include <gmock/gmock.h>

#include <fstream>
#include <iostream>
#include <iterator>

#include <prefab/bundle/library.hpp>
#include <prefab/world/dump.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"

namespace manual::origins {

struct OriginsPage : testing::Test {
  OriginsPage() { library.load(GAME_BUNDLE).value(); }

  prefab::Library library{game::schema()};
  prefab::World world{library};
};

TEST_F(OriginsPage, PrintsWhatThePageShows) {
  std::ifstream file(PREFAB_SOURCE_DIR "/docs/origins.md");
  const std::string page(std::istreambuf_iterator<char>(file), {});

  testing::internal::CaptureStdout();
  world.keep_origins();
  const prefab::Entity turret = world.spawn(library.find("Turret").value()).value();

  const prefab::Entity barrel = world.find(turret, "barrel").value();
  const prefab::Origin origin = world.origin(barrel);
  std::cout << origin.prefab << origin.path << " of " << origin.root << '\n';
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::StartsWith("Turret/barrel of 1v1"));

  testing::internal::CaptureStdout();
  std::cout << prefab::dump(world, turret);
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::StartsWith("1v1 Turret"));
  EXPECT_THAT(page, testing::HasSubstr("```\n" + prefab::dump(world) + "```"));
}

TEST_F(OriginsPage, OnlyTheBarOfWhatWasHurtIsRedrawn) {
  const prefab::Entity ship = world.create(game::Health{});
  const prefab::Entity other = world.create(game::Health{});
  std::vector<prefab::Entity> redrawn;
  const auto redraw_bar = [&](prefab::Entity entity, game::Health) { redrawn.push_back(entity); };
  auto hurt = world.query<prefab::Changed<game::Health>, const game::Health>();
  for (int frame = 0; frame < 2; ++frame) {
    hurt.each(
        [&](prefab::Entity entity, const game::Health& health) { redraw_bar(entity, health); });
    --world.get<game::Health>(ship).current;
  }
  EXPECT_THAT(redrawn, testing::ElementsAre(ship, other, ship));
}

TEST_F(OriginsPage, AShipFallsAsleepWithAllItsParts) {
  const prefab::Entity ship = world.spawn(library.find("Frigate").value()).value();
  world.set_enabled(ship, false);
  std::vector<prefab::Entity> asleep;
  world.query<prefab::With<prefab::Disabled>>().each(
      [&](prefab::Entity entity) { asleep.push_back(entity); });
  EXPECT_EQ(asleep.size(), world.size());
  EXPECT_EQ(world.query<game::Health>().count(), 0U);
}

}  // namespace manual::origins
