#include <gtest/gtest.h>

#include <prefab/bundle/library.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"

namespace manual::rollback {

struct Score {
  int points = 0;
};

TEST(RollbackPage, AWrongGuessLeavesNoTrace) {
  const prefab::Library library{game::schema()};
  prefab::World world{library};
  world.emplace_singleton<Score>();
  prefab::include_in_snapshots<Score>(world);
  const auto play_frame = [&](int hits) {
    world.singleton<Score>().points += hits;
    for (int hit = 0; hit < hits; ++hit) world.create(game::Flammable{});
  };
  const int guessed_input = 5;
  const int real_input = 2;

  prefab::Snapshot confirmed{world};
  play_frame(guessed_input);
  EXPECT_EQ(world.size(), 5U);
  confirmed.restore();
  play_frame(real_input);
  confirmed.take();

  EXPECT_EQ(world.size(), 2U);
  EXPECT_EQ(world.singleton<Score>().points, 2);
}

}  // namespace manual::rollback
