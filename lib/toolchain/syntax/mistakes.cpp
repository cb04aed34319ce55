#include <toolchain/syntax/mistakes.hpp>

#include <fmt/format.h>

#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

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

SyntaxError invalid_yaml(std::size_t offset) {
  return {offset, "this is not valid YAML",
          "check the indentation, colons and brackets here and on the line above"};
}

SyntaxError reworded(std::string_view message, std::size_t offset) {
  const auto mentions = [&](std::string_view word) {
    return message.find(word) != std::string_view::npos;
  };
  if (mentions("anchor") || mentions("alias")) {
    return {offset,
            "this alias or anchor is malformed, or names no anchor above it in its document",
            "'&name' sets an anchor and '*name' repeats it; put other text in quotes"};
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
  if (line.starts_with("<<<<<<<") || line.starts_with("=======\n") || line.starts_with(">>>>>>>") ||
      line.starts_with("|||||||")) {
    throw SyntaxError{offset, "a git merge conflict marker was left in the file",
                      "keep one side of the conflict, and delete the markers"};
  }
  if (line.starts_with("```") || line.starts_with("~~~")) {
    throw SyntaxError{offset, "a Markdown code fence is not YAML", "delete the fence's lines"};
  }
  if (line.starts_with("version https://git-lfs")) {
    throw SyntaxError{offset, "this is a git-lfs pointer, not the file itself",
                      "fetch the file with 'git lfs pull'"};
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

}  // namespace prefab::toolchain
