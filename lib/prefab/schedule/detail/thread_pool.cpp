#include <prefab/schedule/detail/thread_pool.hpp>

#include <prefab/core/detail/failure.hpp>

namespace prefab::detail {

ThreadPool::ThreadPool(std::size_t concurrency) {
  queued_.reserve(concurrency);
  const OnFailure release_started([this] { end(); });
  while (has_threads && threads_.size() + 1 < concurrency)
    threads_.emplace_back([this] { serve(); });
}

void ThreadPool::submit(Job job) noexcept {
  {
    const std::scoped_lock lock(mutex_);
    queued_.push_back(job);
    ++unfinished_;
  }
  wake_thread_.notify_one();
  wake_waiter_.notify_one();
}

void ThreadPool::wait() noexcept {
  std::unique_lock lock(mutex_);
  while (unfinished_ != 0) {
    if (queued_.empty()) {
      wake_waiter_.wait(lock);
    } else {
      run_next(lock);
    }
  }
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    if (queued_.empty()) {
      wake_thread_.wait(lock);
    } else {
      run_next(lock);
    }
  }
}

void ThreadPool::run_next(std::unique_lock<std::mutex>& lock) {
  const Job job = queued_.back();
  queued_.pop_back();
  lock.unlock();
  job();
  lock.lock();
  if (--unfinished_ == 0) wake_waiter_.notify_one();
}

void ThreadPool::end() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  wake_thread_.notify_all();
}

}  // namespace prefab::detail
