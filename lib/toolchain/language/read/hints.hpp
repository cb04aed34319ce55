// Help with the slips that no spelling suggestion explains. Each is empty where it does not apply.
#pragma once

#include <string>
#include <string_view>

#include <toolchain/syntax/node.hpp>

namespace prefab::toolchain {

/// For a name that is not known, and the source `before` it. Between brackets, a slip of
/// punctuation turns into a key that has no value.
std::string punctuation_hint(std::string_view name, std::string_view before);

/// For the key of `size` bytes at `offset` in `source`, if it has no value and follows text that a
/// comma has cut short.
std::string comma_hint(std::string_view source, std::size_t offset, std::size_t size);

/// For the key of a draw or a table that lacks its '$', and for a map that has just such a key.
std::string dollar_hint(std::string_view key);
std::string dollar_hint(const Node& map);

/// For a key with nothing after it. This one is never empty.
std::string empty_value_hint(std::string_view source, const Node& empty);

/// For a field of `owner` that stands beside it.
std::string indentation_hint(std::string_view field, std::string_view owner);

/// For text that is no type: another language's name for one, a default, or a container.
std::string type_hint(std::string_view text);

/// For a cell that is no number.
std::string cell_hint(std::string_view cell);

}  // namespace prefab::toolchain
