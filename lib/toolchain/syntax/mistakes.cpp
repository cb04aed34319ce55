#include <toolchain/syntax/mistakes.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include <toolchain/syntax/limits.hpp>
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

SyntaxError unclosed_bracket(std::string_view text, std::size_t offset) {
  return {offset, fmt::format("this '{}' is never closed", text[offset]),
          fmt::format("add the closing bracket '{}'", text[offset] == '[' ? ']' : '}')};
}

SyntaxError missing_colon(std::string_view text, std::size_t offset) {
  text.remove_prefix(offset);
  const std::string_view line = take_until(text, '\n');
  const bool has_colon = line.substr(0, line.find(" #")).find(':') != std::string_view::npos;
  return {offset, has_colon ? "a space is missing after the colon" : "this key has no colon",
          "write it as 'key: value', with a colon and then a space"};
}

SyntaxError missing_comma(std::size_t offset) {
  return {offset, "a comma is missing before this",
          "separate entries with commas, and put text that holds , : [ ] { } in quotes"};
}

SyntaxError blame_draw_in_formula(std::string_view text, SyntaxError error) {
  constexpr std::size_t reach = 200;
  constexpr std::string_view operators = "+-*/%";
  const std::size_t from = std::min(error.offset - std::min(error.offset, reach), text.size());
  const std::string_view around = text.substr(from, 2 * reach);
  const std::size_t at = error.offset - from;
  const std::size_t open = around.rfind('{', at);
  if (open == around.npos || at >= around.size()) return error;
  const std::string_view inside = trim(around.substr(open + 1));
  if (!inside.starts_with("$random:") && !inside.starts_with("$pick:")) return error;
  const std::string_view before = trim(around.substr(0, open));
  const bool follows_operator =
      (at == open || at == around.find(':', open)) && !before.empty() &&
      (before.ends_with('(') || operators.find(before.back()) != operators.npos);
  const bool precedes_operator = operators.find(around[at]) != operators.npos &&
                                 trim(around.substr(0, at)).ends_with('}') &&
                                 around.substr(open, at - open).find('\n') == around.npos;
  if (!follows_operator && !precedes_operator) return error;
  error.message = "a draw cannot be part of a formula";
  error.help =
      "draw in a parameter's default, as in params: {roll: {type: i32, default: {$random: [1, "
      "3]}}}, and write $roll here";
  return error;
}

SyntaxError stray_directive(std::size_t offset) {
  return {offset, "a line that starts with '%' is a YAML directive, and needs '---' after it",
          "a comment starts with '#'; put text that starts with '%' in quotes"};
}

SyntaxError bad_indentation(std::size_t offset) {
  return {offset, "the indentation of this line matches no level above it",
          "line it up with the keys or items that it belongs with"};
}

SyntaxError tab_as_indentation(std::size_t offset) {
  return {offset, "a tab cannot be used for indentation", "indent with spaces"};
}

SyntaxError bad_alias(std::size_t offset) {
  return {offset, "this alias or anchor is malformed, or names no anchor above it in its document",
          "'&name' sets an anchor and '*name' repeats it; put other text in quotes"};
}

SyntaxError invalid_yaml(std::size_t offset) {
  return {offset, "this is not valid YAML",
          "check the indentation, colons and brackets here and on the line above"};
}

SyntaxError reworded(std::string_view message, std::size_t offset) {
  const auto mentions = [&](std::string_view word) {
    return message.find(word) != std::string_view::npos;
  };
  if (mentions("anchor") || mentions("alias")) {
    return bad_alias(offset);
  }
  if (mentions("tag") || mentions("TAG")) {
    return {offset, "YAML tags are not supported", "put text that starts with '!' in quotes"};
  }
  if (mentions("YAML")) return {offset, "this directive is not understood", "write '%YAML 1.2'"};
  if (mentions("block scalar")) {
    return {offset, "the text after '|' or '>' must start on the next line",
            "put text that starts with '|' or '>' in quotes"};
  }
  if (mentions("tab")) return tab_as_indentation(offset);
  return invalid_yaml(offset);
}

void check_depth(std::size_t depth, std::size_t offset) {
  if (depth <= max_yaml_depth) return;
  throw SyntaxError{
      offset, fmt::format("the nesting is deeper than the limit of {} levels", max_yaml_depth)};
}

void check_unusual_space(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return;
  const char32_t code = first_character(text.substr(offset)).code;
  if (!is_unusual_space(code)) return;
  throw SyntaxError{offset,
                    fmt::format("{} (U+{:04X}) is not a space to YAML",
                                code == 0xA0 ? "a no-break space" : "this invisible character",
                                static_cast<std::uint32_t>(code)),
                    "replace it with an ordinary space"};
}

void check_foreign_line(std::string_view text, std::size_t offset) {
  const std::string_view line = text.substr(offset);
  const auto up_to = [&](std::string_view last) {
    const std::size_t found = text.find(last, offset);
    return found == std::string_view::npos ? offset : found + 1;
  };
  if (line.starts_with("<<<<<<<") || line.starts_with("=======\n") || line.starts_with(">>>>>>>") ||
      line.starts_with("|||||||")) {
    throw SyntaxError{offset, "a git merge conflict marker was left in the file",
                      "keep one side of the conflict, and delete the markers",
                      line.starts_with('<') ? up_to("\n>>>>>>>") : offset};
  }
  if (line.starts_with("```") || line.starts_with("~~~")) {
    throw SyntaxError{offset, "a Markdown code fence is not YAML", "delete the fence's lines",
                      up_to(line.starts_with('`') ? "\n```" : "\n~~~")};
  }
  if (line.starts_with("version https://git-lfs")) {
    throw SyntaxError{offset, "this is a git-lfs pointer, not the file itself",
                      "fetch the file with 'git lfs pull'", text.size()};
  }
}

void check_plain_start(std::string_view text, std::size_t offset) {
  const char letter = text[offset];
  if (letter == ',') throw SyntaxError{offset, "a stray comma", "delete it"};
  if (letter == ']' || letter == '}') {
    throw SyntaxError{offset, fmt::format("this '{}' closes no bracket", letter), "delete it"};
  }
  if (std::string_view("@`%|>").find(letter) != std::string_view::npos) {
    throw SyntaxError{offset, fmt::format("text without quotes cannot start with '{}'", letter),
                      "put the text in quotes"};
  }
  check_unusual_space(text, offset);
}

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

}  // namespace prefab::toolchain
