#include <prefab/schedule/detail/walker.hpp>

#include <algorithm>
#include <functional>

namespace prefab::detail {

Walker::Walker(const Graph& graph, std::span<Task> tasks, Frame& frame, JobSystem& jobs)
    : graph_(graph),
      tasks_(tasks),
      frame_(frame),
      jobs_(jobs),
      predecessors_(graph.count_predecessors()),
      rank_(tasks.size()),
      progress_(tasks.size()) {
  for (std::size_t rank = 0; rank < tasks.size(); ++rank) rank_[graph.order[rank]] = rank;
  ready_.reserve(tasks.size());
  ended_.reserve(tasks.size());
}

void Walker::walk() {
  for (std::size_t system = 0; system < tasks_.size(); ++system) {
    progress_[system] = {.waits_for = predecessors_[system]};
    if (predecessors_[system] == 0) release(system);
  }
  release_successors();
  idle_workers_ = std::max<std::size_t>(jobs_.concurrency(), 1) - 1;
  starting_ = 1;
  work();
  jobs_.wait();
}

void Walker::work() {
  std::unique_lock lock(mutex_);
  --starting_;
  while (!ready_.empty()) {
    const std::size_t system = graph_.order[ready_.front()];
    Task& task = tasks_[system];
    const std::size_t chunk = progress_[system].chunks_taken++;
    --ready_chunks_;
    if (chunk + 1 == task.chunk_count()) {
      std::pop_heap(ready_.begin(), ready_.end(), std::greater<>());
      ready_.pop_back();
    }
    const std::size_t claimed = claim_workers();
    lock.unlock();
    for (std::size_t index = 0; index < claimed; ++index) {
      jobs_.submit({[](void* self) { static_cast<Walker*>(self)->work(); }, this});
    }
    task.run(frame_, chunk);
    lock.lock();
    if (++progress_[system].chunks_done == task.chunk_count()) {
      ended_.push_back(system);
      release_successors();
    }
  }
  ++idle_workers_;
}

std::size_t Walker::claim_workers() {
  const std::size_t claimed =
      std::min(idle_workers_, ready_chunks_ - std::min(ready_chunks_, starting_));
  idle_workers_ -= claimed;
  starting_ += claimed;
  return claimed;
}

void Walker::release(std::size_t system) {
  const std::size_t chunks = tasks_[system].chunk_count();
  if (chunks == 0) {
    ended_.push_back(system);
    return;
  }
  ready_.push_back(rank_[system]);
  std::push_heap(ready_.begin(), ready_.end(), std::greater<>());
  ready_chunks_ += chunks;
}

void Walker::release_successors() {
  while (!ended_.empty()) {
    const std::size_t system = ended_.back();
    ended_.pop_back();
    const bool has_run = !tasks_[system].is_skipped() && tasks_[system].error() == nullptr;
    for (const Edge& edge : graph_.edges[system]) {
      if (!has_run) tasks_[edge.to].skip();
      if (--progress_[edge.to].waits_for == 0) release(edge.to);
    }
  }
}

}  // namespace prefab::detail
