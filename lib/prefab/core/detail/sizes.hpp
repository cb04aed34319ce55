// Files and limits count in 64 bits, and a target may have only 32 for its sizes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include <prefab/core/error.hpp>

namespace prefab::detail {

/// A limit on bytes, cut to what this target can hold in one block. A few sizes that are each
/// within it can be added up with no overflow.
constexpr std::size_t within_reach(std::uint64_t limit) {
  constexpr std::uint64_t most = std::uint64_t{1} << (sizeof(std::size_t) < 8 ? 30U : 60U);
  return static_cast<std::size_t>(std::min(limit, most));
}

/// For a number that was checked against the size of something in memory.
inline std::size_t to_size(std::uint64_t checked) {
  const auto size = static_cast<std::size_t>(checked);
  expect(size == checked, "a size was narrowed before it was checked");
  return size;
}

/// The size of `count` things of `each`, which are about to be allocated. Where 32 bits cannot
/// count that, it throws `std::bad_alloc`.
inline std::size_t size_of_many(std::size_t count, std::size_t each) {
  const std::uint64_t size = std::uint64_t{count} * each;
  if (sizeof(std::size_t) < 8 && size > within_reach(size)) throw std::bad_alloc();
  return static_cast<std::size_t>(size);
}

}  // namespace prefab::detail
