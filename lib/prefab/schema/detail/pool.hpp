#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>

#include <prefab/core/detail/arena.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab::detail {

/// Owns the data behind a registry's handles, each distinct piece once. Thread-safe.
class Pool {
 public:
  /// Null for no items.
  const Blob* intern(std::span<const std::byte> items, std::size_t count);
  /// `name` is from this pool.
  PrefabSlot* slot(Text name);

  /// Goes up whenever a prefab is unloaded or replaced, so that worlds know to let go of it.
  std::atomic<std::uint64_t> retirements{0};

 private:
  std::mutex mutex_;
  Arena arena_;
  std::unordered_multimap<std::string_view, const Blob*> blobs_;
  std::deque<PrefabSlot> slots_;
  std::unordered_map<const char*, PrefabSlot*> slots_by_name_;
};

}  // namespace prefab::detail
