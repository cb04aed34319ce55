#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/bundle/detail/bundle_info.hpp>

namespace prefab::review::detail {

/// Takes a long report piece by piece.
using Sink = std::function<void(std::string_view)>;

/// A bundle loaded with no game at hand, into a library made from its own table of types.
struct BundleFile {
  prefab::detail::BundleInfo info;
  Library library;
  Bundle bundle;
  std::size_t size = 0;  ///< As stored.

  static Result<BundleFile> open(std::span<const std::byte> bytes, const LoadOptions& options = {});
  /// Errors name the file.
  static Result<BundleFile> open(const std::filesystem::path& path,
                                 const LoadOptions& options = {});

  /// The prefabs with these names, each once, or with none all of them.
  Result<std::vector<Prefab>> select(std::span<const std::string> names) const;
};

}  // namespace prefab::review::detail
