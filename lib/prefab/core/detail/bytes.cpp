#include <prefab/core/detail/bytes.hpp>

namespace prefab::detail {

void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from,
                  std::size_t from_stride, std::size_t size, std::size_t count) {
  const auto copy_all = [&](std::size_t known_size) PREFAB_INLINE_LAMBDA {
    PREFAB_UNROLL
    for (std::size_t index = 0; index < count; ++index) {
      copy_bytes(to + index * to_stride, from + index * from_stride, known_size);
    }
  };
  // Each of the usual sizes gets a loop of its own, with no branch in it.
  switch (size) {
    case 1: return copy_all(1);
    case 4: return copy_all(4);
    case 8: return copy_all(8);
    case 12: return copy_all(12);
    case 16: return copy_all(16);
    default: return copy_all(size);
  }
}

}  // namespace prefab::detail
