#pragma once

#include <cstddef>

namespace prefab {

/// A piece of a frame. Calling it never throws, and never waits for another job.
struct Job {
  void (*function)(void*) = nullptr;
  void* context = nullptr;

  void operator()() const { function(context); }
};

/// Lets a schedule run on the game's own threads. It has the shape of a task group: one object
/// serves one schedule at a time, and any number of them may stand for the same threads.
class JobSystem {
 public:
  virtual ~JobSystem() = default;

  /// How many jobs are worth running at once, counting the thread that calls `Schedule::run`.
  virtual std::size_t concurrency() const = 0;
  /// Has `job` called once, on any thread, now or later. Jobs call this too, from several threads.
  virtual void submit(Job job) noexcept = 0;
  /// Returns once all jobs have ended, those submitted meanwhile too. Only the thread that called
  /// `Schedule::run` calls it, and it may run jobs as it waits.
  virtual void wait() noexcept = 0;
};

}  // namespace prefab
