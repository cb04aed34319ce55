#include <toolchain/syntax/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace prefab::toolchain {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, size, valid] = first_character(text);
    const auto number = static_cast<std::uint32_t>(code);
    if (code == '\n' || code == '\t') {
      shown += code == '\n' ? "\\n" : "\\t";
    } else if (!valid || (code < 0x80 && is_control(code))) {
      shown += fmt::format("\\x{:02x}", number);
    } else if (is_control(code) || is_unusual_space(code) || reorders_text(code)) {
      shown += fmt::format("\\u{:04x}", number);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return shown;
}

std::string shortened(std::string_view text, std::size_t most) {
  const std::string_view shown = first_characters(text, most);
  return fmt::format("{}{}", shown, shown.size() < text.size() ? "..." : "");
}

std::string quote(std::string_view text) { return "'" + shortened(text, 120) + "'"; }

std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto [code, size, valid] = first_character(text);
    if (!valid) {
      json += "\\ufffd";
    } else if (code == '\n' || code == '\t') {
      json += code == '\n' ? "\\n" : "\\t";
    } else if (is_control(code) || reorders_text(code)) {
      json += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
    } else {
      if (code == '"' || code == '\\') json += '\\';
      json += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return json + '"';
}

}  // namespace prefab::toolchain
