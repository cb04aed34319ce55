#include "event/fixture.hpp"

namespace prefab::toy {
namespace {

struct Lifecycle : EventTest {
  void log_all() {
    events.subscribe<Created>(say("created"));
    events.subscribe<Destroyed>(say("destroyed"));
    events.subscribe<Added<Position>>(say("+position"));
    events.subscribe<Added<Frozen>>(say("+frozen"));
    events.subscribe<Added<Burning>>(say("+burning"));
    events.subscribe<Removed<Frozen>>(say("-frozen"));
    events.subscribe<Removed<Position>>([this](const Removed<Position>& removed) {
      log.push_back("-position " + std::to_string(removed.last.x));
    });
    events.subscribe<Removed<Burning>>([this](const Removed<Burning>& removed) {
      log.push_back("-burning " + std::to_string(removed.last.turns));
    });
  }
  std::size_t queued_bytes() { return dispatcher_of(events).this_frame.byte_size(); }
  void churn() {
    const Entity entity = world.spawn(buffer_of(library, Position{}, Burning{})).value();
    world.add(entity, Frozen{});
    world.remove<Position>(entity);
    world.destroy(entity);
  }
};

TEST_F(Lifecycle, NothingIsQueuedWhileNobodyListens) {
  churn();
  EXPECT_EQ(queued_bytes(), 0U);
  events.subscribe<Added<Speed>>(say("speed"));
  const Subscription subscription = events.subscribe<Created>(say("created"));
  churn();
  EXPECT_THAT(run(), ElementsAre("created"));
  events.unsubscribe(subscription);
  churn();
  EXPECT_EQ(queued_bytes(), 0U);
}

TEST_F(Lifecycle, CreatedComesFirstAndDestroyedLastEvenForADeadEntity) {
  log_all();
  world.destroy(world.create(Position{4}, Burning{2}));
  EXPECT_THAT(run(), ElementsAre("created", "+position", "+burning", "-position 4", "-burning 2",
                                 "destroyed"));
}

TEST_F(Lifecycle, ASpawnAnnouncesItselfAheadOfItsOwnEvents) {
  log_all();
  events.subscribe<Hit>(say("hit"));
  Recorder commands(library.registry());
  commands.on(commands.reserve()).add(Frozen{}).raise(Hit{});
  const Buffer buffer = std::move(commands).seal().value();
  world.spawn(buffer).value();
  EXPECT_THAT(run(), ElementsAre("created", "+frozen", "hit"));
  world.replay(buffer).value();
  EXPECT_THAT(run(), ElementsAre("created", "+frozen", "hit"));
}

TEST_F(Lifecycle, OverwritingRaisesNothing) {
  const Entity entity = world.create(Position{1}, Burning{1});
  log_all();
  world.add(entity, Position{2});
  world.add(entity, Burning{2});
  EXPECT_THAT(run(), IsEmpty());
}

TEST_F(Lifecycle, FoldedCommandsReportTheirNetChange) {
  const Entity entity = world.create(Position{1}, Burning{1});
  log_all();
  Recorder commands(library.registry());
  commands.on(entity).add(Frozen{}).remove<Position>().remove<Frozen>().add(Position{2});
  commands.on(entity).remove<Burning>().add(Burning{2});
  world.apply(commands).value();
  EXPECT_THAT(run(), IsEmpty());
  commands.on(entity).add(Frozen{}).remove<Position>();
  world.apply(commands).value();
  EXPECT_THAT(run(), ElementsAre("-position 2", "+frozen"));
}

TEST_F(Lifecycle, DestroyingAnnouncesParentsBeforeTheirChildren) {
  const Entity root = world.create(Position{1});
  const Entity child = world.create(Position{2});
  world.set_parent(child, root).value();
  world.set_parent(world.create(Frozen{}), child).value();
  log_all();
  world.destroy(root);
  EXPECT_THAT(run(), ElementsAre("-position 1", "destroyed", "-position 2", "destroyed", "-frozen",
                                 "destroyed"));
}

TEST_F(Lifecycle, ABoundTypeHearsOfItsComponent) {
  events.subscribe<Added<Spot>>(say("spot"));
  world.create(Position{});
  EXPECT_THAT(run(), ElementsAre("spot"));
}

TEST_F(Lifecycle, OnlyAComponentCanBeWatched) {
  EXPECT_THROW(events.subscribe<Added<Hit>>(say("hit")), Exception);
  EXPECT_THROW(events.subscribe<Removed<Note>>(say("note")), Exception);
}

}  // namespace
}  // namespace prefab::toy
