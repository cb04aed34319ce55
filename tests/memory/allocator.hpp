// This test program replaces the global allocator with one that counts, and fails on demand.
#pragma once

#include <cstddef>
#include <functional>

namespace memory {

/// How many allocations `work` makes, on all threads.
std::size_t count_allocations(const std::function<void()>& work);

/// Runs `work` with every allocation after the first `allowed` failing. Returns whether any did.
bool run_out_after(std::size_t allowed, const std::function<void()>& work);

}  // namespace memory
