#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace prefab::detail {

/// "1 file", "2 files". `plural` is needed only where an "s" does not make it.
inline std::string counted(std::uint64_t count, std::string_view noun,
                           std::string_view plural = {}) {
  std::string text = std::to_string(count) + ' ';
  if (count == 1) return text.append(noun);
  return plural.empty() ? text.append(noun) + 's' : text.append(plural);
}

}  // namespace prefab::detail
