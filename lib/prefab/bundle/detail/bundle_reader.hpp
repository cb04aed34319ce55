#pragma once

#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/layers.hpp>
#include <prefab/bundle/library.hpp>

namespace prefab::detail {

class StreamedData;

/// A bundle that has been checked, and is in no library yet.
struct CheckedBundle {
  std::vector<StoredPrefab> prefabs;  ///< Sorted by name.
  std::vector<Asset> assets;          ///< In any order; some may be null, or there twice.
  LayerRecord layer{};
  std::vector<MigrationNote> notes;
  std::shared_ptr<const StreamedData> streamed{};
};

/// With `is_last_use`, it may change a body that was decompressed, which cannot be read again then.
CheckedBundle read_bundle(const Registry& registry, const Body& body, const LoadOptions& options,
                          bool is_last_use = false);

/// Refuses a buffer that expands past the limits in `options`.
void check_limits(const BufferData& data, const LoadOptions& options);

}  // namespace prefab::detail
