#include <prefab/event/detail/event_queue.hpp>

#include <algorithm>

#include <prefab/core/detail/platform_memory.hpp>

namespace prefab::detail {

void EventQueue::append(const EventQueue& other, std::size_t first, std::size_t last) {
  const std::size_t size = last - first;
  reserve_more(size);
  copy_bytes(next_, other.at(first), size);
  next_ += size;
}

void EventQueue::drop_before(std::size_t first) {
  if (first != 0) next_ = std::copy(at(first), next_, at(0));
}

void EventQueue::swap(EventQueue& other) noexcept {
  bytes_.swap(other.bytes_);
  std::swap(next_, other.next_);
  std::swap(end_, other.end_);
}

void EventQueue::grow(std::size_t more) {
  const std::size_t size = byte_size();
  const std::size_t capacity = std::max({size + more, size * 2, std::size_t{256}});
  std::unique_ptr<std::byte[]> bytes(new std::byte[capacity]);
  prefer_huge_pages(bytes.get(), capacity);
  copy_bytes(bytes.get(), bytes_.get(), size);
  bytes_ = std::move(bytes);
  next_ = bytes_.get() + size;
  end_ = bytes_.get() + capacity;
}

}  // namespace prefab::detail
