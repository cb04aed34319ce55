#pragma once

#include <cstddef>
#include <string_view>

namespace prefab::detail {

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  ///< In bytes.
  bool valid = false;    ///< If not, `code` is the first byte.
};

constexpr bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// The character that `text`, which is not empty, starts with.
Character first_character(std::string_view text);
bool is_utf8(std::string_view text);
/// Control characters and line separators.
bool is_control(char32_t code);

}  // namespace prefab::detail
