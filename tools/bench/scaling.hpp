// Work whose cost must grow no faster than its size. Each row runs at a size and at ten times that,
// and ratios.py holds the second to 12 times the first. A row is a function and a `SCALING` line.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>

#define SCALING(name, size)    \
  BENCHMARK(name)              \
      ->Name("scaling/" #name) \
      ->Arg(size)              \
      ->Arg(10 * (size))       \
      ->Unit(benchmark::kMicrosecond)

namespace bench {

inline std::size_t size_of(const benchmark::State& state) {
  return static_cast<std::size_t>(state.range(0));
}

}  // namespace bench
