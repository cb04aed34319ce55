// yaml-cpp accepts some mistakes in silence, words others for implementers, stops at the first,
// spends gigabytes on deep brackets, and does not say where anything ends. So one pass goes ahead
// of it, which follows only quotes, comments, brackets and indentation.
//
//   a: [b, 'c']  # d      `values`: a, [b, 'c'], b and 'c'; `comments`: # d
//   e: {f: 1,,}           a mistake: this entry is overwritten with blanks, and lexed again
//
// The parser then takes one of `values` for each node that yaml-cpp reports. That gives the node
// its end, and a token that is passed over is text that yaml-cpp dropped in silence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

/// What the lexer finds. All offsets are in the scratch text.
struct Tokens {
  /// Each scalar, alias and pair of brackets, in order of their beginnings.
  std::vector<TextRange> values;
  std::vector<TextRange> comments;
  /// How many line breaks end a scalar, by the offset of its opening quote or its '>', wherever
  /// yaml-cpp might keep fewer.
  std::map<std::size_t, std::size_t> final_breaks;

  struct Blanked {
    TextRange range;
    TextRange key;  ///< As `LostText::key`.
  };
  std::vector<SyntaxError> errors;
  std::vector<Blanked> blanked;
};

/// Makes the text of a `Scratch` fit for yaml-cpp, and moves no token. It blanks each definition
/// that has a mistake, be it one that it finds or one of the `known` ones, which are sorted. It
/// also respells what is valid YAML that yaml-cpp refuses: tabs between tokens, JSON's surrogate
/// pairs and '?'.
Tokens lex_yaml(std::string& text, std::span<const SyntaxError> known);

}  // namespace prefab::toolchain
