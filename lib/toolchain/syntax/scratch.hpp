// yaml-cpp needs text in one clean form, so the lexer and the parser work on a copy of the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

/// Stands for a '?' in unquoted text between brackets, where yaml-cpp would end the text.
inline constexpr char masked_question_mark = '\x01';
/// Stands for a byte that has been reported, and makes the scalar that holds it invalid.
inline constexpr char masked_mistake = '\x02';

/// The copy has no byte-order marks, ends each line with "\n", and has no blanks on empty lines. It
/// may be changed in place, as long as nothing moves.
class Scratch {
 public:
  explicit Scratch(std::string_view original);

  std::string text;

  /// Masks all that cannot stand in a YAML file, and names the first of it.
  std::optional<SyntaxError> mask_bad_characters();

  /// Turn offsets in `text` into those of the original.
  std::uint32_t original(std::size_t offset) const;
  TextRange original(std::size_t begin, std::size_t end) const;

 private:
  std::size_t original_size_;
  /// From each of these offsets in `text` on, this many bytes have been left out.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> gaps_;
  mutable std::size_t last_gap_ = 0;  // Offsets are mostly asked for in order.
};

}  // namespace prefab::toolchain
