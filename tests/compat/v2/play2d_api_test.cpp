// A game written against what release 1.1 added to prefab::play2d.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>
#include <prefab/save/save.hpp>
#include <prefab/schedule/schedule.hpp>

#include "zones_types.hpp"

namespace play2d_v2 {
namespace {

namespace play2d = prefab::play2d;
using prefab::Entity;
using testing::ElementsAre;

/// In zones.sav a visitor, at (1, 0), has already entered a zone of radius 5.
struct Play2dV2 : testing::Test {
  Play2dV2() {
    play2d::install(world, {.triggers = zones::Layer::zone}).value();
    listen<play2d::EnteredZone>("entered");
    listen<play2d::StayedInZone>("stayed");
    listen<play2d::LeftZone>("left");
    prefab::load_world(world, std::filesystem::path(V2_DIR) / "zones.sav").value();
  }
  template <class Event>
  void listen(const char* word) {
    world.events().subscribe<Event>([this, word](const Event& event, Entity source) {
      if (event.zone == zone && source == visitor) heard.emplace_back(word);
    });
  }

  static constexpr Entity zone{1, 1}, visitor{2, 1};
  prefab::Library library{play2d::bind_types(zones::schema())};
  prefab::World world{library};
  std::vector<std::string> heard;
};

TEST_F(Play2dV2, AVisitGoesOnFromASave) {
  for (const float x : {0.0F, 50.0F, 2.0F}) {
    world.get<zones::Position>(zone).at.x = x;
    world.run_events().value();
  }
  EXPECT_THAT(heard, ElementsAre("stayed", "left", "entered"));
}

TEST_F(Play2dV2, AnIndexTellsWhatOverlaps) {
  std::vector<Entity> found;
  play2d::ColliderIndex own;
  own.update(world);
  own.overlapping(play2d::Circle{1}, {-4, 0}, zones::Layer::zone | zones::Layer::visitor, found);
  EXPECT_THAT(found, ElementsAre(zone));

  world.emplace_singleton<play2d::ColliderIndex>();
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("index", play2d::index_colliders);
  schedule.add("look", [&](prefab::Singleton<const play2d::ColliderIndex> index,
                           prefab::Hierarchy tree, prefab::Join<const zones::Position> positions) {
    const prefab::Vec2 at = play2d::world_position(tree, positions, visitor);
    index->overlapping(play2d::Box{{0.5F, 0.5F}}, at, zones::Layer::visitor, found);
  });
  schedule.run(0).value();
  EXPECT_THAT(found, ElementsAre(visitor));
}

}  // namespace
}  // namespace play2d_v2
