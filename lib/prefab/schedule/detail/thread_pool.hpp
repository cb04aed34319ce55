#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include <prefab/core/detail/platform_thread.hpp>
#include <prefab/schedule/job_system.hpp>

namespace prefab::detail {

/// The default job system. It has room for `concurrency` queued jobs, so submitting never
/// allocates.
class ThreadPool final : public JobSystem {
 public:
  /// Starts one thread fewer than `concurrency`, since the one that waits works too.
  explicit ThreadPool(std::size_t concurrency);
  ~ThreadPool() override { end(); }

  std::size_t concurrency() const override { return threads_.size() + 1; }
  void submit(Job job) noexcept override;
  void wait() noexcept override;

 private:
  void serve();
  void run_next(std::unique_lock<std::mutex>& lock);
  void end();

  std::mutex mutex_;
  std::condition_variable wake_thread_;
  std::condition_variable wake_waiter_;
  std::vector<Job> queued_;
  std::size_t unfinished_ = 0;
  bool is_ending_ = false;
  std::vector<JoiningThread> threads_;
};

}  // namespace prefab::detail
