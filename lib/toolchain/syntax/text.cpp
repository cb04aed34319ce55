#include <toolchain/syntax/text.hpp>

#include <fmt/format.h>
#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace prefab::toolchain {
namespace {

const utf8proc_property_t& properties_of(char32_t code) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(code));
}

/// The controls of right-to-left text, which can make a line read as another.
bool reorders_text(char32_t code) {
  switch (properties_of(code).bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI: return true;
    default: return false;
  }
}

using prefab::detail::is_continuation;

}  // namespace

void append_character(std::string& text, char32_t code) {
  utf8::append(code, std::back_inserter(text));
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) size += first_character(text.substr(size)).size;
  return text.substr(0, size);
}

std::string_view last_characters(std::string_view text, std::size_t count) {
  std::size_t start = text.size();
  while (count > 0 && start > 0) count -= is_continuation(text[--start]) ? 0 : 1;
  return text.substr(start);
}

bool is_unusual_space(char32_t code) {
  // Of the characters with no width, only those that call themselves a space or stand for one: the
  // others, such as the joiners, are part of how words are spelt.
  return code > ' ' && (properties_of(code).category == UTF8PROC_CATEGORY_ZS || code == 0x200B ||
                        code == 0x2060 || code == 0xFEFF);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(character.code));
    text.remove_prefix(character.size);
  }
  return width;
}

std::string_view leading_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && (is_digit(text[size]) || is_identifier(text.substr(size, 1))))
    ++size;
  return text.substr(0, size);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const auto [code, size, valid] = first_character(text);
    const utf8proc_int32_t upper = utf8proc_toupper(static_cast<utf8proc_int32_t>(code));
    valid ? append_character(folded, static_cast<char32_t>(utf8proc_tolower(upper)))
          : folded.push_back(text.front());
    text.remove_prefix(size);
  }
  return folded;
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

std::string replace_all(std::string_view text, std::string_view part,
                        std::string_view replacement) {
  std::string result;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  return result.append(text);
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
