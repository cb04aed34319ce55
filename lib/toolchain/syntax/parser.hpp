#pragma once

#include <optional>

#include <toolchain/syntax/document.hpp>
#include <toolchain/syntax/lexer.hpp>
#include <toolchain/syntax/scratch.hpp>

namespace prefab::toolchain {

/// Has yaml-cpp read the scratch text that the lexer has prepared, and fills in the tree's roots.
/// Gives the mistake that stopped it, or the first token of which it made no node.
std::optional<SyntaxError> parse_yaml(const SourceText& source, Scratch& scratch,
                                      const Tokens& tokens, const ParseSettings& settings,
                                      Document::Tree& tree);

/// Holds a map to the rules that yaml-cpp leaves out: a key is text, it is there once, and `<<`
/// merges. Gives `written` itself if that changes nothing.
std::span<const Entry> effective_entries(std::span<const Entry> written, bool is_root, Arena& arena,
                                         Reporter& reporter);

}  // namespace prefab::toolchain
