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
  std::vector<NamedBuffer> prefabs;  ///< Sorted by name.
  std::vector<Asset> assets;         ///< In any order; some may be null, or there twice.
  LayerRecord layer{};
  std::vector<MigrationNote> notes;
  std::shared_ptr<const StreamedData> streamed{};
};

CheckedBundle read_bundle(const Registry& registry, const Body& body, const LoadOptions& options);

/// Refuses a buffer that expands past the limits in `options`.
void check_limits(const BufferData& data, const LoadOptions& options);

}  // namespace prefab::detail
