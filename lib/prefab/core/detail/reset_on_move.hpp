#pragma once

#include <utility>

namespace prefab::detail {

/// A count or an index that describes a vector beside it, and so must not outlast a move of that.
template <class T, T Empty = T{}>
struct ResetOnMove {
  ResetOnMove() = default;
  ResetOnMove(const ResetOnMove&) = default;
  ResetOnMove& operator=(const ResetOnMove&) = default;
  ResetOnMove(ResetOnMove&& other) noexcept : value(std::exchange(other.value, Empty)) {}
  ResetOnMove& operator=(ResetOnMove&& other) noexcept {
    value = other.value;
    other.value = Empty;
    return *this;
  }

  T value = Empty;
};

}  // namespace prefab::detail
