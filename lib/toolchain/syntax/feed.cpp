#include <toolchain/syntax/feed.hpp>

#include <algorithm>
#include <utility>

namespace prefab::toolchain {

Feed::Feed(std::string& text, std::function<void(std::size_t)> advance)
    : text_(text), advance_(std::move(advance)) {
  std::size_t first = text.find_first_not_of(" \n");
  while (first != text.npos && text[first] == '#') {
    first = text.find_first_not_of(" \n", text.find('\n', first));
  }
  if (first == text.npos || (text[first] != '{' && text[first] != '[')) return;
  marker_ = "--- ";
  marker_at_ = text.rfind('\n', first) + 1;
}

std::size_t Feed::offset_of(int position) const {
  const auto at = static_cast<std::size_t>(std::max(position, 0));
  const std::size_t added = at <= marker_at_ ? 0 : std::min(at - marker_at_, marker_.size());
  return std::min(at - added, text_.size());
}

Feed::int_type Feed::underflow() {
  constexpr std::size_t stretch = std::size_t{1} << 20U;
  const bool marker_waits = !marker_.empty() && !marker_fed_;
  if (marker_waits && next_ == marker_at_) {
    marker_fed_ = true;
    setg(marker_.data(), marker_.data(), marker_.data() + marker_.size());
  } else {
    const std::size_t end = marker_waits ? marker_at_ : std::min(next_ + stretch, text_.size());
    if (next_ == end) return traits_type::eof();
    if (advance_) advance_(end - next_);
    setg(text_.data(), text_.data() + next_, text_.data() + end);
    next_ = end;
  }
  return traits_type::to_int_type(*gptr());
}

}  // namespace prefab::toolchain
