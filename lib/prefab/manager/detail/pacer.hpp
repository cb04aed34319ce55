#pragma once

#include <algorithm>
#include <chrono>

#include <prefab/manager/detail/doorbell.hpp>
#include <prefab/manager/manager.hpp>

namespace prefab::detail {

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
