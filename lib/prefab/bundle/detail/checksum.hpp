#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace prefab::detail {

/// XXH3, 64 bits wide.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed);

/// The same at twice the speed. It is there only if the build defines `PREFAB_AVX2_CHECKSUM`.
std::uint64_t hash_bytes_avx2(const std::byte* bytes, std::size_t size, std::uint64_t seed);

}  // namespace prefab::detail
