// Edits the `was` of a definition, or the `renamed` of its type, in the style in which it is
// written.
#pragma once

#include <string_view>
#include <vector>

#include <toolchain/syntax/document.hpp>
#include <toolchain/syntax/edit.hpp>

namespace prefab::toolchain {

struct OldNames {
  const Entry* entry;  ///< The definition that has them.
  /// It is a `renamed`, whose entries lead to members, and not a `was`.
  bool is_map;
  std::string_view old_name;      ///< Is added, unless it is empty.
  std::string_view new_name;      ///< Is taken out, unless it is the first of several.
  std::string_view present_name;  ///< The name that is being given up.
};

std::vector<Edit> edit_old_names(const Document& document, const OldNames& change);

/// The scalar at an offset, and the entry whose key it is, if it is one.
struct Spot {
  const Node* scalar = nullptr;
  const Entry* entry = nullptr;
};
Spot find_spot(const Document& document, std::uint32_t offset);

}  // namespace prefab::toolchain
