// Counting and cutting UTF-8, and the kinds of character that need care.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <prefab/core/detail/utf8.hpp>

namespace prefab::toolchain {

using prefab::detail::Character;
using prefab::detail::first_character;
using prefab::detail::is_control;

void append_character(std::string& text, char32_t code);
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);
std::string_view last_characters(std::string_view text, std::size_t count);

/// What looks like a space, or like nothing, but is not U+0020.
bool is_unusual_space(char32_t code);
/// The controls of right-to-left text, which can make a line read as another.
bool reorders_text(char32_t code);

/// How many cells of a terminal printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace prefab::toolchain
