// None of these may compile. Each comment is the start of a sentence that the compiler must print.
#include <string>

#include <prefab/schedule/schedule.hpp>

namespace prefab {

struct Place {
  int x;
};
struct Hit {};

void misuse(Schedule& schedule) {
  // expect: a system takes a component as T& to write it
  schedule.add("a", [](Place) {});
  // expect: a system takes an optional component as T\* to write it
  schedule.add("a", [](Optional<const Place>) {});
  // expect: a split system cannot join on Changed
  schedule.add_split("a", [](Entity, Join<Changed<Place>>) {}, 1);
  // expect: a system cannot take the world
  schedule.add("a", [](World&) {});
  // expect: a number is not a component
  schedule.add("a", [](float) {});
  // expect: this parameter is not trivially copyable
  schedule.add("a", [](std::string&) {});
  // expect: a system is a function, or an object with one operator
  schedule.add("a", [](auto&) {});
  // expect: a system returns void or prefab::Result<>
  schedule.add("a", [] { return true; });
  // expect: a system names one component twice
  schedule.add("a", [](Place&, const Place*) {});
  // expect: a system takes its recorder as Recorder&
  schedule.add("a", [](const Recorder&) {});
  // expect: a system takes its Entity by value
  schedule.add("a", [](Entity&) {});
  // expect: a system raises only the events that
  schedule.add("a", [](EventOutput<Hit> events) { events.raise(Place{}); });
  // expect: a Join finds only the components that it lists
  schedule.add("a", [](Join<const Hit> join) { join.get<Place>({}); });
  // expect: Input<const T> can only look
  schedule.add("a", [](Input<const Hit> input) { input.push({}); });
  // expect: only a system that goes through entities can be split
  schedule.add_split("a", [] {}, 1);
  // expect: a split system runs on several threads at once
  schedule.add_split("a", [](Place&) mutable {}, 1);
  // expect: a split system cannot write a singleton
  schedule.add_split("a", [](Place&, Singleton<Hit>) {}, 1);
  // expect: a split system cannot consume input
  schedule.add_split("a", [](Place&, Input<Hit>) {}, 1);
  // expect: a split system cannot join on a component that it writes
  schedule.add_split("a", [](Place&, Join<const Place>) {}, 1);
}

}  // namespace prefab
