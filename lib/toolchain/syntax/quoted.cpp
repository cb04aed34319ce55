#include <toolchain/syntax/quoted.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include <toolchain/syntax/source.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

SyntaxError unclosed_quote(const std::string& text, std::size_t start) {
  return {start, "this quote is never closed",
          fmt::format("add the closing {} at the end of the text", text[start])};
}

/// The code of the \x, \u or \U escape that `text` starts with.
std::optional<std::uint32_t> escaped_code(std::string_view text) {
  const std::size_t digits = text.starts_with("\\x")   ? 2
                             : text.starts_with("\\u") ? 4
                             : text.starts_with("\\U") ? 8
                                                       : 0;
  if (digits == 0 || text.size() < digits + 2) return std::nullopt;
  std::uint32_t code = 0;
  const char* end = text.data() + 2 + digits;
  if (std::from_chars(text.data() + 2, end, code, 16).ptr != end) return std::nullopt;
  return code;
}

/// Checks the escapes of the text between double quotes, and respells JSON's surrogate pairs.
std::string respell_escapes(std::string_view inside, std::size_t offset) {
  constexpr std::string_view simple = "0abtnvfre \"/\\N_LP\t\n";
  std::string respelled;
  for (std::size_t at = 0; at < inside.size(); ++at) {
    respelled += inside[at];
    if (inside[at] != '\\') continue;
    const auto code = escaped_code(inside.substr(at));
    const bool surrogate = code && *code >> 11U == 0xD800 >> 11U;
    if (surrogate && *code < 0xDC00 && inside[at + 1] == 'u') {
      const auto low = escaped_code(inside.substr(at + 6));
      if (low && inside[at + 7] == 'u' && *low >> 10U == 0xDC00 >> 10U) {
        respelled += fmt::format("U{:08X}", 0x10000 + ((*code & 0x3FFU) << 10U) + (*low & 0x3FFU));
        at += 11;
        continue;
      }
    }
    if (code ? surrogate || *code > 0x10FFFF : simple.find(inside[at + 1]) == simple.npos) {
      throw SyntaxError{offset + at,
                        fmt::format("in double quotes a backslash starts an escape, and {} is none",
                                    quote(first_characters(inside.substr(at), code ? 6 : 2))),
                        "write '/' in a path, or use single quotes, or double the backslash"};
    }
    respelled += inside[++at];
  }
  return respelled;
}

std::size_t find_closing_quote(const std::string& text, std::size_t start, std::ptrdiff_t parent) {
  const char mark = text[start];
  bool several_lines = false;
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    const bool escapes = mark == '"' ? text[at] == '\\' && text[at + 1] != '\n'
                                     : text[at] == mark && text[at + 1] == mark;
    if (escapes) {
      ++at;
    } else if (text[at] == '\n') {
      several_lines = true;
      const std::size_t next = text.find_first_not_of(" \t", at + 1);
      if (next == std::string::npos) break;
      // Some emitters put the closing quote of text that ends in a line break at the margin.
      const bool outdented = static_cast<std::ptrdiff_t>(next - at - 1) <= parent;
      if (outdented && text[next] != '\n' && text[next] != mark) break;
    } else if (text[at] == mark) {
      const bool opens_other_text =
          at + 1 < text.size() && std::string_view(" \t\n,]}").find(text[at + 1]) == text.npos;
      if (several_lines && opens_other_text) break;
      return at;
    }
  }
  throw unclosed_quote(text, start);
}

}  // namespace

std::size_t skip_quoted(std::string& text, std::size_t start, std::ptrdiff_t parent) {
  const std::size_t close = find_closing_quote(text, start, parent);
  const std::string_view inside = std::string_view(text).substr(start + 1, close - start - 1);
  if (text[start] == '"' && inside.find('\\') != std::string_view::npos) {
    std::string respelled = respell_escapes(inside, start + 1) + '"';
    respelled.resize(inside.size() + 1, ' ');
    std::copy(respelled.begin(), respelled.end(), text.data() + start + 1);
  }
  return close + 1;
}

std::size_t final_line_breaks(std::string_view quoted) {
  const std::string_view inside =
      quoted.substr(quoted.find_last_not_of(" \t\n", quoted.size() - 2));
  // The first one is folded into a space, or into nothing if more follow.
  return std::max<std::size_t>(std::count(inside.begin(), inside.end(), '\n'), 1) - 1;
}

}  // namespace prefab::toolchain
