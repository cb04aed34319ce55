#pragma once

#if !defined(_WIN32)
#include <sys/resource.h>

#include <csignal>

namespace prefab::test {

/// From here on this process can write no file past `size`. Trying raises SIGXFSZ.
inline void limit_file_size(void (*on_signal)(int), rlim_t size = 4096) {
  const rlimit limit{size, size};
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, on_signal);
}

}  // namespace prefab::test
#endif
