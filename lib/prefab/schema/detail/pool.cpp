#include <prefab/schema/detail/pool.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include <prefab/schema/detail/streamed_data.hpp>

namespace prefab::detail {
namespace {

std::uint32_t hash_of(std::span<const std::byte> items) {
  return static_cast<std::uint32_t>(
      std::hash<std::string_view>()({objects_at<char>(items.data()), items.size()}));
}

}  // namespace

void Pool::make_room(std::size_t count) {
  const std::size_t needed = (blob_count_ + count) / 3 * 4 + 4;
  if (needed <= blobs_.size()) return;
  const std::size_t size = std::bit_ceil(std::max<std::size_t>(64, needed));
  std::vector<Entry> larger;
  larger.reserve(size);
  populate_pages(larger.data(), size * sizeof(Entry));
  larger.resize(size);
  for (const Entry& entry : blobs_) {
    if (entry.blob == nullptr) continue;
    std::size_t place = entry.hash;
    while (larger[place & (size - 1)].blob != nullptr) ++place;
    larger[place & (size - 1)] = entry;
  }
  blobs_.swap(larger);
}

Pool::Entry& Pool::place_of(std::span<const std::byte> items, std::size_t count,
                            std::uint32_t hash) {
  for (std::size_t place = hash;; ++place) {
    Entry& entry = blobs_[place & (blobs_.size() - 1)];
    // Equal bytes may be lists of different lengths, such as four u8 and one u32.
    if (entry.blob == nullptr ||
        (entry.hash == hash && entry.blob->count == count &&
         load<std::uint64_t>(bytes_of(*entry.blob) - sizeof(std::uint64_t)) == items.size() &&
         std::memcmp(entry.blob->items(), items.data(), items.size()) == 0)) {
      return entry;
    }
  }
}

Pool::Entry& Pool::find_or_add(std::span<const std::byte> items, std::size_t count) {
  make_room(1);
  const std::uint32_t hash = hash_of(items);
  Entry& entry = place_of(items, count, hash);
  if (entry.blob != nullptr) return entry;
  std::byte* const size = arena_.allocate(sizeof(std::uint64_t) + sizeof(Blob) + items.size() + 1);
  store(size, std::uint64_t{items.size()});
  std::byte* const blob = size + sizeof(std::uint64_t);
  store(blob, Blob{count});
  copy_bytes(blob + sizeof(Blob), items.data(), items.size());
  blob[sizeof(Blob) + items.size()] = std::byte{0};
  ++blob_count_;
  return entry = {objects_at<Blob>(blob), hash};
}

const Blob* Pool::intern(std::span<const std::byte> items, std::size_t count) {
  if (count == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  return find_or_add(items, count).blob;
}

std::vector<const Blob*> Pool::intern(std::span<const std::string_view> texts) {
  constexpr std::size_t at_once = 256;  // So that no other thread waits for long.
  std::vector<const Blob*> blobs(texts.size());
  for (std::size_t first = 0; first < texts.size(); first += at_once) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t index = first; index < std::min(first + at_once, texts.size()); ++index) {
      const std::span<const std::byte> letters = std::as_bytes(std::span(texts[index]));
      if (!letters.empty()) blobs[index] = find_or_add(letters, letters.size()).blob;
    }
  }
  return blobs;
}

void Pool::reserve(std::size_t count, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  // They may all be there already, as after a reload.
  if (count <= 2 * blob_count_) return;
  make_room(count - blob_count_);
  arena_.reserve(size + count * sizeof(std::uint64_t));
}

PrefabSlot* Pool::slot(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = find_or_add(std::as_bytes(std::span(name)), name.size());
  if (entry.slot != 0) return &slots_[entry.slot - 1];
  PrefabSlot& added = slots_.emplace_back();
  entry.slot = static_cast<std::uint32_t>(slots_.size());
  added.name = Text(entry.blob);
  added.id = entry.slot - 1;
  return &added;
}

PrefabSlot* Pool::find_slot(std::string_view name) {
  const std::span<const std::byte> letters = std::as_bytes(std::span(name));
  const std::scoped_lock lock(mutex_);
  const std::uint32_t slot =
      blobs_.empty() ? 0 : place_of(letters, name.size(), hash_of(letters)).slot;
  return slot == 0 ? nullptr : &slots_[slot - 1];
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
