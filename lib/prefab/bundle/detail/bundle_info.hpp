#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/bundle/detail/layers.hpp>
#include <prefab/bundle/library.hpp>

namespace prefab::detail {

/// A save is a bundle that has a prefab of this name, which is for `load_world` alone.
inline constexpr std::string_view save_details_name = "(details of a save)";

/// What a bundle says of itself.
struct BundleInfo {
  std::uint32_t version = 0;
  bool compressed = false;
  std::uint64_t body_size = 0;      ///< Once decompressed.
  std::uint64_t metadata_size = 0;  ///< The part of the body that is not command streams.
  /// The types that it uses, with no defaults. A library made from them can load it.
  Schema schema;
  LayerRecord layer{};
  std::uint64_t sources_size = 0;  ///< As stored. 0 if it keeps none.
};

Result<BundleInfo> read_bundle_info(std::span<const std::byte> bytes,
                                    const LoadOptions& options = {});

}  // namespace prefab::detail
