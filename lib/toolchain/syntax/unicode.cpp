#include <toolchain/syntax/unicode.hpp>

#include <algorithm>

namespace prefab::toolchain {
namespace {

constexpr bool within(char32_t code, char32_t first, char32_t last) {
  return code >= first && code <= last;
}

using prefab::detail::is_continuation;

bool is_wide(char32_t code) {
  return within(code, 0x1100, 0x115F) || within(code, 0x2E80, 0xA4CF) ||
         within(code, 0xAC00, 0xD7A3) || within(code, 0xF900, 0xFAFF) ||
         within(code, 0xFF01, 0xFF60) || within(code, 0x1F300, 0x1FAFF) ||
         within(code, 0x20000, 0x3FFFD);
}

}  // namespace

void append_character(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3FU));
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) size += first_character(text.substr(size)).size;
  return text.substr(0, size);
}

std::string_view last_characters(std::string_view text, std::size_t count) {
  std::size_t start = text.size();
  while (count > 0 && start > 0) count -= is_continuation(text[--start]) ? 0 : 1;
  return text.substr(start);
}

bool is_unusual_space(char32_t code) {
  return code == 0xA0 || within(code, 0x2000, 0x200B) || code == 0x202F || code == 0x2060 ||
         code == 0x3000 || code == 0xFEFF;
}

bool reorders_text(char32_t code) {
  return within(code, 0x202A, 0x202E) || within(code, 0x2066, 0x2069);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    const bool combines = within(character.code, 0x300, 0x36F);
    width += combines ? 0 : is_wide(character.code) ? 2 : 1;
    text.remove_prefix(character.size);
  }
  return width;
}

}  // namespace prefab::toolchain
