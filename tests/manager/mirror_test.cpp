#include <algorithm>

#include "manager/fixture.hpp"

namespace prefab::toy {
namespace {

struct Mirroring : ManagerTest {
  Entity mirror_of(Entity original) { return screen.mirror_of({model.id(), original}); }

  Manager& model = controller.add_manager("model", stepped);
  Manager& screen = controller.add_manager("screen", stepped);
  MirrorRule rule = screen.mirror<Speed>(model, "Sprite");
};

TEST_F(Mirroring, AMirrorLivesAsLongAsItsOriginalHasTheComponent) {
  const Entity early = model.world().create(Speed{});
  const Entity late = model.world().create(Position{});
  controller.start().value();
  step();
  EXPECT_TRUE(screen.world().has<Frozen>(mirror_of(early)));
  EXPECT_FALSE(mirror_of(late));
  EXPECT_FALSE(screen.mirror_of({controller.id(), early}));
  model.world().add(late, Speed{});
  model.world().destroy(early);
  step();
  EXPECT_TRUE(mirror_of(late));
  EXPECT_EQ(screen.world().size(), 1U);
  model.world().remove<Speed>(late);
  step();
  EXPECT_EQ(screen.world().size(), 0U);
}

TEST_F(Mirroring, AnOriginalThatIsBothThereAndAnnouncedAtTheStartGetsOneMirror) {
  model.events().subscribe<Added<Speed>>([](const Added<Speed>&) {});
  model.world().create(Speed{});
  controller.start().value();
  step();
  EXPECT_EQ(screen.world().size(), 1U);
}

TEST_F(Mirroring, AMirrorGoesEvenIfTheRemovalWasHandled) {
  model.events().subscribe<Removed<Speed>>(
      [](const Removed<Speed>&, Delivery& delivery) { delivery.handled = true; });
  const Entity ball = model.world().create(Speed{});
  controller.start().value();
  model.world().destroy(ball);
  step();
  EXPECT_EQ(screen.world().size(), 0U);
}

TEST_F(Mirroring, AMirrorComesEvenIfTheAdditionWasHandledInEitherStorage) {
  screen.mirror<Burning>(model, "Sprite").copy<Burning>();
  const auto handle = [](const auto&, Delivery& delivery) { delivery.handled = true; };
  model.events().subscribe<Added<Speed>>(handle);
  model.events().subscribe<Removed<Speed>>(handle);
  model.events().subscribe<Added<Burning>>(handle);
  const Entity old_ball = model.world().create(Speed{});
  controller.start().value();
  model.world().destroy(old_ball);
  const Entity ball = model.world().create(Speed{});
  const Entity torch = model.world().create(Burning{3});
  step();
  EXPECT_TRUE(mirror_of(ball));
  EXPECT_EQ(screen.world().get<Burning>(mirror_of(torch)).turns, 3);
  EXPECT_EQ(screen.world().size(), 2U);
}

TEST_F(Mirroring, AnOriginalThatIsDeadByTheTimeItIsHeardOfHasAMirrorWithNoCopies) {
  rule.copy<Position>();
  screen.events().subscribe<Mirrored>([&](const Mirrored&, Delivery& delivery) {
    log.emplace_back(screen.world().has<Position>(delivery.source) ? "copied" : "bare");
  });
  controller.start().value();
  model.world().destroy(model.world().create(Speed{}, Position{}));
  step();
  EXPECT_THAT(log, ElementsAre("bare"));
  EXPECT_EQ(screen.world().size(), 0U);
}

TEST_F(Mirroring, CopiesFollowTheOriginalAndAreSentOnlyWhenTheyChange) {
  rule.copy<Position, Burning>();
  screen.events().subscribe<Mirrored>([&](const Mirrored& mirrored, Delivery& delivery) {
    EXPECT_EQ(screen.mirror_of(mirrored.original), delivery.source);
    notes.push_back(screen.world().get<Position>(delivery.source).x);
  });
  controller.start().value();
  const Entity ball = model.world().create(Speed{}, Position{3});
  step();
  EXPECT_THAT(notes, ElementsAre(3));
  const Entity sprite = mirror_of(ball);
  screen.world().get<Position>(sprite).x = -1;
  model.world().add(ball, Burning{2});
  step();
  EXPECT_EQ(screen.world().get<Position>(sprite).x, -1);
  EXPECT_EQ(screen.world().get<Burning>(sprite).turns, 2);
  model.world().get<Position>(ball).x = 4;
  model.world().remove<Burning>(ball);
  step();
  EXPECT_EQ(screen.world().get<Position>(sprite).x, 4);
  EXPECT_FALSE(screen.world().has<Burning>(sprite));
}

TEST_F(Mirroring, AnEntityInACopyBecomesItsMirrorOrNull) {
  rule.copy<Follow>();
  const Entity unseen = model.world().create();
  controller.start().value();
  const Entity follower = model.world().create(Speed{});
  const Entity leader = model.world().create(Speed{}, Follow{unseen});
  model.world().add(follower, Follow{leader});
  step();
  EXPECT_EQ(screen.world().get<Follow>(mirror_of(follower)).leader, mirror_of(leader));
  EXPECT_FALSE(screen.world().get<Follow>(mirror_of(leader)).leader);
}

TEST_F(Mirroring, ARoutedEventFindsTheMirrorAsTheOriginalWasEvenIfThatDiesInTheSameFrame) {
  rule.copy<Position>().route<Note>();
  screen.events().subscribe<Note>([&](const Note&, Delivery& delivery) {
    notes.push_back(screen.world().get<Position>(delivery.source).x);
  });
  model.events().define<Note>({.change = [&](Note& note, Entity source) {
    model.world().add(source, Position{note.number});
  }});
  model.events().subscribe<Ping>(
      [&](const Ping&, Delivery& delivery) { model.world().destroy(delivery.source); });
  const Entity ball = model.world().create(Speed{});
  controller.start().value();
  model.events().raise(Note{1}, ball);
  model.events().raise(Note{9}, model.world().create());
  model.events().raise(Note{2}, ball);
  model.events().raise(Ping{}, ball);
  step();
  EXPECT_THAT(notes, ElementsAre(1, 2));
  EXPECT_EQ(screen.world().size(), 0U);
}

TEST_F(Mirroring, AMirrorThatItsOwnManagerDestroyedGetsNothingMore) {
  rule.copy<Position>().route<Note>();
  collect_notes(screen);
  const Entity ball = model.world().create(Speed{});
  controller.start().value();
  step();
  screen.world().destroy(mirror_of(ball));
  const Entity heir = screen.world().create();
  model.world().add(ball, Position{});
  model.events().raise(Note{1}, ball);
  step();
  model.world().destroy(ball);
  step();
  EXPECT_THAT(notes, IsEmpty());
  EXPECT_TRUE(screen.world().is_alive(heir));
  EXPECT_THAT(screen.world().components(heir), IsEmpty());
}

TEST_F(Mirroring, AnUnknownPrefabFailsTheStart) {
  screen.mirror<Position>(model, "Spirit");
  EXPECT_TRUE(
      fails_with(controller.start(), ErrorCode::not_found, "the manager 'screen' cannot start"));
}

/// The screen gets no frame: it reads its mail when the controller stops.
struct StalledScreen : ManagerTest {
  Manager& model = controller.add_manager("model", stepped);
  Manager& screen = controller.add_manager(
      "screen", {.frames_per_second = 0.001, .on_controller_thread = true, .mailbox_capacity = 8});
  MirrorRule rule = screen.mirror<Speed>(model, "Sprite");
  World& world = model.world();

  void start() {
    controller.start().value();
    step();
  }
  Entity mirror_of(Entity original) { return screen.mirror_of({model.id(), original}); }
};

TEST_F(StalledScreen, NewValuesTakeThePlaceOfThoseThatWait) {
  rule.copy<Position, Burning>();
  std::vector<Entity> balls(100);
  for (Entity& ball : balls) ball = world.create(Speed{}, Position{}, Burning{});
  start();
  for (int frame = 1; frame <= 50; ++frame) {
    for (const Entity ball : balls) world.get<Position>(ball).x = frame;
    if (frame == 10) world.remove<Burning>(balls[0]);
    step();
  }
  EXPECT_EQ(model.report().waiting, 0U);
  controller.stop().value();
  EXPECT_EQ(screen.world().get<Position>(mirror_of(balls[99])).x, 50);
  EXPECT_FALSE(screen.world().has<Burning>(mirror_of(balls[0])));
  EXPECT_TRUE(screen.world().has<Burning>(mirror_of(balls[1])));
}

TEST_F(StalledScreen, ARoutedEventStillFindsItsOwnMomentAndOtherMailTheNewest) {
  rule.copy<Position>().route<Note>();
  const Entity ball = world.create(Speed{}, Position{});
  const auto look = [&](const auto&) {
    notes.push_back(screen.world().get<Position>(mirror_of(ball)).x);
  };
  screen.events().subscribe<Note>(look);
  screen.events().subscribe<Ping>(look);
  start();
  for (int frame = 1; frame <= 6; ++frame) {
    world.get<Position>(ball).x = frame;
    if (frame == 3) world.events().raise(Note{}, ball);
    if (frame == 5) model.post(screen, Ping{});
    step();
  }
  controller.stop().value();
  EXPECT_THAT(notes, ElementsAre(3, 6));
}

TEST_F(StalledScreen, OriginalsThatComeAndGoUnseenDoNotPileUp) {
  rule.copy<Follow>();
  std::size_t mirrored = 0;
  screen.events().subscribe<Mirrored>([&](const Mirrored&) { ++mirrored; });
  const Entity hunter = world.create(Speed{}, Follow{});
  start();
  Entity prey;
  for (int frame = 0; frame < 500; ++frame) {
    world.destroy(prey);
    prey = world.create(Speed{});
    world.get<Follow>(hunter).leader = prey;
    step();
  }
  EXPECT_EQ(model.report().waiting, 0U);
  controller.stop().value();
  EXPECT_LT(mirrored, 10U);
  EXPECT_EQ(screen.world().size(), 2U);
  ASSERT_TRUE(mirror_of(prey));
  EXPECT_EQ(screen.world().get<Follow>(mirror_of(hunter)).leader, mirror_of(prey));
}

TEST_F(ManagerTest, AScreenOnItsOwnThreadNeverGoesBackAndEndsWithTheLastFrame) {
  Manager& model = controller.add_manager("model", headless(300));
  Manager& screen = controller.add_manager("screen", {.mailbox_capacity = 4});
  screen.mirror<Speed>(model, "Sprite").copy<Position>();
  for (int ball = 0; ball < 50; ++ball) model.world().create(Speed{}, Position{});
  model.schedule().add("move", [](Position& position) { ++position.x; });
  screen.schedule().add("look", [&](Join<const Position> all) {
    all.each([&](const Position& position) { notes.push_back(position.x); });
  });
  controller.run().value();
  EXPECT_TRUE(std::is_sorted(notes.begin(), notes.end()));
  screen.world().query<const Position>().each(
      [](const Position& position) { EXPECT_EQ(position.x, 300); });
  EXPECT_EQ(screen.world().size(), 50U);
}

TEST_F(ManagerTest, AMirrorHasAnOriginAndIsDisabledWithItsOriginal) {
  Manager& model = controller.add_manager("model", stepped);
  Manager& screen = controller.add_manager("screen", stepped);
  screen.mirror<Speed>(model, "Sprite");
  screen.world().keep_origins();
  const Entity ball = model.world().create(Speed{});
  model.world().set_enabled(ball, false);
  controller.start().value();
  step(2);
  const Entity mirror = screen.mirror_of({model.id(), ball});
  EXPECT_EQ(screen.world().origin(mirror).prefab.name(), "Sprite");
  EXPECT_TRUE(screen.world().has<Disabled>(mirror));
  model.world().set_enabled(ball, true);
  step(2);
  EXPECT_TRUE(screen.world().is_enabled(mirror));
}

}  // namespace
}  // namespace prefab::toy
