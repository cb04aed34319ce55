#include <filesystem>
#include <numeric>
#include <thread>

#include <prefab/bundle/bake.hpp>
#include <prefab/core/detail/files.hpp>

#include "manager/fixture.hpp"
#include "support/scratch_folder.hpp"

namespace prefab::toy {
namespace {

using Mail = ManagerTest;

TEST_F(Mail, AMailedEventSkipsItsPreconditionAndArrivesBeforeTheSystemsRun) {
  Manager& model = controller.add_manager("model", stepped);
  model.events().define<Note>({.precondition = [](const Note&, Entity) { return false; },
                               .change = [](Note& note, Entity) { ++note.number; }});
  model.events().subscribe<Note>([&](const Note& note, Delivery& delivery) {
    EXPECT_EQ(model.sender(), RemoteEntity{controller.id()});
    EXPECT_FALSE(delivery.source);
    notes.push_back(note.number);
  });
  model.schedule().add("after", [&] { notes.push_back(static_cast<int>(model.sender().manager)); });
  controller.start().value();
  EXPECT_EQ(controller.send(model, Note{41}), SendStatus::sent);
  step();
  EXPECT_THAT(notes, ElementsAre(42, 0));
}

TEST_F(Mail, AFullMailboxHandsTheMessageBackAndNothingOvertakesWhatWaits) {
  ManagerOptions small = stepped;
  small.mailbox_capacity = 2;
  Manager& model = controller.add_manager("model", small);
  collect_notes(model);
  controller.start().value();
  EXPECT_EQ(controller.send(model, Note{1}), SendStatus::sent);
  for (int number = 2; number <= 5; ++number) controller.post(model, Note{number});
  EXPECT_EQ(controller.send(model, Note{0}), SendStatus::full);
  EXPECT_EQ(controller.report().waiting, 3U);
  step();
  EXPECT_THAT(notes, ElementsAre(1, 2));
  EXPECT_EQ(controller.send(model, Note{0}), SendStatus::full);
  step();
  EXPECT_EQ(controller.send(model, Note{6}), SendStatus::sent);
  EXPECT_EQ(controller.send(model, buffer_of(library, Frozen{})), SendStatus::full);
  step();
  EXPECT_THAT(notes, ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(model.world().size(), 0U);
}

TEST_F(Mail, BuffersAndEventsKeepTheirOrderThroughASmallMailbox) {
  Manager& model = controller.add_manager("model", {.mailbox_capacity = 3});
  model.events().subscribe<Ping>([&](const Ping&) {
    notes.push_back(static_cast<int>(model.world().size()));
    if (notes.size() == 50) model.request_stop();
  });
  const Buffer buffer = buffer_of(library, Position{});
  for (int count = 0; count < 50; ++count) {
    controller.post(model, buffer);
    controller.post(model, Ping{});
  }
  controller.run().value();
  std::vector<int> expected(50);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(notes, expected);
}

TEST_F(Mail, WhatAMailedBufferSkipsIsCountedAndOneThatCannotRunFailsItsReceiver) {
  Manager& model = controller.add_manager("model");
  Recorder commands(library.registry());
  commands.on({9, 9}).add(Frozen{});
  EXPECT_EQ(controller.send(model, std::move(commands).seal().value()), SendStatus::sent);
  const Library foreign{schema()};
  controller.post(model, buffer_of(foreign, Frozen{}));
  EXPECT_THAT(controller.run().error().message, testing::HasSubstr("the manager 'model' failed"));
  EXPECT_EQ(model.report().skipped_commands, 1U);
}

/// One side of a flood: it counts what arrives, and whether that is in order.
struct Flooded {
  static constexpr int total = 500'000;

  void receive(int number, Manager& manager, const Manager& controller) {
    if (number != received++) ++misplaced;
    if (received == total) manager.post(controller, Ping{});
  }

  int sent = 0;
  int received = 0;
  int misplaced = 0;
};

TEST_F(Mail, TwoManagersFloodEachOtherWithAMillionMessagesAndLoseOrReorderNone) {
  Manager& sends = controller.add_manager("sends", {.mailbox_capacity = 1000});
  Manager& raises = controller.add_manager("raises", {.mailbox_capacity = 1000});
  Flooded sender;
  Flooded raiser;
  sends.listen<Hit>(raises, [&](const Hit& hit) { sender.receive(hit.damage, sends, controller); });
  raises.events().subscribe<Note>(
      [&](const Note& note) { raiser.receive(note.number, raises, controller); });
  // One sends until it is refused. The other raises events faster than they can be forwarded.
  sends.schedule().add("send", [&] {
    while (sender.sent < Flooded::total &&
           sends.send(raises, Note{sender.sent}) == SendStatus::sent)
      ++sender.sent;
  });
  raises.schedule().add("raise", [&](EventOutput<Hit> events) {
    while (raiser.sent < std::min(Flooded::total, 3 * raiser.received))
      events.raise(Hit{raiser.sent++});
  });
  int finished = 0;
  controller.events().subscribe<Ping>([&](const Ping&) {
    if (++finished == 2) controller.request_stop();
  });
  controller.run().value();
  for (const Flooded& side : {sender, raiser}) {
    EXPECT_EQ(side.received, Flooded::total);
    EXPECT_EQ(side.misplaced, 0);
  }
}

TEST_F(Mail, ABlockingSenderGetsAFrameOnceThereIsRoomAgain) {
  Manager& sink = controller.add_manager("sink", {.mailbox_capacity = 1});
  collect_notes(sink);
  int sent = 0;
  controller.schedule().add("send", [&] {
    while (sent < 100 && controller.send(sink, Note{sent}) == SendStatus::sent) ++sent;
    if (sent == 100) controller.request_stop();
  });
  controller.run().value();
  EXPECT_EQ(notes.size(), 100U);
}

struct Loading : ManagerTest {
  Loading() {
    const std::vector<NamedBuffer> prefabs{{"Level", buffer_of(library, Position{7})}};
    detail::write_file(path, bake(prefabs).value()).value();
  }

  test::ScratchFolder folder;
  std::filesystem::path path = folder.path() / "level.pfb";
};

TEST_F(Loading, ABundleLoadsElsewhereAndTheAnswerComesOnTheManagersThread) {
  Manager& model = controller.add_manager("model");
  Entity level;
  model.on_start([&] {
    model.load(path, [&, thread = std::this_thread::get_id()](const Result<Bundle>& bundle) {
      EXPECT_EQ(std::this_thread::get_id(), thread);
      level = model.world().spawn(bundle->prefabs()[0]).value();
      model.request_stop();
    });
  });
  controller.run().value();
  EXPECT_EQ(model.world().get<Position>(level).x, 7);
}

TEST_F(Loading, StoppingWaitsForTheAnswersAndAFailureIsOne) {
  controller.start().value();
  controller.load("no/such.pfb", [&](const Result<Bundle>& bundle) {
    notes.push_back(fails_with(bundle, ErrorCode::io) ? 1 : 0);
  });
  controller.load(path, [&](const Result<Bundle>& bundle) { notes.push_back(bundle ? 2 : 0); });
  controller.stop().value();
  EXPECT_THAT(notes, ElementsAre(1, 2));
}

}  // namespace
}  // namespace prefab::toy
