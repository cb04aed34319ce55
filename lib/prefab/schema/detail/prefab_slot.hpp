#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <prefab/schema/handles.hpp>

namespace prefab::detail {

/// A buffer, or the way to one: see command/detail/stored_buffer.hpp.
struct StoredBuffer {
  static constexpr std::uint32_t built = ~std::uint32_t{0};

  std::shared_ptr<const void> owner;  ///< A `BufferData`, or `DeferredBuffers`, or null for none.
  std::uint32_t number = built;       ///< Among the latter.
};

/// What a `PrefabRef` points at: a name, and whichever buffer is loaded under it. A world caches
/// what it has worked out for a prefab, and needs only `version` to see that this is still current.
struct PrefabSlot {
  Text name;
  std::uint32_t id = 0;  ///< Dense, from 0, within the registry.
  std::atomic<std::uint64_t> version{0};

  StoredBuffer current() const {
    const std::scoped_lock lock(mutex_);
    return buffer_;
  }

  void replace(StoredBuffer buffer) noexcept {
    const std::scoped_lock lock(mutex_);
    std::swap(buffer_, buffer);
    version.fetch_add(1, std::memory_order_release);
    for (PrefabSlot* old : old_names_) old->version.fetch_add(1, std::memory_order_release);
  }

  /// While `old` has no buffer of its own, it may stand for this one, and so changes with it.
  void add_old_name(PrefabSlot& old) {
    const std::scoped_lock lock(mutex_);
    if (std::find(old_names_.begin(), old_names_.end(), &old) == old_names_.end())
      old_names_.push_back(&old);
    old.renamed_to.store(this, std::memory_order_release);
  }
  std::atomic<PrefabSlot*> renamed_to{nullptr};

 private:
  mutable std::mutex mutex_;
  StoredBuffer buffer_;
  std::vector<PrefabSlot*> old_names_;
};

}  // namespace prefab::detail
