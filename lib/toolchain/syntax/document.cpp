#include <toolchain/syntax/document.hpp>

#include <algorithm>
#include <utility>

#include <toolchain/syntax/parser.hpp>

namespace prefab::toolchain {
namespace {

/// The lexer finds nearly every mistake, in one pass. Each that only yaml-cpp finds takes another
/// pass, so after this many the rest of the file is given up.
constexpr std::size_t most_passes = 8;

void report(const SyntaxError& error, std::uint32_t offset, std::uint32_t file, Reporter& to) {
  to.error({file, offset}, error.message).help(error.help);
}

Document::Tree lose_all(const SourceText& source, const SyntaxError& error, std::uint32_t offset,
                        std::uint32_t file) {
  Document::Tree tree;
  report(error, offset, file, tree.problems);
  tree.lost.push_back({{0, static_cast<std::uint32_t>(source.text().size())}});
  return tree;
}

void add_tokens(const SourceText& source, const Scratch& scratch, const Tokens& tokens,
                std::uint32_t file, Document::Tree& tree) {
  const auto original = [&](TextRange range) { return scratch.original(range.begin, range.end); };
  for (const SyntaxError& error : tokens.errors)
    report(error, scratch.original(std::min(error.offset, scratch.text.size() - 1)), file,
           tree.problems);
  for (const TextRange comment : tokens.comments) tree.comments.push_back(original(comment));
  for (const auto& [range, key] : tokens.blanked)
    tree.lost.push_back({original(range), source.text(original(key))});
}

Document::Tree read_tree(const SourceText& source, const ParseSettings& settings) {
  if (const auto error = source.check_encoding())
    return lose_all(source, *error, static_cast<std::uint32_t>(error->offset), settings.file);
  std::vector<SyntaxError> known;
  for (;;) {
    Document::Tree tree;
    Scratch scratch(source.text());
    const std::optional<SyntaxError> bad_character = scratch.mask_bad_characters();
    if (bad_character && source.text().find('\0') != std::string_view::npos) {
      return lose_all(source, *bad_character, scratch.original(bad_character->offset),
                      settings.file);
    }
    Tokens tokens = lex_yaml(scratch.text, known);
    std::optional<SyntaxError> error = parse_yaml(source, scratch, tokens, settings, tree);
    if (!error) {
      if (bad_character) tokens.errors.push_back(*bad_character);
      add_tokens(source, scratch, tokens, settings.file, tree);
      return tree;
    }
    error->offset = std::min(error->offset, scratch.text.size() - 1);
    if (known.size() == most_passes || (!known.empty() && error->offset <= known.back().offset)) {
      return lose_all(source, known.front(), scratch.original(known.front().offset), settings.file);
    }
    if (known.size() + 1 == most_passes) error->through = scratch.text.size();
    known.push_back(std::move(*error));
  }
}

}  // namespace

Document::Document(std::shared_ptr<const SourceText> source, const ParseSettings& settings)
    : source_(std::move(source)), tree_(read_tree(*source_, settings)) {}

std::span<const Entry> Document::written_entries(const Node& map) const {
  const auto found = map.is(NodeKind::map) ? tree_.written.find(map.range) : tree_.written.end();
  return found == tree_.written.end() ? map.entries() : found->second;
}

}  // namespace prefab::toolchain
