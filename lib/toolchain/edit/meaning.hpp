// Compares the versions of a file by their values, apart from layout and comments.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <toolchain/syntax/document.hpp>

namespace prefab::toolchain {

/// The base's, ours and theirs.
template <class T>
using Three = std::array<T, 3>;

/// The side to take, or 0 if both have changed it, and differently.
template <class T>
std::size_t winner(const Three<T>& forms) {
  return forms[1] == forms[2] || forms[2] == forms[0] ? 1 : forms[1] == forms[0] ? 2 : 0;
}

/// A node as text that is equal for equal values, however they are laid out. `key` is the one that
/// it stands under. What is absent is empty.
std::string canonical(const Document& document, const Node* node, std::string_view key);
bool is_map_or_empty(const Node* node);

/// Whether `result` has, by value, each edit that either side made. Of a list that both edited it
/// asks only that it is still a list.
bool has_both_edits(const Three<Document>& sides, const Document& result);

}  // namespace prefab::toolchain
