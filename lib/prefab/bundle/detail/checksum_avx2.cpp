// This file alone is compiled with AVX2. It must call no inline function that other files share, or
// the linker might keep this copy for them too; xxHash's are all static.
#include <prefab/bundle/detail/checksum.hpp>

#if defined(PREFAB_AVX2_CHECKSUM)
#define XXH_INLINE_ALL
#define XXH_PREFETCH_DIST 2048
#include <xxhash.h>

std::uint64_t prefab::detail::hash_bytes_avx2(const std::byte* bytes, std::size_t size,
                                              std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}
#endif
