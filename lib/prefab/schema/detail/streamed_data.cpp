#include <prefab/schema/detail/streamed_data.hpp>

#include <cstdint>
#include <utility>

namespace prefab::detail {

StreamedData::StreamedData(std::shared_ptr<AddressRange> range, std::size_t offset,
                           std::size_t size)
    : range_(std::move(range)), offset_(offset), size_(size) {
  range_->commit(offset_, size_);
}

const Blob* StreamedData::add(std::span<const std::byte> items, std::size_t count) {
  if (count == 0) return nullptr;
  expect(room_for(items.size()) <= size_ - used_, "a streamed bundle's data was miscounted");
  std::byte* const place = range_->data() + offset_ + used_;
  used_ += room_for(items.size());
  store(place, Blob{count});
  copy_bytes(place + sizeof(Blob), items.data(), items.size());  // The zero byte is there already.
  return objects_at<Blob>(place);
}

bool StreamedData::may_be_named_in(std::span<const std::byte> bytes) const {
  const auto first = reinterpret_cast<std::uintptr_t>(range_->data() + offset_);
  for (std::size_t at = 0; at + sizeof(Text) <= bytes.size(); at += alignof(Text)) {
    if (load<std::uintptr_t>(&bytes[at]) - first < used_) return true;
  }
  return false;
}

}  // namespace prefab::detail
