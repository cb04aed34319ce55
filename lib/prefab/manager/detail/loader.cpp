#include <prefab/manager/detail/loader.hpp>

#include <utility>

namespace prefab::detail {

Loader::~Loader() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  changed_.notify_all();
}

void Loader::enqueue(std::function<void()> work) {
  if (!has_threads) return work();
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = JoiningThread([this] { serve(); });
  queue_.push_back(std::move(work));
  changed_.notify_all();
}

void Loader::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return queue_.empty(); });
}

void Loader::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_ending_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const std::function<void()>& work = queue_.front();
    lock.unlock();
    work();
    lock.lock();
    queue_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace prefab::detail
