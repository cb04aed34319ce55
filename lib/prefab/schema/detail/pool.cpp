#include <prefab/schema/detail/pool.hpp>

#include <algorithm>
#include <cstring>

#include <prefab/schema/detail/streamed_data.hpp>

namespace prefab::detail {

const Blob* Pool::intern(std::span<const std::byte> items, std::size_t count) {
  if (count == 0) return nullptr;
  const std::size_t hash =
      std::hash<std::string_view>()({objects_at<char>(items.data()), items.size()});
  const std::scoped_lock lock(mutex_);
  if (2 * blob_count_ >= blobs_.size()) grow_table();
  const std::size_t mask = blobs_.size() - 1;
  std::size_t place = hash & mask;
  for (; blobs_[place].blob != nullptr; place = (place + 1) & mask) {
    const Entry& entry = blobs_[place];
    // Equal bytes may be lists of different lengths, such as four u8 and one u32.
    if (entry.hash == hash && entry.size == items.size() && entry.blob->count == count &&
        std::memcmp(entry.blob->items(), items.data(), items.size()) == 0) {
      return entry.blob;
    }
  }
  std::byte* bytes = arena_.allocate(sizeof(Blob) + items.size() + 1);
  store(bytes, Blob{count});
  std::memcpy(bytes + sizeof(Blob), items.data(), items.size());
  bytes[sizeof(Blob) + items.size()] = std::byte{0};
  const Blob* blob = objects_at<Blob>(bytes);
  blobs_[place] = {blob, items.size(), hash};
  ++blob_count_;
  return blob;
}

void Pool::grow_table() {
  std::vector<Entry> larger(std::max<std::size_t>(64, 2 * blobs_.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Entry& entry : blobs_) {
    if (entry.blob == nullptr) continue;
    std::size_t place = entry.hash & mask;
    while (larger[place].blob != nullptr) place = (place + 1) & mask;
    larger[place] = entry;
  }
  blobs_.swap(larger);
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
