// Reading, writing and copying raw memory: the casts that type-erased storage needs, in one place.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(_MSC_VER)
#define PREFAB_INLINE __forceinline
#define PREFAB_NOINLINE __declspec(noinline)
#define PREFAB_INLINE_LAMBDA
#define PREFAB_FLATTEN
#define PREFAB_PURE
#define PREFAB_UNREACHABLE() __assume(false)
#define PREFAB_UNROLL
#else
#define PREFAB_INLINE inline __attribute__((always_inline))
#define PREFAB_NOINLINE __attribute__((noinline))
#define PREFAB_INLINE_LAMBDA __attribute__((always_inline))
#define PREFAB_FLATTEN __attribute__((flatten))
/// The function writes nothing, so a loop that may call it need not read its own state again.
#define PREFAB_PURE __attribute__((pure))
#define PREFAB_UNREACHABLE() __builtin_unreachable()
#define PREFAB_UNROLL _Pragma("GCC unroll 8")
#endif

namespace prefab::detail {

static_assert(std::endian::native == std::endian::little, "prefab needs a little-endian target");

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <class T>
void store(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

template <class T>
const std::byte* bytes_of(const T& value) {
  return reinterpret_cast<const std::byte*>(&value);
}

/// Views suitably aligned storage as the trivially copyable objects that were copied into it.
template <class T>
PREFAB_INLINE T* objects_at(std::byte* bytes) {
  return reinterpret_cast<T*>(bytes);
}
template <class T>
PREFAB_INLINE const T* objects_at(const std::byte* bytes) {
  return reinterpret_cast<const T*>(bytes);
}

/// Starts to load the memory `ahead` bytes on, which need not be valid.
PREFAB_INLINE void prefetch([[maybe_unused]] const void* place,
                            [[maybe_unused]] std::size_t ahead) {
#if defined(__GNUC__)
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + ahead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past the end of its block.
  __builtin_prefetch(reinterpret_cast<const void*>(address));
#endif
}

/// `alignment` is a power of two.
template <class T>
constexpr T align_up(T size, std::size_t alignment) {
  return static_cast<T>((size + alignment - 1) & ~static_cast<T>(alignment - 1));
}

/// `memcpy` for the sizes that components have, where the call would cost more than the copy.
/// With a size of zero the pointers may be null.
PREFAB_INLINE void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) {
  if (size >= 16) {
    if (size > 256) {
      std::memcpy(to, from, size);
      return;
    }
    const std::size_t last = size - 16;
    std::memcpy(to, from, 16);
    if (size > 32) {
      std::memcpy(to + 16, from + 16, 16);
      for (std::size_t at = 32; at < last; at += 16) std::memcpy(to + at, from + at, 16);
    }
    std::memcpy(to + last, from + last, 16);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size != 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

/// The same for a value that was written a moment ago, in words of 8 bytes. A load that spans two
/// such stores would have to wait until they, and all stores before them, have reached the cache.
PREFAB_INLINE void copy_fresh_bytes(std::byte* to, const std::byte* from, std::size_t size) {
  if ((size & ~std::size_t{12}) == 0) [[likely]] {
    if ((size & 8U) != 0) std::memcpy(to, from, 8);
    if ((size & 4U) != 0) std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size == 16) {
    std::memcpy(to, from, 8);
    std::memcpy(to + 8, from + 8, 8);
  } else if (size < 4) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  } else {
    // With steps of mixed lengths, no compiler makes this a call, which would cost the others too.
    for (std::size_t at = 0; at < size;) {
      if (size - at >= 8) {
        std::memcpy(to + at, from + at, 8);
        at += 8;
      } else if (size - at >= 4) {
        std::memcpy(to + at, from + at, 4);
        at += 4;
      } else {
        to[at] = from[at];
        ++at;
      }
    }
  }
}

/// Copies `count` values of `size` bytes. On each side, one starts a stride after the last.
void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from,
                  std::size_t from_stride, std::size_t size, std::size_t count);

}  // namespace prefab::detail
