// Cuts the text of a map or a list into its entries, each with the comments that belong to it, so
// that they can be put together again in another order or with another file's.
//
//     # The usual one.               lead: the lines since the last entry
//     Health:   {max: 5}  # tuned    head `Health:`, gap `   `, value `{max: 5}`, and the tail:
//       # current: 3                 the rest of the line, and any comments indented under it
//
// A value in block style is whole lines, and its gap is the rest of the key's line. Between
// brackets, a lead is what follows the comma, and a tail is a comment on the entry's last line.
#pragma once

#include <optional>
#include <vector>

#include <toolchain/syntax/document.hpp>

namespace prefab::toolchain {

struct LaidEntry {
  const Node* key = nullptr;  ///< Null for a list's item.
  const Node* node = nullptr;
  TextRange lead;
  TextRange head;  ///< The key with its colon, or a dash. It leaves out the indentation.
  TextRange gap;
  TextRange value;
  TextRange tail;
  bool has_block_value = false;
};

struct Layout {
  std::vector<LaidEntry> entries;
  bool is_block = false;
  std::uint32_t column = 0;  ///< Of a block's entries.
  TextRange closing;         ///< What stands before the last bracket.
  bool has_last_comma = false;
};

inline bool is_block_collection(const Node& node) {
  return (node.is(NodeKind::map) || node.is(NodeKind::list)) && node.style == Style::block &&
         !node.is_alias;
}

/// Where the line of `offset` starts, and where the next one does.
std::uint32_t line_start(std::string_view text, std::uint32_t offset);
std::uint32_t next_line(std::string_view text, std::uint32_t offset);

/// The lines of a map or a list in block style, whose first lead starts at `from`.
TextRange block_lines(std::string_view text, const Node& node, std::uint32_t from);

/// `from` is as above. It gives nothing for a form that is too rare to take apart, such as `? key`.
std::optional<Layout> lay_out(const Document& document, const Node& node, std::uint32_t from);

}  // namespace prefab::toolchain
