// The steps of `Library::load`, for those that load otherwise: several files at once, or a save.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include <prefab/bundle/detail/bundle_reader.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {

/// A bundle on its way into a library.
struct Arrival {
  CheckedBundle checked;
  Bundle replaces;
  std::string file{};  ///< As `Layer::file`.
};

/// Unpacks and checks a bundle, and migrates it if the options allow. Throws a refusal.
Arrival read_arrival(const Registry& registry, std::span<const std::byte> bytes,
                     std::shared_ptr<const void> owner, const LoadOptions& options);

/// Keeps a file that is far too large from being read whole. Unpacking applies the exact limit.
inline std::size_t most_to_read(const LoadOptions& options) {
  return within_reach(options.max_bytes) * 2 + 4096;
}

inline Error cannot_load(const std::string& quoted_files, const Error& cause) {
  return {cause.code, "cannot load " + quoted_files + ": " + cause.message};
}

}  // namespace prefab::detail
