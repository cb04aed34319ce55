// When a manager's thread sleeps, and what wakes it.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include <prefab/manager/manager.hpp>

namespace prefab::detail {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point at_once = Clock::time_point::min();
inline constexpr Clock::time_point never = Clock::time_point::max();

/// The one thing that a manager's thread sleeps on. Any thread may set it, and that is kept
/// until the next wait, so the sleeper looks at what it waits for first and then waits.
class WakeSignal {
 public:
  void wake() {
    const std::scoped_lock lock(mutex_);
    is_set_ = true;
    woken_.notify_one();
  }

  void wait_until(Clock::time_point deadline) {
    if (deadline == at_once) return;
    std::unique_lock lock(mutex_);
    const auto is_set = [this] { return is_set_; };
    if (deadline == never) {
      woken_.wait(lock, is_set);
    } else {
      woken_.wait_until(lock, deadline, is_set);
    }
    is_set_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_set_ = false;
};

/// When a manager's next frame is due by the clock, and how long that frame counts as.
class Pacer {
 public:
  explicit Pacer(const ManagerOptions& options)
      : period_(options.frames_per_second > 0 ? 1 / options.frames_per_second : 0),
        real_time_(options.real_time) {}

  bool is_blocking() const { return period_ == Seconds::zero(); }
  Clock::time_point due() const { return due_; }

  /// Returns the frame's length in seconds.
  float start_frame(Clock::time_point now) {
    const Clock::time_point last = due_ == at_once ? now : last_;
    if (is_blocking()) {
      last_ = now;
      due_ = never;
      return static_cast<float>(Seconds(now - last).count());
    }
    if (real_time_) {
      const Clock::time_point planned =
          due_ == at_once ? now : std::max(due_, now - longest_catch_up);
      due_ = planned + std::chrono::duration_cast<Clock::duration>(period_);
    }
    return static_cast<float>(period_.count());
  }

 private:
  using Seconds = std::chrono::duration<double>;
  /// After a longer stall, such as a breakpoint, the rest of the lost time is let go.
  static constexpr std::chrono::milliseconds longest_catch_up{250};

  Seconds period_;
  bool real_time_;
  Clock::time_point due_ = at_once;
  Clock::time_point last_;
};

}  // namespace prefab::detail
