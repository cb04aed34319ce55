// Owns managers, and is itself the manager of the thread that runs it:
//
//   prefab::Controller controller{library, {.frames_per_second = 120}};
//   controller.schedule().add("keys", poll_keys);                 // raises Steer events
//
//   prefab::Manager& model = controller.add_manager("model", {.frames_per_second = 60});
//   model.spawn_at_start("Court").listen_as_input<Steer>(controller);
//
//   prefab::Manager& screen =
//       controller.add_manager("screen", {.frames_per_second = 60, .on_controller_thread = true});
//   screen.mirror<Ball>(model, "BallSprite").copy<Transform>().route<Bounced>();
//
//   controller.run().value();                                     // until request_stop()
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <prefab/manager/manager.hpp>

namespace prefab {

namespace detail {
class ControllerState;
}

/// One thread makes it, runs it and stops it. It runs once. The library must outlive it and
/// stay where it is.
class Controller : public Manager {
 public:
  explicit Controller(Library& library, const ManagerOptions& options = {});
  /// Stops the managers if they still run, so what their functions refer to must still be there. A
  /// failure that is then left over goes to `stderr`.
  ~Controller();

  /// Before `start`. The manager lives as long as the controller.
  Manager& add_manager(std::string_view name, const ManagerOptions& options = {});

  /// Before `start`: from then on, `object` is a singleton of every manager's world. Nobody may
  /// change it while they run; `start` fails if a system asks to.
  template <class T>
  void share_singleton(std::shared_ptr<T> object) {
    share(detail::type_key<T>,
          [shared = std::move(object)](World& each) { each.share_singleton(shared); });
  }

  // No manager's code may call the members below: it has `request_stop`.

  /// `start` unless that was called, then frames until the run is over, then `stop`.
  Result<> run();

  /// Checks the set-up, spawns what it lists and starts the threads. If it fails, none runs.
  Result<> start();
  /// For a game that keeps its own loop: runs the frames that are due on this thread, and does not
  /// wait. Returns false once the run is over: a stop was requested, a manager has failed, or the
  /// frame limits are reached.
  bool step();
  /// Ends all frames. Then each manager in the order of adding, and the controller last, gets all
  /// its mail and `Shutdown`, and is joined. The result names every manager that failed.
  Result<> stop();

 private:
  explicit Controller(std::unique_ptr<detail::ControllerState> controller);
  void share(detail::TypeKey type, std::function<void(World&)> install);

  std::unique_ptr<detail::ControllerState> controller_;
};

}  // namespace prefab
