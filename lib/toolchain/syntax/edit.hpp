// Changes to a file that leave every other byte of it as it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <map>
#include <prefab/core/result.hpp>
#include <toolchain/syntax/node.hpp>

namespace prefab::toolchain {

struct Edit {
  TextRange range;
  std::string text;  ///< UTF-8, with "\n" for line ends.
};

/// By position. Insertions at one place keep their order, and an edit that is repeated counts once.
std::multimap<TextRange, std::string_view> in_order(const std::vector<Edit>& edits);

/// The file's new bytes, in its own encoding and with its own line ends. It fails if two edits
/// overlap, or if the file is no text.
Result<std::string> apply_edits(const SourceText& source, const std::vector<Edit>& edits);

/// Makes a node of `source` the scalar `text`. Its quotes stay as they are if they can hold that.
Edit set_text(const SourceText& source, const Node& node, std::string_view text);

}  // namespace prefab::toolchain
