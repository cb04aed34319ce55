#include <toolchain/syntax/scratch.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

Scratch::Scratch(std::string_view original) : original_size_(original.size()), gaps_{{0, 0}} {
  text.reserve(original.size() + 1);
  for (std::size_t start = 0; start < original.size();) {
    std::size_t end = start;
    while (end < original.size() && original[end] != '\n' && original[end] != '\r') ++end;
    std::string_view line = original.substr(start, end - start);
    // A byte-order mark may start any line, as it does in files that were joined together.
    while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.find_first_not_of(" \t") == std::string_view::npos) line.remove_prefix(line.size());
    if (const std::size_t gap = end - line.size() - text.size(); gap != gaps_.back().second)
      gaps_.emplace_back(text.size(), gap);
    text += line;
    // A block scalar on the last line must read the same with and without a final newline.
    if (end < original.size() || !line.empty()) text += '\n';
    start = end + (original.substr(end).starts_with("\r\n") ? 2 : 1);
  }
}

std::optional<SyntaxError> Scratch::mask_bad_characters() {
  std::optional<SyntaxError> first;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] >= ' ' && text[at] <= '~') || text[at] == '\n' || text[at] == '\t') continue;
    const std::string_view rest = std::string_view(text).substr(at);
    const auto [code, size, valid] = first_character(rest);
    if (!valid || (code < 0xA0 && code != 0x85)) {
      const auto number = static_cast<std::uint32_t>(code);
      if (!first && !valid) {
        first = check_utf8(text);
      } else if (!first) {
        first = {at,
                 fmt::format("the control character U+{:04X} cannot stand in a YAML file", number),
                 fmt::format("delete it, or write \\x{:02x} in double quotes", number)};
      }
      text.replace(at, size, size, masked_mistake);
    }
    at += size - 1;
  }
  return first;
}

std::uint32_t Scratch::original(std::size_t offset) const {
  const bool is_near = gaps_[last_gap_].first <= offset &&
                       (last_gap_ + 1 == gaps_.size() || offset < gaps_[last_gap_ + 1].first);
  if (!is_near) {
    const auto after = std::partition_point(gaps_.begin(), gaps_.end(),
                                            [&](const auto& gap) { return gap.first <= offset; });
    last_gap_ = after - gaps_.begin() - 1;
  }
  return static_cast<std::uint32_t>(std::min(offset + gaps_[last_gap_].second, original_size_));
}

TextRange Scratch::original(std::size_t begin, std::size_t end) const {
  const std::uint32_t first = original(begin);
  if (end <= begin) return {first, first};
  return {first, std::min(original(end - 1) + 1, static_cast<std::uint32_t>(original_size_))};
}

}  // namespace prefab::toolchain
