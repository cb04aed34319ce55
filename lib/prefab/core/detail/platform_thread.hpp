#pragma once

#include <thread>
#include <utility>

namespace prefab::detail {

/// Without threads, the work that would have one of its own is done by the thread that asks for it.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// A thread that is joined when it is destroyed. Older releases of libc++ have no `std::jthread`.
class JoiningThread : public std::thread {
 public:
  using std::thread::thread;
  JoiningThread(JoiningThread&&) = default;
  JoiningThread& operator=(JoiningThread other) noexcept {
    swap(other);
    return *this;
  }
  ~JoiningThread() {
    if (joinable()) join();
  }
};

}  // namespace prefab::detail
