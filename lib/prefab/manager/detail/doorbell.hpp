#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace prefab::detail {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point at_once = Clock::time_point::min();
inline constexpr Clock::time_point never = Clock::time_point::max();

/// The one thing that a manager's thread sleeps on. Any thread may ring it, and a ring is kept
/// until the next wait, so the sleeper looks at what it waits for first and then waits.
class Doorbell {
 public:
  void ring() {
    const std::scoped_lock lock(mutex_);
    has_rung_ = true;
    rings_.notify_one();
  }

  void wait_until(Clock::time_point deadline) {
    if (deadline == at_once) return;
    std::unique_lock lock(mutex_);
    const auto has_rung = [this] { return has_rung_; };
    if (deadline == never) {
      rings_.wait(lock, has_rung);
    } else {
      rings_.wait_until(lock, deadline, has_rung);
    }
    has_rung_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable rings_;
  bool has_rung_ = false;
};

}  // namespace prefab::detail
