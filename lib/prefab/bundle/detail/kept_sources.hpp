// The files that a bundle was compiled from. They follow it in an envelope of their own, so loading
// its prefabs never reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <prefab/core/result.hpp>

namespace prefab::detail {

struct KeptSource {
  std::string name;  ///< A relative path with '/', none of whose steps is empty, '.' or '..'.
  bool is_table = false;
  std::string bytes;

  friend auto operator<=>(const KeptSource&, const KeptSource&) = default;
};

/// Their order makes no difference.
Result<std::vector<std::byte>> pack_sources(std::vector<KeptSource> sources, int level);

/// From a whole bundle. Fails with `ErrorCode::not_found` if it has none.
Result<std::vector<KeptSource>> unpack_sources(std::span<const std::byte> bundle,
                                               std::uint64_t max_bytes);

}  // namespace prefab::detail
