// The C++ types of the language's inline values. An `array<T>` is a `std::array`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <prefab/core/error.hpp>

namespace prefab {

struct Vec2 {
  float x = 0, y = 0;
  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  friend bool operator==(const Vec3&, const Vec3&) = default;
};

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;
  friend bool operator==(const Vec4&, const Vec4&) = default;
};

struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  friend bool operator==(const Quat&, const Quat&) = default;
};

struct Color {
  float r = 1, g = 1, b = 1, a = 1;
  friend bool operator==(const Color&, const Color&) = default;
};

/// A `list<T>` with a `capacity`: it lies inside its component, and each instance has its own.
template <class T, std::size_t Capacity>
class InlineList {
 public:
  constexpr InlineList() = default;
  constexpr InlineList(std::initializer_list<T> items) {
    if (items.size() > Capacity) detail::panic("an inline list was given more items than fit");
    for (const T& item : items) items_[size_++] = item;
  }

  static constexpr std::size_t capacity() { return Capacity; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }

  constexpr T* begin() { return items_.data(); }
  constexpr T* end() { return begin() + size_; }
  constexpr const T* begin() const { return items_.data(); }
  constexpr const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) { return items_[checked(index)]; }
  const T& operator[](std::size_t index) const { return items_[checked(index)]; }

  /// Returns false, and changes nothing, if the list is full.
  [[nodiscard]] constexpr bool push_back(const T& item) {
    if (size_ == Capacity) return false;
    items_[size_++] = item;
    return true;
  }

  /// Keeps the order of the other items.
  void erase(std::size_t index) {
    for (std::size_t next = checked(index) + 1; next < size_; ++next)
      items_[next - 1] = items_[next];
    --size_;
  }

  constexpr void clear() { size_ = 0; }

  friend constexpr bool operator==(const InlineList& left, const InlineList& right) {
    if (left.size_ != right.size_) return false;
    for (std::size_t index = 0; index < left.size_; ++index) {
      if (!(left.items_[index] == right.items_[index])) return false;
    }
    return true;
  }

 private:
  std::size_t checked(std::size_t index) const {
    detail::expect(index < size_, "an index is past the end of an inline list");
    return index;
  }

  std::uint32_t size_ = 0;
  std::array<T, Capacity> items_{};
};

}  // namespace prefab
