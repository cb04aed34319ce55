#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/core/result.hpp>

namespace prefab {

/// The latest version of the file format. This release reads it and every earlier one, and writes
/// each bundle in the earliest that can hold it.
inline constexpr std::uint32_t format_version = 2;

struct NamedBuffer {
  std::string name;
  Buffer buffer;
};

struct BakeOptions {
  /// zstd's level, up to 22. With 0 the bundle is not compressed.
  int level = 3;
  /// Without this, calls are kept and each sub-buffer is stored once: the bundle is smaller, and a
  /// prefab is flattened when it is first spawned.
  bool flatten = true;
};

/// The bytes of a bundle. Each buffer must be relative and self-contained, and hold only valid
/// values of types that have a schema. Equal prefabs give equal bytes, in whatever order they come.
Result<std::vector<std::byte>> bake(std::span<const NamedBuffer> prefabs,
                                    const BakeOptions& options = {});

}  // namespace prefab
