#include <cmath>
#include <memory>
#include <stdexcept>
#include <thread>

#include <prefab/world/hash.hpp>

#include "manager/fixture.hpp"
#include "support/needs_threads.hpp"

namespace prefab::toy {
namespace {

using Controlling = ManagerTest;

TEST_F(Controlling, EachManagerHasItsOwnThreadUnlessItAsksForTheControllers) {
  NEEDS_THREADS();
  std::thread::id model_thread;
  std::thread::id screen_thread;
  Manager& model = controller.add_manager("model");
  model.spawn_at_start("Sprite").on_start([&] {
    model_thread = std::this_thread::get_id();
    notes.push_back(static_cast<int>(model.world().size()));
  });
  controller.add_manager("screen", stepped).schedule().add("draw", [&] {
    screen_thread = std::this_thread::get_id();
  });
  controller.start().value();
  step();
  controller.stop().value();
  EXPECT_THAT(notes, ElementsAre(1));
  EXPECT_NE(model_thread, std::this_thread::get_id());
  EXPECT_EQ(screen_thread, std::this_thread::get_id());
  EXPECT_FALSE(controller.step());
}

TEST_F(Controlling, ABlockingManagerRunsOneFrameAndThenOnlyForMailOrFreshEvents) {
  controller.events().subscribe<Ping>(
      [&](const Ping& ping) { controller.events().raise_next_frame(ping); });
  controller.start().value();
  step(3);
  EXPECT_EQ(controller.report().frames, 1U);
  controller.events().raise(Ping{});
  step(3);
  EXPECT_EQ(controller.report().frames, 2U);
  controller.post(controller, Note{});
  step(3);
  EXPECT_EQ(controller.report().frames, 3U);
}

TEST_F(Controlling, APacedManagerWaitsForItsNextFrameWhateverMailComesButNotToStop) {
  Manager& slow = controller.add_manager("slow", {.frames_per_second = 0.001});
  slow.schedule().add("tick", [](DeltaTime time, EventOutput<Ping> events) {
    EXPECT_FLOAT_EQ(time.seconds, 1000);
    events.raise(Ping{});
  });
  collect_notes(slow);
  controller.listen<Ping>(slow, [&](const Ping&) {
    controller.post(slow, Note{1});
    controller.request_stop();
  });
  controller.run().value();
  EXPECT_EQ(slow.report().frames, 1U);
  EXPECT_THAT(notes, ElementsAre(1));
}

TEST_F(Controlling, TheRunIsOverOnceEveryFrameLimitIsReached) {
  Manager& none = controller.add_manager("none", headless(0));
  Manager& many = controller.add_manager("many", headless(300));
  Manager& paced = controller.add_manager(
      "paced", {.frames_per_second = 1000, .frames = 5, .on_controller_thread = true});
  controller.run().value();
  EXPECT_EQ(none.report().frames, 0U);
  EXPECT_EQ(many.report().frames, 300U);
  EXPECT_EQ(paced.report().frames, 5U);
}

/// A game in which systems, this frame's events and the next frame's all change the world.
void set_up_game(World& world, Schedule& schedule) {
  for (int index = 0; index < 20; ++index) world.create(Position{index}, Speed{index});
  schedule.add_split(
      "move",
      [](Entity self, Position& position, const Speed& speed, Recorder& commands) {
        position.x += speed.x;
        if (position.x % 37 == 1) commands.on(self).destroy();
      },
      4);
  world.events().subscribe<Note>([&world](const Note& note) {
    world.create(Position{note.number}, Speed{1});
    world.events().raise_next_frame(Note{note.number + 1});
  });
  world.events().raise(Note{});
}

TEST_F(Controlling, AHeadlessRunGivesTheWorldOfAPlainScheduleOnAnyNumberOfThreads) {
  World plain{library};
  Schedule schedule{plain, {.threads = 1}};
  set_up_game(plain, schedule);
  for (int frame = 0; frame < 50; ++frame) schedule.run(1.0F / 60).value();

  for (const std::size_t threads : {1, 2, 8}) {
    Controller game{library};
    Manager& model = game.add_manager("model", headless(50, threads));
    Manager& screen = game.add_manager("screen", {.mailbox_capacity = 8});
    set_up_game(model.world(), model.schedule());
    screen.mirror<Speed>(model, "Sprite").copy<Position>();
    game.run().value();
    EXPECT_EQ(world_hash(model.world()), world_hash(plain));
    EXPECT_EQ(screen.world().size(), plain.size());
    plain.query<const Position>().each([&](Entity original, const Position& position) {
      EXPECT_EQ(screen.world().get<Position>(screen.mirror_of({model.id(), original})).x,
                position.x);
    });
  }
}

TEST_F(Controlling, ASharedSingletonIsOneObjectThatNoSystemMayWrite) {
  Manager& early = controller.add_manager("early");
  const auto shared = std::make_shared<Note>(Note{3});
  controller.share_singleton(shared);
  Manager& late = controller.add_manager("late", headless(1));
  late.schedule().add("read", [&](Singleton<const Note> note) { notes.push_back(note->number); });
  controller.run().value();
  EXPECT_THAT(notes, ElementsAre(3));
  EXPECT_EQ(&early.world().singleton<Note>(), shared.get());

  Controller other{library};
  other.share_singleton(shared);
  other.add_manager("model").schedule().add("write", [](Singleton<Note>) {});
  EXPECT_TRUE(fails_with(other.run(), ErrorCode::invalid_argument,
                         "'model' cannot start: the system 'write' writes"));
}

TEST_F(Controlling, ABadSetUpIsNamedAndStartsNothing) {
  NEEDS_THREADS();
  const auto refusal = [&](const ManagerOptions& options,
                           const std::function<void(Manager&)>& spoil = {}) {
    Controller game{library};
    game.add_manager("fine").on_start([] { ADD_FAILURE(); });
    Manager& bad = game.add_manager(options.frames ? "fine" : "bad", options);
    if (spoil) spoil(bad);
    return game.run();
  };
  EXPECT_TRUE(fails_with(refusal(headless(1)), ErrorCode::already_exists,
                         "'fine' cannot start: the name is taken"));
  EXPECT_TRUE(fails_with(refusal({.frames_per_second = -1}), ErrorCode::invalid_argument,
                         "frames_per_second"));
  EXPECT_TRUE(fails_with(refusal({.frames_per_second = NAN}), ErrorCode::invalid_argument,
                         "frames_per_second"));
  EXPECT_TRUE(fails_with(refusal({.real_time = false}), ErrorCode::invalid_argument, "real_time"));
  EXPECT_TRUE(fails_with(refusal({.mailbox_capacity = 0}), ErrorCode::invalid_argument, "mailbox"));
  EXPECT_TRUE(fails_with(refusal({}, [](Manager& bad) { bad.spawn_at_start("Spirit"); }),
                         ErrorCode::not_found, "Spirit"));
  EXPECT_TRUE(fails_with(
      refusal({}, [](Manager& bad) { bad.schedule().add("a", [] {}, {.after = {"a"}}); }),
      ErrorCode::cycle, "'bad' cannot start"));
  EXPECT_TRUE(fails_with(
      refusal(stepped,
              [](Manager& bad) { bad.on_start([] { throw std::runtime_error("no window"); }); }),
      ErrorCode::failed, "no window"));
}

using Stopping = ManagerTest;

TEST_F(Stopping, ShutdownComesLastAfterAllThatWaitedPastTheBound) {
  Manager& sink =
      controller.add_manager("sink", {.frames_per_second = 0.001, .mailbox_capacity = 1});
  collect_notes(sink);
  sink.events().subscribe<Shutdown>([&](const Shutdown&) { notes.push_back(-1); });
  sink.listen<Note>(controller);
  controller.start().value();
  for (const int number : {1, 2, 3}) controller.events().raise(Note{number});
  controller.stop().value();
  EXPECT_THAT(notes, ElementsAre(1, 2, 3, -1));
  EXPECT_EQ(sink.report().undelivered, 0U);
}

TEST_F(Stopping, LastWordsReachThoseThatEndLaterAndTheRestAreCounted) {
  Manager& first = controller.add_manager("first");
  Manager& second = controller.add_manager("second");
  collect_notes(controller);
  first.events().subscribe<Shutdown>([&](const Shutdown&) { first.post(controller, Note{1}); });
  second.events().subscribe<Shutdown>([&](const Shutdown&) {
    EXPECT_EQ(second.send(first, Ping{}), SendStatus::closed);
    second.post(first, Ping{});
    second.events().raise(Note{2});
  });
  controller.listen<Note>(second);
  controller.start().value();
  controller.stop().value();
  EXPECT_THAT(notes, ElementsAre(1, 2));
  EXPECT_EQ(first.report().undelivered, 1U);
}

TEST_F(Stopping, AnEndlessRallyDoesNotHoldItUp) {
  Manager& left = controller.add_manager("left");
  Manager& right = controller.add_manager("right");
  left.events().subscribe<Note>([&](const Note& note) { left.post(right, note); });
  right.events().subscribe<Note>([&](const Note& note) {
    right.post(left, Note{note.number + 1});
    if (note.number == 20) right.request_stop();
  });
  controller.post(left, Note{});
  controller.run().value();
  EXPECT_EQ(left.report().undelivered + right.report().undelivered, 1U);
}

TEST_F(Stopping, AThrowOnOneThreadEndsTheRunAndTheOthersStillDrain) {
  Manager& model = controller.add_manager("model");
  Manager& audio = controller.add_manager("audio", {.mailbox_capacity = 1});
  model.events().subscribe<Ping>([&](const Ping&) {
    for (const int number : {1, 2, 3}) model.post(audio, Note{number});
    throw std::runtime_error("boom");
  });
  model.events().subscribe<Shutdown>([](const Shutdown&) { ADD_FAILURE(); });
  collect_notes(audio);
  audio.events().subscribe<Shutdown>([](const Shutdown&) { throw std::runtime_error("bang"); });
  controller.post(model, Ping{});
  controller.post(model, Ping{});
  EXPECT_TRUE(fails_with(controller.run(), ErrorCode::failed,
                         "the manager 'model' failed: boom; the manager 'audio' failed: bang"));
  EXPECT_THAT(notes, ElementsAre(1, 2, 3));
  EXPECT_EQ(model.report().undelivered, 1U);
  EXPECT_FALSE(controller.stop());
}

TEST_F(Stopping, AFailedSystemOnTheControllersThreadEndsTheRunToo) {
  controller.add_manager("model", {.frames_per_second = 1000});
  controller.schedule().add("keys",
                            []() -> Result<> { return Error{ErrorCode::io, "no keyboard"}; });
  EXPECT_TRUE(fails_with(controller.run(), ErrorCode::io,
                         "'controller' failed: the system 'keys' failed: no keyboard"));
}

TEST_F(Stopping, TheDestructorStopsAndPrintsAFailureThatNobodyAskedFor) {
  NEEDS_THREADS();
  testing::internal::CaptureStderr();
  {
    Controller game{library};
    game.add_manager("model").on_start([] { throw std::runtime_error("boom"); });
    game.start().value();
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "prefab: the manager 'model' failed: boom\n");
}

using ControllerDeathTest = ManagerTest;

TEST_F(ControllerDeathTest, MisuseWhileItRunsIsABug) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Manager& model = controller.add_manager("model");
  controller.events().subscribe<Ping>([&](const Ping&) { controller.stop().value(); });
  controller.start().value();
  EXPECT_DEATH(model.world(), "another thread than its own");
  EXPECT_DEATH(controller.add_manager("late"), "before their controller starts");
  EXPECT_DEATH((controller.events().raise(Ping{}), controller.step()), "request_stop");
}

}  // namespace
}  // namespace prefab::toy
