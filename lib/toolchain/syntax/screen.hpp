// yaml-cpp accepts some mistakes in silence, words others for implementers, and spends gigabytes
// on deep brackets before it says anything. So text is screened first: one pass that follows only
// quotes, comments, brackets and indentation, and names a mistake where it was made.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

/// Stands for a '?' in unquoted text between brackets, where yaml-cpp would end the text.
inline constexpr char masked_question_mark = '\x01';

/// How many line breaks end a scalar, by the offset of its opening quote or its '>', wherever
/// yaml-cpp might keep fewer.
using FinalBreaks = std::map<std::size_t, std::size_t>;

/// Finds the first mistake in text from `clean_text`. It also respells what is valid YAML that
/// yaml-cpp refuses (tabs between tokens, JSON's surrogate pairs, '?'), moving no token.
std::optional<SyntaxError> screen_yaml(std::string& text, FinalBreaks& final_breaks);

}  // namespace prefab::toolchain
