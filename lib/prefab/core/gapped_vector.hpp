#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include <prefab/core/detail/gapped_bytes.hpp>
#include <prefab/core/error.hpp>

namespace prefab {

/// A vector with gaps: values at consecutive indices lie side by side in runs, and an index with no
/// value costs half a byte. A run never crosses a multiple of 64, which bounds the cost of an
/// insert. Inserting and erasing invalidate pointers. It is what backs `storage: gapped`.
template <class T>
class GappedVector {
  static_assert(std::is_trivially_copyable_v<T>, "a GappedVector moves its values as bytes");

 public:
  std::size_t size() const { return bytes_.size(); }
  bool empty() const { return size() == 0; }
  bool contains(std::uint32_t index) const { return bytes_.find(index) != nullptr; }

  T* try_get(std::uint32_t index) { return detail::objects_at<T>(bytes_.find(index)); }
  const T* try_get(std::uint32_t index) const { return detail::objects_at<T>(bytes_.find(index)); }
  /// Throws `Exception` if there is no value at `index`.
  T& get(std::uint32_t index) { return found(index); }
  const T& get(std::uint32_t index) const { return found(index); }

  /// Inserts, or overwrites.
  T& set(std::uint32_t index, T value) {
    std::byte* place = bytes_.insert(index);
    detail::store(place, value);
    return *detail::objects_at<T>(place);
  }
  /// Returns false if there was no value.
  bool erase(std::uint32_t index) { return bytes_.erase(index); }

  /// Calls `visit(first_index, span)` for each run, in order. It may not insert or erase.
  template <class Visit>
  void each_run(Visit&& visit) {
    runs<T>(visit);
  }
  template <class Visit>
  void each_run(Visit&& visit) const {
    runs<const T>(visit);
  }

 private:
  template <class Value, class Visit>
  void runs(Visit& visit) const {
    bytes_.each_run(0, bytes_.extent(),
                    [&](std::uint32_t first, std::byte* values, std::size_t count) {
                      visit(first, std::span<Value>(detail::objects_at<T>(values), count));
                    });
  }

  T& found(std::uint32_t index) const {
    std::byte* value = bytes_.find(index);
    if (value == nullptr) {
      detail::throw_error(
          {ErrorCode::not_found, "there is no value at index " + std::to_string(index)});
    }
    return *detail::objects_at<T>(value);
  }

  detail::GappedBytes bytes_{sizeof(T), alignof(T)};
};

}  // namespace prefab
