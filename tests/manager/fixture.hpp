#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include <prefab/manager/controller.hpp>

#include "support/fails_with.hpp"
#include "support/toy_types.hpp"

namespace prefab::toy {

using test::fails_with;
using testing::ElementsAre;
using testing::IsEmpty;

/// A manager that runs one frame in each step, so that a test decides when.
inline constexpr ManagerOptions stepped{
    .frames_per_second = 60, .real_time = false, .on_controller_thread = true};

/// A manager on its own thread that runs this many frames at full speed.
constexpr ManagerOptions headless(std::uint64_t frames, std::size_t threads = 1) {
  return {.frames_per_second = 60, .real_time = false, .frames = frames, .threads = threads};
}

struct ManagerTest : testing::Test {
  ManagerTest() { library.add("Sprite", buffer_of(library, Frozen{})).value(); }

  void step(int count = 1) {
    while (count-- != 0) ASSERT_TRUE(controller.step()) << controller.stop().error().message;
  }
  void collect_notes(Manager& manager) {
    manager.events().subscribe<Note>([this](const Note& note) { notes.push_back(note.number); });
  }

  // These outlast the threads that write to them.
  std::vector<int> notes;
  std::vector<std::string> log;
  Library library{schema()};
  Controller controller{library};
};

}  // namespace prefab::toy
