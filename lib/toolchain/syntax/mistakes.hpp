// Mistakes of syntax, in the words of the person who made them, and the checks that find them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

SyntaxError unclosed_bracket(std::string_view text, std::size_t offset);
/// `offset` is the start of what was meant as a key.
SyntaxError missing_colon(std::string_view text, std::size_t offset);
SyntaxError missing_comma(std::size_t offset);
/// The same error, unless it comes from arithmetic on a draw, as in `5 + {$random: [1, 3]}`.
SyntaxError blame_draw_in_formula(std::string_view text, SyntaxError error);
SyntaxError stray_directive(std::size_t offset);
SyntaxError bad_indentation(std::size_t offset);
SyntaxError tab_as_indentation(std::size_t offset);
SyntaxError bad_alias(std::size_t offset);
/// For when no more is known.
SyntaxError invalid_yaml(std::size_t offset);
/// For a message of yaml-cpp's.
SyntaxError reworded(std::string_view message, std::size_t offset);

/// These throw a `SyntaxError` if they find the mistake at `offset`.
void check_depth(std::size_t depth, std::size_t offset);
void check_unusual_space(std::string_view text, std::size_t offset);
/// A line that some other tool left in the file.
void check_foreign_line(std::string_view text, std::size_t offset);
/// A character that cannot start text without quotes.
void check_plain_start(std::string_view text, std::size_t offset);

/// The offset after the quoted text that opens at `start`. Its further lines must be indented
/// beyond the column `parent`, which is how a forgotten quote is told from one that a later line
/// happens to close. It checks the escapes, and respells JSON's surrogate pairs in place.
std::size_t skip_quoted(std::string& text, std::size_t start, std::ptrdiff_t parent);

}  // namespace prefab::toolchain
