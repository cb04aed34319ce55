#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <prefab/schema/type.hpp>

namespace prefab::toolchain {

/// The value that a field of this type has where no default is written.
std::vector<std::byte> implied_bytes(const Type& type);

/// YAML, on one line, that gives `value` when it is merged over `base`.
std::string yaml_over(const Type& type, const std::byte* value, const std::byte* base);

/// A number as the language spells it.
std::string yaml_number(const Number& number);

}  // namespace prefab::toolchain
