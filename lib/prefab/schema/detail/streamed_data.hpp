// The texts and lists of one streamed bundle, which end with the last that holds them.
//
// A handle is a plain pointer that a game may copy anywhere, so nothing can know of all of them.
// Instead, the data lies at addresses that are never used again. When it ends their pages are given
// back, and read as zeros from then on. No real `Blob` has a count of zero, so a handle that is
// left over finds out, and throws.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

#include <prefab/core/detail/platform_memory.hpp>
#include <prefab/schema/handles.hpp>

namespace prefab::detail {

class StreamedData {
 public:
  /// What `add` takes for items of this size.
  static std::size_t room_for(std::size_t size) { return align_up(sizeof(Blob) + size + 1, 8); }

  /// It takes over a part of the range, which is whole granules.
  StreamedData(std::shared_ptr<AddressRange> range, std::size_t offset, std::size_t size);
  StreamedData(const StreamedData&) = delete;
  StreamedData& operator=(const StreamedData&) = delete;
  ~StreamedData() { range_->retire(offset_, size_); }

  /// Null for no items. There must be room.
  const Blob* add(std::span<const std::byte> items, std::size_t count);
  /// Whether any aligned word of these bytes might be a handle to this data.
  bool may_be_named_in(std::span<const std::byte> bytes) const;

  /// From then on, a world lets go of it once it has no handle to it.
  mutable std::atomic<bool> is_unloaded{false};

 private:
  std::shared_ptr<AddressRange> range_;
  std::size_t offset_;
  std::size_t size_;
  std::size_t used_ = 0;
};

}  // namespace prefab::detail
