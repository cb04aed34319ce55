#include <toolchain/syntax/scalar_text.hpp>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// yaml-cpp decodes the escapes \_ and \N to single Latin-1 bytes.
std::string mend_escapes(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const Character character = first_character(text);
    append_character(mended, character.code);
    text.remove_prefix(character.size);
  }
  return mended;
}

void skip_to(std::string_view& text, std::size_t offset) {
  text.remove_prefix(std::min(offset, text.size()));
}

/// A node's position is that of its anchor, if it has one, and its text may start on a later line.
std::string_view after_anchor(std::string_view text) {
  if (!text.starts_with('&')) return text;
  skip_to(text, text.find_first_of(" \n,]}"));
  for (;;) {
    skip_to(text, text.find_first_not_of(" \n"));
    if (!text.starts_with('#')) return text;
    skip_to(text, text.find('\n'));
  }
}

}  // namespace

std::string_view scalar_text(const std::string& value, const Node& node, std::string_view source,
                             const FinalBreaks& final_breaks, Arena& arena) {
  const std::string_view written = after_anchor(source.substr(node.where.offset));
  if (const auto found = final_breaks.find(source.size() - written.size());
      found != final_breaks.end()) {
    const std::size_t breaks = found->second;
    std::size_t unescaped = value.size() - (value.find_last_not_of('\n') + 1);
    // Between quotes yaml-cpp keeps at most two of the breaks, so any before those were escapes.
    if (!written.starts_with('>')) unescaped = std::min({unescaped, breaks, std::size_t{2}});
    return arena.keep(mend_escapes(value.substr(0, value.size() - unescaped)).append(breaks, '\n'));
  }
  // Most scalars stand in the source as they are, and need no copy.
  const std::string_view inside = written.substr(node.quoted && !written.empty() ? 1 : 0);
  if (inside.starts_with(value)) return inside.substr(0, value.size());
  if (node.quoted) return arena.keep(mend_escapes(value));
  std::string text = value;
  std::replace(text.begin(), text.end(), masked_question_mark, '?');
  return arena.keep(text);
}

std::string_view null_word(std::string_view source, std::size_t offset, bool is_value) {
  std::string_view rest = after_anchor(source.substr(offset));
  const std::string_view word = rest.substr(0, rest.find_first_of(" \n,]}:"));
  if (word != "~" && word != "null" && word != "Null" && word != "NULL") return {};
  skip_to(rest, rest.find_first_not_of(' ', word.size()));
  const bool is_next_key = is_value && !rest.empty() && rest.find_first_of("\n#,]}") != 0;
  return is_next_key ? std::string_view() : word;
}

}  // namespace prefab::toolchain
