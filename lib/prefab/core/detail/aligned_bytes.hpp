#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <prefab/core/detail/bytes.hpp>

namespace prefab::detail {

/// Owns uninitialized memory, whose pages cost nothing until they are written.
class AlignedBytes {
 public:
  AlignedBytes() = default;
  AlignedBytes(std::size_t size, std::size_t alignment)
      : owned_(new std::byte[size + (alignment > alignof(std::max_align_t) ? alignment : 0)]) {
    const auto address = reinterpret_cast<std::uintptr_t>(owned_.get());
    data_ = owned_.get() + (align_up(address, alignment) - address);
  }

  std::byte* data() const { return data_; }

 private:
  std::unique_ptr<std::byte[]> owned_;
  std::byte* data_ = nullptr;
};

}  // namespace prefab::detail
