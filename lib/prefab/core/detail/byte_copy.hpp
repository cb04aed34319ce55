#pragma once

#include <cstddef>
#include <vector>

#include <prefab/core/detail/bytes.hpp>

namespace prefab::detail {

/// A copy of an array, whose memory serves for the next copy too.
class ByteCopy {
 public:
  template <class T>
  void take(const T* first, std::size_t count) {
    const auto* const bytes = reinterpret_cast<const std::byte*>(first);
    const std::size_t size = count * sizeof(T);
    if (size > bytes_.capacity()) {
      bytes_.clear();
      bytes_.reserve(size + size / 4);
    }
    bytes_.assign(bytes, bytes + size);
  }
  template <class T>
  void put_back(T* first) const {
    copy_bytes(reinterpret_cast<std::byte*>(first), bytes_.data(), bytes_.size());
  }
  std::size_t size() const { return bytes_.size(); }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace prefab::detail
