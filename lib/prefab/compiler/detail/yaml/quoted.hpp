#pragma once

#include <cstddef>
#include <string>

namespace prefab::compiler::detail {

/// The offset after the quoted text that opens at `start`. Its further lines must be indented
/// beyond the column `parent`, which is how a forgotten quote is told from one that a later line
/// happens to close. Throws `SyntaxError`.
std::size_t skip_quoted(std::string& text, std::size_t start, std::ptrdiff_t parent);

}  // namespace prefab::compiler::detail
