#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include <prefab/schedule/schedule.hpp>

#include "support/fails_with.hpp"
#include "support/toy_types.hpp"

namespace prefab::toy {

using test::fails_with;
using testing::ElementsAre;
using testing::IsEmpty;

struct ScheduleTest : testing::Test {
  void run() { schedule.run(0.5F).value(); }
  /// A system that touches nothing, and writes `word` in the log.
  auto say(const char* word) {
    return [this, word] { log.emplace_back(word); };
  }

  Library library{schema()};
  World world{library};
  Schedule schedule{world, {.threads = 1}};
  std::vector<std::string> log;
};

inline void reads_position(const Position& /*position*/) {}
inline void writes_position(Position& /*position*/) {}

}  // namespace prefab::toy
