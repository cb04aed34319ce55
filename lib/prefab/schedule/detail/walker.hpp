#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include <prefab/schedule/detail/graph.hpp>
#include <prefab/schedule/detail/task.hpp>
#include <prefab/schedule/job_system.hpp>

namespace prefab::detail {

/// Walks a graph once a frame, without allocating. A system starts as soon as all that it waits for
/// have ended. A worker takes chunks until none is ready and then ends, so no job ever blocks; one
/// that sees more chunks than workers submits more workers.
///
/// Say that `steer` has one chunk, and `move`, which waits for it, has three. The caller's thread
/// takes `steer`, and its end makes three chunks ready. That thread takes the first, and on two
/// threads submits one more worker, which takes the second. Whichever is done first takes the
/// third.
class Walker {
 public:
  /// All that it is given must outlive it. `tasks` are by system.
  Walker(const Graph& graph, std::span<Task> tasks, Frame& frame, JobSystem& jobs);

  /// The tasks must have been prepared.
  void walk();

 private:
  struct Progress {
    std::size_t waits_for = 0;
    std::size_t chunks_taken = 0;
    std::size_t chunks_done = 0;
  };

  void work();
  // These need the lock.
  std::size_t claim_workers();
  void release(std::size_t system);
  void release_successors();

  const Graph& graph_;
  std::span<Task> tasks_;
  Frame& frame_;
  JobSystem& jobs_;
  std::vector<std::size_t> predecessors_;
  std::vector<std::size_t> rank_;  ///< By system: its place in the graph's order.

  std::mutex mutex_;
  std::vector<Progress> progress_;
  std::vector<std::size_t> ready_;  ///< A heap of ranks, so one thread keeps the graph's order.
  std::vector<std::size_t> ended_;
  std::size_t ready_chunks_ = 0;
  std::size_t idle_workers_ = 0;  ///< How many more workers there may be.
  std::size_t starting_ = 0;      ///< Workers that are submitted, and have taken nothing yet.
};

}  // namespace prefab::detail
