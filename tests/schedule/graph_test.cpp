#include "schedule/fixture.hpp"

namespace prefab::toy {
namespace {

struct SystemGraph : ScheduleTest {
  template <class First, class Second>
  bool conflict(First first, Second second) {
    Schedule pair{world, {.threads = 1}};
    return pair.add("a", first).add("b", second).to_graphviz().value().find("->") !=
           std::string::npos;
  }
};

TEST_F(SystemGraph, OneThreadRunsTheSystemsInTheStatedOrder) {
  schedule.add("a", say("a"), {.after = {"c"}}).add("b", say("b")).add("c", say("c"));
  schedule.add("d", say("d"), {.before = {"c"}}).add("e", say("e"));
  schedule.add("keys", say("keys"), {.phase = Phase::input});
  run();
  EXPECT_THAT(log, ElementsAre("keys", "b", "d", "c", "a", "e"));
  EXPECT_EQ(schedule.order().value(), log);
}

TEST_F(SystemGraph, TwoSystemsConflictIfOneWritesWhatTheOtherTouches) {
  EXPECT_TRUE(conflict(writes_position, reads_position));
  EXPECT_TRUE(conflict(reads_position, writes_position));
  EXPECT_TRUE(conflict(writes_position, [](const Spot*) {}));
  EXPECT_TRUE(conflict(reads_position, [](Join<Position>) {}));
  EXPECT_TRUE(conflict([](Singleton<Note>) {}, [](Singleton<const Note>) {}));
  EXPECT_TRUE(conflict([](Input<Note>) {}, [](Input<const Note>) {}));

  EXPECT_FALSE(conflict(reads_position, reads_position));
  EXPECT_FALSE(conflict(writes_position, [](Speed&, With<Position>) {}));
  EXPECT_FALSE(conflict(writes_position, [](Singleton<Position>) {}));
  const auto changes = [](Recorder&, EventOutput<Hit>, Hierarchy, DeltaTime) {};
  EXPECT_FALSE(conflict(changes, changes));
}

TEST_F(SystemGraph, ConflictingSystemsKeepTheOrderOfAddingUnlessAConstraintForbidsIt) {
  schedule.add("a", writes_position, {.after = {"c"}}).add("b", reads_position).add("c", say("c"));
  EXPECT_THAT(schedule.order().value(), ElementsAre("c", "a", "b"));
  schedule.add("d", writes_position, {.before = {"a"}});
  EXPECT_THAT(schedule.order().value(), ElementsAre("c", "d", "a", "b"));
}

TEST_F(SystemGraph, ACycleIsNamed) {
  schedule.add("a", say("a"), {.before = {"b"}}).add("b", say("b"), {.before = {"aside", "c"}});
  schedule.add("aside", say("aside")).add("c", say("c"), {.before = {"a"}});
  EXPECT_TRUE(fails_with(schedule.run(0), ErrorCode::cycle, "in a cycle: c -> a -> b -> c"));
  EXPECT_THAT(log, IsEmpty());
}

TEST_F(SystemGraph, ASystemCannotWaitForItself) {
  EXPECT_TRUE(fails_with(schedule.add("a", say("a"), {.after = {"a"}}).build(), ErrorCode::cycle,
                         ": a -> a"));
}

TEST_F(SystemGraph, ACycleThroughThePhasesSaysSo) {
  schedule.add("move", say("move"))
      .add("keys", say("keys"), {.phase = Phase::input, .after = {"move"}});
  EXPECT_TRUE(fails_with(schedule.build(), ErrorCode::cycle,
                         "move -> keys -> move ('keys' is in the input phase"));
}

TEST_F(SystemGraph, AnUnknownNameIsAnErrorUntilThatSystemIsAdded) {
  schedule.add("a", say("a"), {.after = {"b"}});
  EXPECT_TRUE(fails_with(schedule.build(), ErrorCode::not_found, "'a' is to run after 'b'"));
  EXPECT_TRUE(schedule.add("b", say("b")).build());
}

TEST_F(SystemGraph, ALongChainKeepsItsOrder) {
  std::vector<std::string> names;
  for (int index = 0; index < 150; ++index) {
    schedule.add(std::to_string(index), writes_position,
                 {.before = names.empty() ? names : std::vector{names.front()}});
    names.insert(names.begin(), std::to_string(index));
  }
  EXPECT_EQ(schedule.order().value(), names);
}

TEST_F(SystemGraph, GraphvizLabelsEachEdgeWithItsReason) {
  schedule.add("keys", say("keys"), {.phase = Phase::input}).add_split("move", writes_position, 8);
  schedule.add("\"draw\"", reads_position).add("show", say("show"), {.after = {"\"draw\""}});
  EXPECT_EQ(schedule.to_graphviz().value(), R"(digraph systems {
  "keys" [shape=box];
  "move" [shape=box3d];
  "\"draw\"" [shape=box];
  "show" [shape=box];
  "keys" -> "move" [label="input first", style=dotted];
  "keys" -> "\"draw\"" [label="input first", style=dotted];
  "keys" -> "show" [label="input first", style=dotted];
  "move" -> "\"draw\"" [label="Position", style=dashed];
  "\"draw\"" -> "show" [label="before"];
}
)");
}

}  // namespace
}  // namespace prefab::toy
