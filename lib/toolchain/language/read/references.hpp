// Finds the names, the brackets and the commas in the text of a scalar.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <toolchain/syntax/node.hpp>

namespace prefab::toolchain {

/// Whether text is just `$name` or `$name.key`.
bool is_reference(std::string_view text);
/// "row" for `$row.damage`.
std::string_view first_name(std::string_view reference);
/// The names in what stands between the brackets of a `$(...)`, without their keys.
std::vector<std::string_view> names_in(std::string_view inside);
/// Each word `base` in a text, with any keys after it.
std::vector<std::string_view> find_base_words(std::string_view text);
/// What stands between the bracket at `open` and its match. Nothing if it has none.
std::optional<std::string_view> between_brackets(std::string_view text, std::size_t open);
/// The parts of "1, min(2, 3), 4", as nodes of their own.
std::vector<Node> split_at_commas(const Node& node);

}  // namespace prefab::toolchain
