#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include <prefab/core/detail/platform_thread.hpp>

namespace prefab::detail {

/// Runs slow work in order, on a thread that starts when it is first needed. Any thread may call
/// it.
class Loader {
 public:
  Loader() = default;
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  /// Finishes what is queued.
  ~Loader();

  void enqueue(std::function<void()> work);
  void wait_until_idle();

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;  ///< Its front stays until it is done.
  bool is_ending_ = false;
  JoiningThread thread_;
};

}  // namespace prefab::detail
