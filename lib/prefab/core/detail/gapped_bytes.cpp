#include <prefab/core/detail/gapped_bytes.hpp>

#include <cstring>

namespace prefab::detail {

void GappedBytes::grow(Page& page, std::uint32_t capacity) const {
  AlignedBytes values(capacity * value_size_, alignment_);
  copy_bytes(values.data(), page.values.data(), page.capacity * value_size_);
  page.values = std::move(values);
  page.capacity = capacity;
}

std::byte* GappedBytes::insert(std::uint32_t index) {
  if (std::byte* present = find(index)) return present;
  if (index / page_size >= pages_.size()) pages_.resize(index / page_size + 1);
  Page& page = pages_[index / page_size];
  if (static_cast<std::uint32_t>(std::popcount(page.present)) == page.capacity) {
    grow(page, std::max(1U, page.capacity * 4));
  }
  std::byte* value = place(page, index);
  std::memmove(value + value_size_, value, bytes_from(page, index));
  page.present |= bit(index);
  ++size_.value;
  return value;
}

bool GappedBytes::erase(std::uint32_t index) {
  std::byte* value = find(index);
  if (value == nullptr) return false;
  Page& page = pages_[index / page_size];
  page.present &= ~bit(index);
  std::memmove(value, value + value_size_, bytes_from(page, index));
  --size_.value;
  return true;
}

void GappedBytes::reserve_for(const GappedBytes& other) {
  if (pages_.size() < other.pages_.size()) pages_.resize(other.pages_.size());
  for (std::size_t index = 0; index < other.pages_.size(); ++index) {
    const Page& theirs = other.pages_[index];
    if (static_cast<std::uint32_t>(std::popcount(theirs.present)) > pages_[index].capacity)
      grow(pages_[index], theirs.capacity);
  }
}

void GappedBytes::assign(const GappedBytes& other) noexcept {
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    Page& page = pages_[index];
    page.present = index < other.pages_.size() ? other.pages_[index].present : 0;
    if (page.present != 0)
      copy_bytes(page.values.data(), other.pages_[index].values.data(), bytes_from(page, 0));
  }
  size_.value = other.size();
}

void GappedBytes::shrink_to_fit() {
  for (Page& page : pages_) {
    if (page.present == 0) page = {};
  }
  while (!pages_.empty() && pages_.back().present == 0) pages_.pop_back();
  pages_.shrink_to_fit();
}

}  // namespace prefab::detail
