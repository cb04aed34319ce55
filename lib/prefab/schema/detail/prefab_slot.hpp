#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include <prefab/schema/handles.hpp>

namespace prefab::detail {

/// What a `PrefabRef` points at: a name, and whichever buffer is loaded under it. A world caches
/// what it has worked out for a prefab, and needs only `version` to see that this is still current.
struct PrefabSlot {
  Text name;
  std::uint32_t id = 0;  ///< Dense, from 0, within the registry.
  std::atomic<std::uint64_t> version{0};

  /// A `BufferData` or null, and the version that it is.
  std::pair<std::shared_ptr<const void>, std::uint64_t> current() const {
    const std::scoped_lock lock(mutex_);
    return {buffer_, version.load(std::memory_order_relaxed)};
  }

  void replace(std::shared_ptr<const void> buffer) noexcept {
    const std::scoped_lock lock(mutex_);
    buffer_.swap(buffer);
    version.fetch_add(1, std::memory_order_release);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const void> buffer_;
};

}  // namespace prefab::detail
