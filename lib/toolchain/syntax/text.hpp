// Takes users' text apart, and makes it safe to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/utf8.hpp>
#include <prefab/schema/detail/text.hpp>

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
/// How many cells of a terminal printable text takes.
std::size_t display_width(std::string_view text);

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Whether it is ASCII and leaves a mark. It holds whether or not `char` has a sign.
constexpr bool is_visible_ascii(char letter) { return letter > ' ' && letter <= '~'; }
using prefab::detail::is_identifier;
/// The letters, digits and underscores that it starts with.
std::string_view leading_word(std::string_view text);
/// Only the letters A to Z change.
std::string lower_case(std::string_view text);
/// The same in any alphabet, for comparing names as a file system that ignores case does.
std::string fold_case(std::string_view text);
std::string_view trim(std::string_view text);
/// Takes what comes before the next `end` off the text, and that `end` too.
std::string_view take_until(std::string_view& text, char end);
std::string replace_all(std::string_view text, std::string_view part, std::string_view replacement);
/// Adds an item to a list that has commas between them.
void append_item(std::string& list, std::string_view item);

/// Escapes all that a terminal would obey or hide, and bytes that are not UTF-8.
std::string printable(std::string_view text);
/// The first `most` characters, and "..." if there are more.
std::string shortened(std::string_view text, std::size_t most);
/// In single quotes for a message, cut short if it is very long.
std::string quote(std::string_view text);
/// A JSON string that is also safe to show on a terminal.
std::string json_string(std::string_view text);
using prefab::detail::counted;

}  // namespace prefab::toolchain
