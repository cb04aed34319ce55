#include <toolchain/syntax/source.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view save_as_utf8 = "save the file as UTF-8";

/// A lone surrogate or an odd last byte becomes bytes that are not UTF-8, and is reported as such.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first * 256U + second : second * 256U + first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_character(text, code);
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

/// A byte-order mark may start any line, as it does in files that were joined together.
void clean_lines(std::string& text) {
  std::size_t written = 0;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    std::string_view line(text.data() + start, end - start);
    while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.find_first_not_of(" \t") == std::string_view::npos) line.remove_prefix(line.size());
    start = end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    std::string::traits_type::move(text.data() + written, line.data(), line.size());
    written += line.size();
    if (end < text.size()) text[written++] = '\n';
  }
  text.resize(written);
}

std::optional<SyntaxError> find_bad_character(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] >= ' ' && text[at] <= '~') || text[at] == '\n' || text[at] == '\t') continue;
    const auto [code, size, valid] = first_character(text.substr(at));
    const auto number = static_cast<std::uint32_t>(code);
    if (!valid) {
      return SyntaxError{
          at, fmt::format("the byte 0x{:02X} is not UTF-8; the file may be Latin-1", number),
          std::string(save_as_utf8)};
    }
    if (code == 0 && at < 4) {
      return SyntaxError{
          at,
          "a NUL control character: the file is binary, UTF-32, or UTF-16 with no byte-order mark",
          std::string(save_as_utf8)};
    }
    if (code < 0xA0 && code != 0x85) {
      return SyntaxError{
          at, fmt::format("the control character U+{:04X} cannot stand in a YAML file", number),
          fmt::format("delete it, or write \\x{:02x} in double quotes", number)};
    }
    at += size - 1;
  }
  return std::nullopt;
}

std::string_view first_token(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t close = text.find(text.front(), 1);
    return close == std::string_view::npos ? text : text.substr(0, close + 1);
  }
  std::string_view word = text.substr(0, text.find_first_of(" \t,[]{}"));
  if (word.ends_with(':')) word.remove_suffix(1);
  return word;
}

}  // namespace

std::optional<SyntaxError> clean_text(std::string& text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(text, text.front() == '\xFE');
  }
  clean_lines(text);
  return find_bad_character(text);
}

std::uint32_t SourceText::line_of(std::uint32_t offset) const {
  std::call_once(indexed_, [this] {
    line_starts_.push_back(0);
    for (std::uint32_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n') line_starts_.push_back(at + 1);
    }
  });
  return static_cast<std::uint32_t>(
      std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

SourceSpan SourceText::span_of(std::uint32_t offset) const {
  constexpr std::size_t reach = 100;  // Characters shown on each side.
  offset = std::min(offset, static_cast<std::uint32_t>(text.size()));
  SourceSpan span{.file = name, .line = line_of(offset)};
  const std::uint32_t start = line_starts_[span.line - 1];
  std::string_view before = std::string_view(text).substr(start, offset - start);
  std::string_view after = first_characters(std::string_view(text).substr(offset), reach);
  after = after.substr(0, after.find('\n'));

  span.column = static_cast<std::uint32_t>(count_characters(before) + 1);
  if (span.column > reach + 1) {
    span.excerpt_column = static_cast<std::uint32_t>(span.column - reach);
    before = last_characters(before, reach);
  }
  span.length = std::max(static_cast<std::uint32_t>(count_characters(first_token(after))), 1U);
  span.excerpt.append(before).append(after);
  return span;
}

}  // namespace prefab::toolchain
