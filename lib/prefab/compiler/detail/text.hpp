// UTF-8, and the ways in which users' text is made safe to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <prefab/schema/detail/text.hpp>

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

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
using prefab::detail::is_identifier;
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// Escapes all that a terminal would obey or hide, and bytes that are not UTF-8.
std::string printable(std::string_view text);
/// How many cells of a terminal printable text takes.
std::size_t display_width(std::string_view text);
/// In single quotes for a message, cut short if it is very long.
std::string quote(std::string_view text);
/// A JSON string that is also safe to show on a terminal.
std::string json_string(std::string_view text);
/// The fewest digits that read back to the same bits. fmt 9 gives some floats one too many.
std::string shortest(float number);
std::string shortest(double number);
/// "1 file", "2 files". `plural` is needed only where an "s" does not make it.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

}  // namespace prefab::compiler::detail
