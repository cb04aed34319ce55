#include <prefab/save/save.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

#include "diffing.hpp"

namespace prefab::test {
namespace {

struct Hunger {
  std::int32_t level;
};
struct Quest {
  Entity giver;
  std::int32_t step;
};
struct Alarm {
  Entity about;
};

class SaveReview : public testing::Test {
 protected:
  SaveReview() {
    world.emplace_singleton<Quest>(keeper, 1);
    include_in_snapshots<Quest>(world);
  }

  static Schema schema() {
    Schema types;
    types.component<Hunger>("Hunger").field("level", &Hunger::level);
    types.component<Quest>("Quest").field("giver", &Quest::giver).field("step", &Quest::step);
    types.event<Alarm>("Alarm").field("about", &Alarm::about);
    return types;
  }

  void play() {
    world.singleton<Quest>() = {guest, 2};
    world.set_enabled(keeper, false);
    world.events().raise_next_frame(Alarm{keeper}, guest);
  }

  compiler::Source saved() const {
    const std::vector<std::byte> bytes = save_world(world).value();
    return {"game.sav", {detail::objects_at<char>(bytes.data()), bytes.size()}};
  }

  std::string dumped(review::DumpFormat format) const {
    return dump_text({{}, save_world(world).value()}, {.format = format});
  }

  Library library{schema()};
  World world{library};
  Entity keeper = world.create(Hunger{1});
  Entity guest = world.create(Hunger{2});
};

TEST_F(SaveReview, ADumpShowsSingletonsWhatIsDisabledAndTheNextFramesEvents) {
  play();
  EXPECT_EQ(dumped(review::DumpFormat::tree), R"(World
  /1v1 (disabled)
    Hunger: {level: 1}
  /2v1
    Hunger: {level: 2}
  next frame's event Alarm from /2v1: {about: "/1v1"}
  singleton Quest: {giver: "/2v1", step: 2}
)");
  EXPECT_EQ(Json::parse(dumped(review::DumpFormat::json))["prefabs"]["World"], Json::parse(R"({
    "entities": [{"path": "/", "components": {}},
                 {"path": "/1v1", "components": {"Hunger": {"level": 1}}, "disabled": true},
                 {"path": "/2v1", "components": {"Hunger": {"level": 2}}}],
    "events": [],
    "next_events": [{"type": "Alarm", "source": "/2v1", "fields": {"about": "/1v1"}}],
    "singletons": [{"type": "Quest", "fields": {"giver": "/2v1", "step": 2}}]})"));
  EXPECT_THAT(dumped(review::DumpFormat::yaml), testing::HasSubstr("warning: the YAML leaves out"));
}

TEST_F(SaveReview, ADiffShowsThemToo) {
  const compiler::Source before = saved();
  play();
  EXPECT_TRUE(are_changes(changes_of(sides_of(before, saved())), Json::parse(R"json([
    {"path": "/", "component": "Quest", "field": ["giver"], "old": "/1v1", "new": "/2v1"},
    {"path": "/", "component": "Quest", "field": ["step"], "old": 1, "new": 2},
    {"path": "/1v1", "component": "(disabled)", "kind": "added"},
    {"path": "/2v1", "event": "Alarm (next frame)", "new": {"about": "/1v1"}}])json")));
  EXPECT_THAT(diff_text(make_digest(
                  compare_sides(sides_of(before, saved()), review::Notation::yaml), false)),
              testing::HasSubstr("+ /1v1 (disabled)\n"));
  EXPECT_EQ(changes_of(sides_of(saved(), saved())), Json::array());
}

}  // namespace
}  // namespace prefab::test
