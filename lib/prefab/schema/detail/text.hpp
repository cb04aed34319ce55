// Puts values and names into messages.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <prefab/core/detail/entity_text.hpp>
#include <prefab/core/detail/utf8.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

/// In single quotes, with control characters and bytes that are not UTF-8 escaped, so that a name
/// from a file cannot steer a terminal.
std::string quote(std::string_view text);

bool is_identifier(std::string_view text);

std::string number_to_string(const Number& number);

/// Such as `.links[1].to`.
std::string trail_to_string(std::span<const Step> trail);

/// A valid value on one line, as YAML but for the quotes. Long lists are cut short.
std::string value_to_string(const Type& type, const std::byte* value);

}  // namespace prefab::detail
