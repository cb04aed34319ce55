#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include <prefab/core/detail/arena.hpp>

namespace prefab::toolchain {

/// Holds the many small objects that all live as long as one project. Nothing in it moves or is
/// destroyed. For one thread at a time.
class Arena {
 public:
  template <class T>
  std::span<T> array(std::size_t count) {
    T* items = allocate<T>(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  T* make(const T& value) {
    return std::construct_at(allocate<T>(1), value);
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    T* copies = allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copies);
    return {copies, items.size()};
  }

  std::string_view keep(std::string_view text) {
    return {copy(std::span<const char>(text)).data(), text.size()};
  }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): arrays of pointers are meant.
    return prefab::detail::objects_at<T>(memory_.allocate(count * sizeof(T)));
  }

  prefab::detail::Arena memory_;
};

}  // namespace prefab::toolchain
