// How much of a file a mistake of syntax costs.
//
//   prefabs:               <- a section
//     A:                   <- a definition; the lexer starts again from the last of these
//       components: {,,}   <- the mistake
//     B: {}                <- the next line that is no deeper: all from A up to here is blanked
//
// Between brackets, an entry ends at the comma or bracket that matches instead.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <toolchain/syntax/lexer.hpp>

namespace prefab::toolchain {

/// Whether a line whose first letter this is would start an entry of a map in block style.
constexpr bool starts_entry(char letter) {
  return std::string_view("#\n\t[]{}-<>=|%`~?:,").find(letter) == std::string_view::npos;
}

/// Whether the text starts with the `---` or the `...` between two documents.
constexpr bool divides_documents(std::string_view line) {
  return (line.starts_with("---") || line.starts_with("...")) &&
         (line.size() == 3 || line[3] == ' ' || line[3] == '\n' || line[3] == '\t');
}

/// The entry that starts at `begin`, and as many more as it takes to get past the mistake. No line
/// that is indented by `margin` or less is ever taken for part of one.
Tokens::Blanked broken_block_entry(std::string_view text, std::size_t begin,
                                   const SyntaxError& error, std::size_t margin);
/// The same between brackets. Nothing if they do not match.
std::optional<Tokens::Blanked> broken_flow_entry(std::string_view text, std::size_t begin,
                                                 const SyntaxError& error);
/// All from `begin` up to the next `---` after the mistake.
Tokens::Blanked broken_document(std::string_view text, std::size_t begin, const SyntaxError& error);

}  // namespace prefab::toolchain
