// UTF-8, and the kinds of character that need care.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace prefab::compiler::detail {

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  ///< In bytes.
  bool valid = false;    ///< If not, `code` is the first byte.
};

/// The character that `text`, which is not empty, starts with.
Character first_character(std::string_view text);
void append_character(std::string& text, char32_t code);
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);
std::string_view last_characters(std::string_view text, std::size_t count);

/// Control characters and line separators.
bool is_control(char32_t code);
/// What looks like a space, or like nothing, but is not U+0020.
bool is_unusual_space(char32_t code);
/// The controls of right-to-left text, which can make a line read as another.
bool reorders_text(char32_t code);

/// How many cells of a terminal printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace prefab::compiler::detail
