#include <prefab/bundle/detail/checksum.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace prefab::detail {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
#if defined(PREFAB_AVX2_CHECKSUM)
  if (__builtin_cpu_supports("avx2")) return hash_bytes_avx2(bytes.data(), bytes.size(), seed);
#endif
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace prefab::detail
