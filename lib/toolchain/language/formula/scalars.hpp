// The spellings of numbers and booleans. None of them depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <prefab/schema/type.hpp>

namespace prefab::toolchain {

/// A value's bits, as `Value::bits` holds them, unless there is an `error`.
struct Scalar {
  std::uint64_t bits = 0;
  std::string error;
  std::string help;
};

/// `kind` is a bool, an integer or a float, and `type_name` is what messages call it.
Scalar parse_scalar(std::string_view text, Kind kind, std::string_view type_name);

/// Whether a number is written with `deg` or `rad`.
bool has_unit(std::string_view number);

}  // namespace prefab::toolchain
