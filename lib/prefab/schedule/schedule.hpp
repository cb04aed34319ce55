// Systems, and the frame that runs them:
//
//   void move(Transform& transform, const Velocity& velocity, prefab::DeltaTime time);
//
//   prefab::Schedule schedule{world};
//   schedule.add("steer", Steer{.turn_rate = 2});
//   schedule.add_split("move", move, 1024, {.after = {"steer"}});
//   while (playing) schedule.run(1.0F / 60).value();
//
// parameters.hpp lists what a system can take. A frame gives the same world, entity handles
// included, on any number of threads.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/schedule/declaration.hpp>
#include <prefab/schedule/detail/system.hpp>
#include <prefab/schedule/job_system.hpp>
#include <prefab/schedule/parameters.hpp>

namespace prefab {

struct ScheduleOptions {
  /// How many threads run systems, counting the one that calls `run`; 0 is one for each core. With
  /// 1, every system runs on the calling thread.
  std::size_t threads = 0;
  /// The game's own threads, in place of those. It must outlive the schedule.
  JobSystem* jobs = nullptr;
  /// With false, `run` delivers only the events that its own systems cause. All others wait for the
  /// world's next frame, so this schedule can draw a paused game, or run its menu.
  bool ends_frame = true;
};

struct FrameFailure {
  /// Empty for a failure among the frame's events, or in queueing them.
  std::string system;
  Error error;
};

struct RefusedCall {
  std::string system;
  /// That the system was called for. Null if it runs once a frame.
  Entity entity;
  Error error;
};

/// Its lists are in the order of `Schedule::order`.
struct FrameReport {
  std::vector<FrameFailure> failures;
  /// Systems that did not run, because they wait for one that failed.
  std::vector<std::string> skipped_systems;
  /// As in `ReplayReport`, over all the systems' recorders.
  std::size_t skipped_commands = 0;
  std::size_t cycles = 0;
  /// Events that failed their precondition, as one does whose source has died.
  std::size_t skipped_events = 0;
  /// See `SystemOptions::skip_refused_calls`. They are no failure.
  std::vector<RefusedCall> refused_calls{};
};

/// One thread at a time may use a schedule, and no system may; a subscriber may do all but `run`.
/// It owns its systems. Its world must outlive it, and nothing else may use that during `run`.
class Schedule {
 public:
  explicit Schedule(World& world, const ScheduleOptions& options = {});
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  ~Schedule();

  /// Takes a function, a lambda or an object, which returns `void` or `Result<>`. Pass `std::ref`
  /// to keep an object yourself. A mistake, such as a name that is taken or a type that is no
  /// component, leaves the system out, and the next `build` or `run` reports it.
  template <class System>
  Schedule& add(std::string_view name, System system, const SystemOptions& options = {}) {
    return add(name, detail::recipe_of<System, false>(), &system, nullptr, options);
  }

  /// The same for a system whose entities are cut into chunks of `rows`, which run in parallel. It
  /// must be const-callable, write no singleton or input, and join on nothing that it writes.
  template <class System>
  Schedule& add_split(std::string_view name, System system, std::size_t rows,
                      const SystemOptions& options = {}) {
    return add(name, detail::recipe_of<System, true>(), &system, &rows, options);
  }

  /// Puts `system` in the place of the one called `name`, with that one's options and chunks. After
  /// a failure the old one stays.
  template <class System>
  Result<> replace(std::string_view name, System system) {
    return replace(name, detail::recipe_of<System, false>(), &system);
  }
  /// Destroys a system. Others' `before` and `after` may go on naming it, and hold again if a
  /// system of that name is added.
  Result<> remove(std::string_view name);
  /// A system that is switched off keeps its place in the order, and those that wait for it run.
  Result<> set_enabled(std::string_view name, bool is_enabled);

  /// Works out which system waits for which, and fails on a cycle or an unknown name. The members
  /// that need this call it; it does nothing until the systems change.
  Result<> build();

  /// Queues a copy of `item` for the `Input<Item>` parameters of the next systems to run.
  template <class Item>
  void push_input(const Item& item) {
    input(detail::type_key<Item>).push(item);
  }

  /// One frame: runs the systems, replays what they recorded, and runs the events.
  ///
  /// A system fails by throwing or by returning an error. What it recorded and raised is then
  /// dropped, and all that wait for it are skipped; the rest of the frame goes on. The result names
  /// the first failure, and `report` has them all.
  Result<> run(float delta_seconds);
  /// Of the last frame, and good until the next.
  const FrameReport& report() const;

  /// The systems' names, in the order in which their commands and events are merged.
  Result<std::vector<std::string>> order();
  Result<Declaration> declaration(std::string_view system) const;
  /// The graph for `dot`, each edge labelled with its reason. Its form may change.
  Result<std::string> to_graphviz();

 private:
  struct State;

  Schedule& add(std::string_view name, const detail::SystemRecipe& recipe, void* callable,
                const std::size_t* rows, const SystemOptions& options);
  Result<> replace(std::string_view name, const detail::SystemRecipe& recipe, void* callable);
  /// The name that `Access::type` has for a C++ type that is no component, or empty.
  friend std::string_view name_in(const Schedule& schedule, detail::TypeKey key);
  detail::InputQueue& input(detail::TypeKey key);

  std::unique_ptr<State> state_;
};

}  // namespace prefab
