#include <prefab/schema/detail/pool.hpp>

#include <algorithm>
#include <cstring>

#include <prefab/schema/detail/streamed_data.hpp>

namespace prefab::detail {

const Blob* Pool::intern(std::span<const std::byte> items, std::size_t count) {
  if (count == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  // Equal bytes may be lists of different lengths, such as four u8 and one u32.
  const auto [first, last] = blobs_.equal_range({objects_at<char>(items.data()), items.size()});
  for (auto same = first; same != last; ++same) {
    if (same->second->count == count) return same->second;
  }
  std::byte* bytes = arena_.allocate(sizeof(Blob) + items.size() + 1);
  store(bytes, Blob{count});
  std::memcpy(bytes + sizeof(Blob), items.data(), items.size());
  bytes[sizeof(Blob) + items.size()] = std::byte{0};
  const Blob* blob = objects_at<Blob>(bytes);
  blobs_.emplace(std::string_view(objects_at<char>(blob->items()), items.size()), blob);
  return blob;
}

PrefabSlot* Pool::slot(Text name) {
  const std::scoped_lock lock(mutex_);
  PrefabSlot*& slot = slots_by_name_[name.begin()];
  if (slot == nullptr) {
    slot = &slots_.emplace_back();
    slot->name = name;
    slot->id = static_cast<std::uint32_t>(slots_.size() - 1);
  }
  return slot;
}

std::shared_ptr<StreamedData> Pool::make_streamed_data(std::size_t size) {
  size = align_up(std::max<std::size_t>(size, 1), AddressRange::granule);
  const std::scoped_lock lock(mutex_);
  if (size > range_size_ - range_used_) {
    const std::size_t range_size = std::max(size, std::size_t{256} << 20U);
    auto range = std::make_shared<AddressRange>(range_size);
    if (range->data() == nullptr) return nullptr;
    ranges_.push_back(std::move(range));
    range_size_ = range_size;
    range_used_ = 0;
  }
  auto data = std::make_shared<StreamedData>(ranges_.back(), range_used_, size);
  range_used_ += size;
  return data;
}

}  // namespace prefab::detail
