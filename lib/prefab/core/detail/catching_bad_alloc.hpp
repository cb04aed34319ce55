#pragma once

#include <new>

#include <prefab/core/error.hpp>

namespace prefab::detail {

/// Runs `work`, which returns a `Result`, and turns running out of memory into its error.
template <class Work>
auto catching_bad_alloc(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace prefab::detail
