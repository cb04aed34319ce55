#include <prefab/core/detail/arena.hpp>

#include <algorithm>

#include <prefab/core/detail/platform_memory.hpp>

namespace prefab::detail {

void Arena::reserve(std::size_t size) {
  if (size <= room_in_chunk()) return;
  open_chunk(align_up(size, 8));
  populate_pages(next_, size);
}

void Arena::open_chunk(std::size_t size) {
  if (opened_ == chunks_.size() || chunks_[opened_].size < size) {
    // Most buffers are tiny and a few are huge, so chunks start small and double up to 1 MiB.
    size = std::max(size, std::size_t{256} << std::min<std::size_t>(opened_, 12));
    Chunk chunk{std::unique_ptr<std::byte[]>(new std::byte[size + slack]), size};
    if (opened_ == chunks_.size()) {
      chunks_.push_back(std::move(chunk));
    } else {
      chunks_[opened_] = std::move(chunk);
    }
  }
  const Chunk& chunk = chunks_[opened_++];
  next_ = chunk.bytes.get();
  end_ = next_ + chunk.size;
}

void Arena::swap(Arena& other) noexcept {
  std::swap(next_, other.next_);
  std::swap(end_, other.end_);
  std::swap(opened_, other.opened_);
  chunks_.swap(other.chunks_);
}

}  // namespace prefab::detail
