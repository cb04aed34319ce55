#include <toolchain/syntax/source.hpp>

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr const char* save_as_utf8 = "save the file as UTF-8";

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

SourceText::SourceText(std::string file_name, std::string bytes)
    : name(std::move(file_name)), bytes_(std::move(bytes)) {
  if (bytes_.starts_with("\xFF\xFE")) encoding_ = Encoding::utf16_little_endian;
  if (bytes_.starts_with("\xFE\xFF")) encoding_ = Encoding::utf16_big_endian;
  if (encoding_ == Encoding::utf8) return;
  const std::size_t high = encoding_ == Encoding::utf16_big_endian ? 0 : 1;
  std::u16string units(bytes_.size() / 2, 0);
  for (std::size_t at = 0; at < units.size(); ++at) {
    units[at] = static_cast<char16_t>(static_cast<unsigned char>(bytes_[2 * at + high]) * 256U +
                                      static_cast<unsigned char>(bytes_[2 * at + 1 - high]));
  }
  is_cut_short_ = bytes_.size() % 2 != 0;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(converted_));
  } catch (const utf8::exception&) {
    is_cut_short_ = true;
  }
}

std::optional<SyntaxError> SourceText::check_encoding() const {
  if (is_cut_short_) {
    return SyntaxError{text().size(), "the file starts as UTF-16, but what follows here is not",
                       save_as_utf8};
  }
  const std::size_t start = text().starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  const std::size_t zero = text().substr(0, start + 4).find('\0');
  if (zero == std::string_view::npos) return std::nullopt;
  return SyntaxError{
      zero,
      "a NUL control character: the file is binary, UTF-32, or UTF-16 with no byte-order mark",
      save_as_utf8};
}

std::optional<SyntaxError> check_utf8(std::string_view text) {
  const std::size_t bad = utf8::find_invalid(text.begin(), text.end()) - text.begin();
  if (bad == text.size()) return std::nullopt;
  return SyntaxError{bad,
                     fmt::format("the byte 0x{:02X} is not UTF-8; the file may be Latin-1",
                                 static_cast<unsigned char>(text[bad])),
                     save_as_utf8};
}

std::string SourceText::encode(std::string_view text) const {
  if (encoding_ == Encoding::utf8) return std::string(text);
  std::u16string units;
  utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  const unsigned first_shift = encoding_ == Encoding::utf16_big_endian ? 8 : 0;
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(unit >> first_shift);
    bytes += static_cast<char>(unit >> (8 - first_shift));
  }
  return bytes;
}

std::string_view SourceText::line_end() const {
  const std::size_t at = text().find_first_of("\r\n");
  if (at == std::string_view::npos) return "\n";
  return text().substr(at, text().substr(at).starts_with("\r\n") ? 2 : 1);
}

std::optional<std::uint32_t> SourceText::offset_of(std::string_view part) const {
  const std::string_view whole = text();
  if (std::less{}(part.data(), whole.data()) ||
      std::less{}(whole.data() + whole.size(), part.data() + part.size())) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(part.data() - whole.data());
}

std::uint32_t SourceText::line_of(std::uint32_t offset) const {
  std::call_once(indexed_, [this] {
    const std::string_view all = text();
    line_starts_.push_back(0);
    for (std::uint32_t at = 0; at < all.size(); ++at) {
      if (all[at] == '\n' || (all[at] == '\r' && !all.substr(at).starts_with("\r\n")))
        line_starts_.push_back(at + 1);
    }
  });
  return static_cast<std::uint32_t>(
      std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

std::string_view SourceText::line_before(std::uint32_t offset) const {
  const std::uint32_t line = line_of(offset);
  std::string_view before = text({line_starts_[line - 1], offset});
  while (before.starts_with(byte_order_mark)) before.remove_prefix(byte_order_mark.size());
  return before;
}

SourceSpan SourceText::span_of(std::uint32_t offset, std::uint32_t size) const {
  constexpr std::size_t reach = 100;  // Characters shown on each side.
  offset = std::min(offset, static_cast<std::uint32_t>(text().size()));
  SourceSpan span{.file = name, .line = line_of(offset)};
  std::string_view before = line_before(offset);
  std::string_view after = first_characters(text().substr(offset), reach);
  after = after.substr(0, after.find_first_of("\r\n"));

  span.column = static_cast<std::uint32_t>(count_characters(before) + 1);
  if (span.column > reach + 1) {
    span.excerpt_column = static_cast<std::uint32_t>(span.column - reach);
    before = last_characters(before, reach);
  }
  const std::string_view marked = size == 0 ? first_token(after) : after.substr(0, size);
  span.length = std::max(static_cast<std::uint32_t>(count_characters(marked)), 1U);
  span.excerpt.append(before).append(after);
  return span;
}

}  // namespace prefab::toolchain
