#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <string_view>

#include <vector>

#include <prefab/core/detail/arena.hpp>
#include <prefab/core/entity.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab::detail {

class AddressRange;
struct BufferData;
class StreamedData;

/// Gives each recording of a registry a stamp of its own for its relative handles, until 2^31 have
/// been given. Each registry starts at another one. Thread-safe.
class Stamps {
 public:
  std::uint32_t next() {
    const std::uint64_t turn = first_ + given_.fetch_add(1, std::memory_order_relaxed);
    return last_generation + 1 + static_cast<std::uint32_t>(turn % count);
  }
  /// Whether a recording may have made this handle.
  bool may_have_made(Entity entity) const {
    if (entity.generation == relative_generation) return true;
    const std::uint64_t turn = (entity.generation - last_generation - 1 + count - first_) % count;
    return is_relative(entity) && turn < given_.load(std::memory_order_relaxed);
  }

 private:
  static constexpr std::uint64_t count = relative_generation - last_generation - 1;
  const std::uint64_t first_ =
      reinterpret_cast<std::uintptr_t>(this) * std::uint64_t{0x9E37'79B9} % count;
  std::atomic<std::uint64_t> given_{0};
};

/// Owns the data behind a registry's handles, each distinct piece once. Thread-safe.
class Pool {
 public:
  /// Null for no items.
  const Blob* intern(std::span<const std::byte> items, std::size_t count);
  /// The same for many texts, with fewer turns of the lock.
  std::vector<const Blob*> intern(std::span<const std::string_view> texts);
  /// Says that `count` are about to be interned, which take about `size` bytes as blobs.
  void reserve(std::size_t count, std::size_t size);
  /// The name is not empty.
  PrefabSlot* slot(std::string_view name);
  /// Null unless `slot` has made one.
  PrefabSlot* find_slot(std::string_view name);
  /// Room for this many bytes that can be given back. Null if there are no addresses to spare.
  std::shared_ptr<StreamedData> make_streamed_data(std::size_t size);

  /// Goes up whenever a prefab is unloaded or replaced, so that worlds know to let go of it.
  std::atomic<std::uint64_t> retirements{0};
  /// The `share_buffer` of the code that made the library. A plugin has a copy of its own, but a
  /// world may keep a buffer, and so call what made it, after the plugin has gone.
  std::shared_ptr<const BufferData> (*share_buffer)(BufferData&& data) = nullptr;
  Stamps stamps;

 private:
  struct Entry {
    const Blob* blob = nullptr;  ///< The size of its items, in bytes, lies in front of it.
    std::uint32_t hash = 0;
    std::uint32_t slot = 0;  ///< 1 + the id of the slot whose name it is, or 0.
  };

  // The caller of these holds the mutex.
  void make_room(std::size_t count);
  /// The entry for these items, or the blank one where that belongs.
  Entry& place_of(std::span<const std::byte> items, std::size_t count, std::uint32_t hash);
  Entry& find_or_add(std::span<const std::byte> items, std::size_t count);

  std::mutex mutex_;
  Arena arena_;
  std::vector<Entry> blobs_;  ///< Open addressing; a power of two in size, and at most 3/4 full.
  std::size_t blob_count_ = 0;
  std::deque<PrefabSlot> slots_;

  std::vector<std::shared_ptr<AddressRange>> ranges_;
  std::size_t range_used_ = 0;  ///< Of the last.
  std::size_t range_size_ = 0;
};

}  // namespace prefab::detail
