#include <gtest/gtest.h>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"
#include "manual/game_folder.hpp"

namespace manual::readme {

TEST(Readme, ATurretSpawnsWithItsArgumentAndItsOwnBarrel) {
  const GameFolder folder{GAME_BUNDLE};

  prefab::Library library{game::schema()};
  library.load("game.pfb").value();

  prefab::World world{library};
  const prefab::Prefab turret = library.find("Turret").value();
  const auto damage = turret.parameter<int>("damage").value();
  const prefab::Entity one = world.spawn(turret, {.args = {damage(7)}}).value();

  const game::Weapon& weapon = world.get<game::Weapon>(one);
  EXPECT_EQ(weapon.damage, 7);
  EXPECT_EQ(world.parent(weapon.muzzle), one);
}

}  // namespace manual::readme
