// Merges three versions of a file by key, and builds the result from their own text:
//
//   base     Health: {current: 10,   max: 10}    # tuned
//   ours     Health: {current: 5,   max: 10}    # tuned
//   theirs   Health: {current: 10,   max: 20}    # tuned again
//   merged   Health: {current: 5,   max: 20}    # tuned again
//
// Each entry is cut into its parts (layout.hpp), and each part comes from the side that changed it.
// Only a value that both changed is taken apart further. An alias counts as the text `*name`.
#pragma once

#include <array>
#include <optional>

#include <toolchain/edit/merged_text.hpp>
#include <toolchain/syntax/document.hpp>

namespace prefab::toolchain {

/// The sides are the base, ours and theirs. They have no mistakes and no byte-order mark, and each
/// line has an end with a "\n". Gives nothing if they differ in how many documents they hold.
std::optional<MergedText> merge_trees(const std::array<Document, 3>& sides,
                                      std::string_view line_end);

}  // namespace prefab::toolchain
