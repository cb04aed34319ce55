#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"
#include "support/toy_types.hpp"

namespace prefab::toy {

using test::fails_with;
using testing::ElementsAre;
using testing::IsEmpty;

struct EventTest : testing::Test {
  /// A subscriber that writes `word` in the log.
  auto say(const char* word) {
    return [this, word](const auto&) { log.emplace_back(word); };
  }
  void log_notes() {
    events.subscribe<Note>(
        [this](const Note& note) { log.push_back(std::to_string(note.number)); });
  }
  /// Runs a frame, and gives what was logged in it.
  std::vector<std::string> run() {
    world.run_events().value();
    return std::exchange(log, {});
  }

  Library library{schema()};
  World world{library};
  Events& events = world.events();
  std::vector<std::string> log;
};

}  // namespace prefab::toy
