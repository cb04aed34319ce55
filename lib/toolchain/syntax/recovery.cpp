#include <toolchain/syntax/recovery.hpp>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

TextRange between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::size_t after_line(std::string_view text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size() - 1) + 1;
}

std::size_t indentation_at(std::string_view text, std::size_t line) {
  return std::min(text.find_first_not_of(' ', line), text.size() - 1) - line;
}

/// The key that an entry starts with, if it is plainly one.
TextRange key_of(std::string_view text, TextRange entry) {
  const std::string_view written = trim(text.substr(entry.begin, entry.size()));
  const std::size_t colon = written.find_first_of(":\n#\\&*!");
  if (colon == std::string_view::npos || written[colon] != ':') return {};
  if (colon + 1 < written.size() && written[colon + 1] != ' ' && written[colon + 1] != '\n')
    return {};
  std::string_view key = trim(written.substr(0, colon));
  if (key.size() > 2 && key.front() == key.back() && (key.front() == '"' || key.front() == '\''))
    key = key.substr(1, key.size() - 2);
  if (key.empty() || key.find_first_of("\"'") != std::string_view::npos) return {};
  const std::size_t begin = key.data() - text.data();
  return between(begin, begin + key.size());
}

/// The offset of the last letter of a comment or of quoted text that starts at `at`, else `at`.
std::size_t skip_inert(std::string_view text, std::size_t at) {
  const char before = at == 0 ? ' ' : text[at - 1];
  if (text[at] == '#' && (before == ' ' || before == '\n')) return after_line(text, at) - 1;
  if ((text[at] != '"' && text[at] != '\'') ||
      std::string_view(" \n\t[{,:").find(before) == std::string_view::npos) {
    return at;
  }
  for (std::size_t end = at + 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == text[at]) return end;
    if (text[end] == '\\' && text[at] == '"') ++end;
  }
  return at;
}

}  // namespace

Tokens::Blanked broken_block_entry(std::string_view text, std::size_t begin,
                                   const SyntaxError& error, std::size_t margin) {
  const std::size_t past = std::max(error.offset, error.through);
  bool is_alone = true;
  std::size_t end = after_line(text, begin);
  for (; end < text.size(); end = after_line(text, end)) {
    const std::size_t indent = indentation_at(text, end);
    if (indent > margin) continue;
    if (!starts_entry(text[end + indent]) && !divides_documents(text.substr(end))) continue;
    if (end > past) break;
    is_alone = false;
  }
  const TextRange range = between(begin, end);
  return {range, is_alone ? key_of(text, range) : TextRange{}};
}

std::optional<Tokens::Blanked> broken_flow_entry(std::string_view text, std::size_t begin,
                                                 const SyntaxError& error) {
  const std::size_t past = std::max(error.offset, error.through);
  std::size_t depth = 0;
  std::size_t colons = 0;
  for (std::size_t at = begin; at < text.size(); at = skip_inert(text, at) + 1) {
    const char letter = text[at];
    const bool closes = letter == ']' || letter == '}';
    if (depth == 0 && (closes || (letter == ',' && at >= past))) {
      if (at < past || letter == ']') return std::nullopt;
      const TextRange range = between(begin, closes ? at : at + 1);
      return Tokens::Blanked{range, colons == 1 ? key_of(text, range) : TextRange{}};
    }
    if (depth == 0 && letter == ':') ++colons;
    if (letter == '[' || letter == '{') ++depth;
    if (closes) --depth;
  }
  return std::nullopt;
}

Tokens::Blanked broken_document(std::string_view text, std::size_t begin,
                                const SyntaxError& error) {
  std::size_t end = after_line(text, std::max({begin, error.offset, error.through}));
  while (end < text.size() && !divides_documents(text.substr(end))) end = after_line(text, end);
  return {between(begin, end), {}};
}

}  // namespace prefab::toolchain
