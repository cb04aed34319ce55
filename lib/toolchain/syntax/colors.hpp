#pragma once

#include <string>
#include <string_view>

namespace prefab::toolchain {

/// The parameters of a terminal's colour sequence.
namespace ink {
inline constexpr std::string_view bold = "1";
inline constexpr std::string_view red = "31";
inline constexpr std::string_view green = "32";
inline constexpr std::string_view yellow = "33";
inline constexpr std::string_view bold_red = "1;31";
inline constexpr std::string_view bold_green = "1;32";
inline constexpr std::string_view bold_yellow = "1;33";
inline constexpr std::string_view bold_cyan = "1;36";
}  // namespace ink

/// Colours text for a terminal, or leaves it as it is.
struct Colorizer {
  bool is_colored = false;

  std::string operator()(std::string_view text, std::string_view ink) const {
    if (!is_colored) return std::string(text);
    return std::string("\x1b[").append(ink).append("m").append(text).append("\x1b[0m");
  }
};

}  // namespace prefab::toolchain
