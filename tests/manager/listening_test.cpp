#include "manager/fixture.hpp"

namespace prefab::toy {
namespace {

struct Listen : ManagerTest {
  RemoteEntity remote(Entity entity) const { return {model.id(), entity}; }
  auto collector() {
    return [this](const Note& note) { notes.push_back(note.number); };
  }

  Manager& model = controller.add_manager("model", stepped);
  Manager& screen = controller.add_manager("screen", stepped);
};

TEST_F(Listen, OnlyWhatIsPublishedAndLeftUnhandledIsForwardedAsItsChangeLeftIt) {
  screen.listen<Note>(model);
  collect_notes(screen);
  model.events().define<Note>(
      {.precondition = [](const Note& note, Entity) { return note.number != 1; },
       .change = [](Note& note, Entity) { note.number *= 10; }});
  model.events().subscribe<Note>(
      [](const Note& note, Delivery& delivery) { delivery.handled = note.number == 20; });
  for (const int number : {1, 2, 3}) model.events().raise(Note{number});
  controller.start().value();
  step();
  EXPECT_THAT(notes, ElementsAre(30));
  EXPECT_EQ(model.report().skipped_events, 1U);
}

TEST_F(Listen, MailIsNotForwardedSoTwoMayListenToEachOther) {
  screen.listen<Note>(model);
  model.listen<Note>(screen);
  collect_notes(screen);
  model.events().raise(Note{1});
  controller.start().value();
  step(4);
  EXPECT_THAT(notes, ElementsAre(1));
}

TEST_F(Listen, TheControllersEventsBecomeInputInTheFrameThatTheyArrive) {
  model.listen_as_input<Note>(controller);
  model.schedule().add("keys", [&](Input<const Note> keys) { keys.each(collector()); });
  controller.start().value();
  step();
  controller.events().raise(Note{5});
  step();
  EXPECT_THAT(notes, ElementsAre(5));
}

TEST_F(Listen, CreationAndDestructionAreEventsThatNameTheManagerAndTheEntity) {
  std::vector<RemoteEntity> heard;
  screen.listen<Created>(model,
                         [&](const Created&, RemoteEntity source) { heard.push_back(source); });
  screen.listen<Destroyed>(model,
                           [&](const Destroyed&, RemoteEntity source) { heard.push_back(source); });
  screen.listen<Removed<Position>>(
      model, [&](const Removed<Position>& removed) { notes.push_back(removed.last.x); });
  controller.start().value();
  const Entity entity = model.world().create(Position{8});
  model.world().destroy(entity);
  step();
  EXPECT_THAT(heard, ElementsAre(remote(entity), remote(entity)));
  EXPECT_THAT(notes, ElementsAre(8));
}

TEST_F(Listen, ListeningToOneSourceEndsWithThatSource) {
  const Entity ball = model.world().create();
  controller.start().value();
  const Listening listening = screen.listen<Note>(remote(ball), collector());
  screen.listen<Destroyed>(remote(ball), [&](const Destroyed&) { notes.push_back(-1); });
  step();
  model.events().raise(Note{1}, model.world().create());
  model.events().raise(Note{2}, ball);
  step();
  model.world().destroy(ball);
  step();
  EXPECT_THAT(notes, ElementsAre(2, -1));
  EXPECT_FALSE(screen.stop_listening(listening));
  EXPECT_FALSE(dispatcher_of(model.events()).channels.any_lifecycle_listener());
}

TEST_F(Listen, WhoeverAsksTooLateStillHearsOfTheDestruction) {
  const Entity ball = model.world().create();
  controller.start().value();
  screen.listen<Destroyed>(remote(ball), [&](const Destroyed&) { notes.push_back(-1); });
  model.world().destroy(ball);
  step(2);
  EXPECT_THAT(notes, ElementsAre(-1));
}

TEST_F(Listen, ARouteGivesALocalObjectTheEventsUntilItIsDestroyed) {
  const Entity ball = model.world().create();
  screen.world().create();
  const Entity trail = screen.world().create();
  const Listening route = screen.route<Note>(remote(ball), trail);
  screen.events().subscribe(Filter<Note>{}.from(trail), collector());
  controller.start().value();
  model.events().raise(Note{1}, ball);
  step();
  screen.world().destroy(trail);
  model.events().raise(Note{2}, ball);
  step();
  EXPECT_THAT(notes, ElementsAre(1));
  EXPECT_FALSE(screen.stop_listening(route));
}

TEST_F(Listen, AListenerThatStopsItselfMissesEvenWhatIsOnItsWay) {
  Listening listening{};
  listening = screen.listen<Note>(model, [&, word = std::string(50, 'x')](const Note&) {
    EXPECT_TRUE(screen.stop_listening(listening));
    log.push_back(word);
  });
  model.events().raise(Note{1});
  model.events().raise(Note{2});
  controller.start().value();
  step(2);
  EXPECT_EQ(log.size(), 1U);
  EXPECT_FALSE(dispatcher_of(model.events()).channels.is_heard(detail::type_key<Note>));
}

TEST_F(Listen, AnotherManagersHandleStopsNothing) {
  screen.listen<Note>(model, collector());
  EXPECT_FALSE(screen.stop_listening(model.listen<Ping>(screen)));
  EXPECT_FALSE(screen.stop_listening({}));
  model.events().raise(Note{1});
  controller.start().value();
  step();
  EXPECT_THAT(notes, ElementsAre(1));
}

TEST_F(Listen, AnObjectListensAcrossThreadsFromTheMomentItIsHeardOf) {
  Manager& source = controller.add_manager("source", {.frames_per_second = 1000});
  source.spawn_at_start("Sprite");
  source.schedule().add("hum", [number = 0](Entity self, EventOutput<Note> events) mutable {
    events.raise(Note{number++}, self);
  });
  Manager& audio = controller.add_manager("audio");
  audio.listen<Created>(source, [&](const Created&, RemoteEntity object) {
    audio.route<Note>(object, audio.world().create());
  });
  collect_notes(audio);
  audio.events().subscribe<Note>([&](const Note&) {
    if (notes.size() == 5) audio.request_stop();
  });
  controller.run().value();
  ASSERT_GE(notes.size(), 5U);
  EXPECT_EQ(notes.back() + 1, source.report().frames);
  EXPECT_EQ(notes.back() - notes.front() + 1, notes.size());
}

}  // namespace
}  // namespace prefab::toy
