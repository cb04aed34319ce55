#include <toolchain/language/read/references.hpp>

#include <algorithm>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

bool is_reference(std::string_view text) {
  return text.size() > 1 && text.front() == '$' &&
         reference_size(text.substr(1)) == text.size() - 1;
}

std::string_view first_name(std::string_view reference) {
  return leading_word(reference.substr(reference.starts_with('$') ? 1 : 0));
}

std::vector<std::string_view> names_in(std::string_view inside) {
  std::vector<std::string_view> names;
  while (!inside.empty()) {
    const std::string_view word = leading_word(inside);
    const std::size_t size = reference_size(inside);
    if (size != 0 && !is_formula_word(word)) names.push_back(word);
    const std::size_t quoted = inside.front() == '\'' ? inside.find('\'', 1) + 1 : 0;
    inside.remove_prefix(std::max({size, word.size(), quoted, std::size_t{1}}));
  }
  return names;
}

std::vector<std::string_view> find_base_words(std::string_view text) {
  std::vector<std::string_view> found;
  for (std::size_t at = text.find("base"); at != text.npos; at = text.find("base", at + 1)) {
    const bool starts_word = at == 0 || leading_word(text.substr(at - 1)).size() <= 1;
    if (starts_word && leading_word(text.substr(at)) == "base")
      found.push_back(text.substr(at, reference_size(text.substr(at))));
  }
  return found;
}

std::optional<std::string_view> between_brackets(std::string_view text, std::size_t open) {
  // So that a text of open brackets is not read over and over.
  constexpr std::size_t longest = 4096;
  text = text.substr(open + 1, longest);
  std::size_t depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && depth-- == 0) return text.substr(0, at);
  }
  return std::nullopt;
}

std::vector<Node> split_at_commas(const Node& node) {
  std::vector<Node> parts;
  const std::string_view text = node.text();
  std::ptrdiff_t depth = 0;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    const char letter = at == text.size() ? ',' : text[at];
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (letter != ',' || (depth > 0 && at < text.size())) continue;
    parts.push_back(Node::scalar(trim(text.substr(start, at - start)), node));
    start = at + 1;
  }
  return parts;
}

}  // namespace prefab::toolchain
