// Recovers from the source what yaml-cpp loses of a scalar's text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <toolchain/syntax/arena.hpp>
#include <toolchain/syntax/node.hpp>
#include <toolchain/syntax/screen.hpp>

namespace prefab::toolchain {

/// The text of the scalar `node` of `source`, which yaml-cpp read as `value`. It points into
/// `source` or `arena`.
std::string_view scalar_text(const std::string& value, const Node& node, std::string_view source,
                             const FinalBreaks& final_breaks, Arena& arena);

/// How the null that yaml-cpp reports at `offset` is spelt. Empty if nothing was written, in which
/// case `offset` is that of the next token. `is_value` says that it is the value of a map's key.
std::string_view null_word(std::string_view source, std::size_t offset, bool is_value);

}  // namespace prefab::toolchain
