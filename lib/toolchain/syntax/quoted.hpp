#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace prefab::toolchain {

/// The offset after the quoted text that opens at `start`. Its further lines must be indented
/// beyond the column `parent`, which is how a forgotten quote is told from one that a later line
/// happens to close. Throws `SyntaxError`.
std::size_t skip_quoted(std::string& text, std::size_t start, std::ptrdiff_t parent);

/// How many line breaks end a text, which is given as it is written, with both its quotes.
std::size_t final_line_breaks(std::string_view quoted);

}  // namespace prefab::toolchain
