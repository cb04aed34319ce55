#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include <prefab/core/detail/platform_thread.hpp>
#include <prefab/manager/detail/loader.hpp>
#include <prefab/manager/detail/manager_state.hpp>

namespace prefab::detail {

/// What stands behind a `Controller`: all its managers, and their threads. The list of managers
/// does not change once they have started.
class ControllerState {
 public:
  ControllerState(Library& its_library, const ManagerOptions& options);

  Library& library;

  ManagerState& add(std::string_view name, const ManagerOptions& options);
  ManagerState& own_manager() { return managers_.front(); }
  ManagerState& manager(ManagerId id);
  WakeSignal& signal_for(const ManagerOptions& options);
  Loader& loader() { return loader_; }

  bool is_setting_up() const { return stage_ == Stage::setting_up; }
  bool is_running() const { return stage_ == Stage::running; }
  void at_start(std::function<void()> work) { at_start_.push_back(std::move(work)); }
  void share(TypeKey type, std::function<void(World&)> install);

  // Any thread may call these.
  void request_stop();
  bool is_over() const { return is_over_; }
  void note_frame_limit();

  // These are for the controller's thread.
  Result<> start();
  /// Runs the frames that are due on this thread, and says when the next one is.
  Clock::time_point step();
  Result<> stop();

 private:
  enum class Stage : std::uint8_t { setting_up, running, stopped };

  Result<> prepare();
  Result<> check_shared_singletons(ManagerState& manager) const;
  void launch();
  void serve(ManagerState& manager);
  void end(ManagerState& manager);
  void expect_own_loop();
  Result<> failures() const;

  std::deque<WakeSignal> signals_{1};  ///< The first is that of the controller's thread.
  std::deque<ManagerState> managers_;
  std::vector<std::function<void()>> at_start_;
  /// The singletons of all worlds, by their C++ type.
  std::vector<std::pair<TypeKey, std::function<void(World&)>>> shared_;
  std::atomic<Stage> stage_{Stage::setting_up};
  std::atomic<bool> is_over_{false};
  std::atomic<std::size_t> frame_limits_left_{0};
  bool is_busy_ = false;  ///< The controller's thread is in a manager's code.
  Result<> outcome_;
  // These use all of the above, so they end first.
  Loader loader_;
  std::map<ManagerId, JoiningThread> threads_;
};

}  // namespace prefab::detail
