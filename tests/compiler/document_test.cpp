#include <gmock/gmock.h>

#include <cstdlib>

#include <toolchain/syntax/document.hpp>
#include <toolchain/syntax/edit.hpp>

#include "support/compiling.hpp"
#include "support/layouts.hpp"

namespace prefab::test {
namespace {

using toolchain::Document;
using toolchain::NodeKind;
using toolchain::SourceText;
using toolchain::TextRange;
using YamlNode = toolchain::Node;

Document document_of(std::string bytes) {
  return Document(std::make_shared<SourceText>("a.yaml", std::move(bytes)));
}

LayoutWriter::Tree sample_tree() {
  return LayoutWriter::Tree::parse(R"({
    "enums": {"Mood": ["calm", "wild"]},
    "prefabs": {
      "Sjöräv 😀": {"components": {
        "Sprite": {"state": "it's #1: [a]", "tint": "#ff8000", "image": null},
        "Loot": {"tags": ["a b", "", "why?"], "drops": [{"item": "Coin", "count": 2}, {}]},
        "Transform": {"position": [1, -2.5, 3]}}},
      "Coin": {"children": {"a": {}, "b": {"components": {"Target": {"entity": "../a"}}}},
               "events": [{"PlaySound": {"volume": 0.5}}, "Alert"]}}})");
}

/// Every node that stands in the text, each before those below it.
void list_nodes(const Document& document, const YamlNode& node, std::vector<const YamlNode*>& all) {
  all.push_back(&node);
  if (node.is_alias) return;
  for (const YamlNode& item : node.items()) list_nodes(document, item, all);
  for (const auto& [key, value] : document.written_entries(node)) {
    list_nodes(document, key, all);
    list_nodes(document, value, all);
  }
}

std::vector<const YamlNode*> nodes_of(const Document& document) {
  std::vector<const YamlNode*> all;
  for (const YamlNode& root : document.roots()) list_nodes(document, root, all);
  return all;
}

/// The name after the `&` before a node. Empty if there is none.
std::string_view anchor_of(const Document& document, const YamlNode& node) {
  if (!node.has_anchor) return {};
  const std::string_view text = document.source().text();
  // An empty node's `where` is its key.
  const std::size_t start =
      node.is(toolchain::NodeKind::empty) ? text.rfind('&', node.range.begin) : node.where.offset;
  return text.substr(start + 1, text.find_first_of(" \t\r\n,[]{}", start) - start - 1);
}

/// The file again, from its leaves and comments and the punctuation between them.
testing::AssertionResult is_lossless(const Document& document, std::string_view bytes) {
  std::vector<TextRange> pieces(document.comments().begin(), document.comments().end());
  for (const YamlNode* node : nodes_of(document)) {
    if (node->has_text() || node->is_alias) pieces.push_back(node->range);
    if (const std::string_view anchor = anchor_of(document, *node); !anchor.empty()) {
      const std::uint32_t start = *document.source().offset_of(anchor);
      pieces.push_back({start - 1, static_cast<std::uint32_t>(start + anchor.size())});
    }
  }
  const auto size = static_cast<std::uint32_t>(document.source().text().size());
  pieces.push_back({size, size});
  std::sort(pieces.begin(), pieces.end());
  std::string text;
  for (const TextRange piece : pieces) {
    if (piece.end <= text.size()) continue;  // A comment after a block scalar's `|`.
    const std::string_view gap =
        document.source().text({static_cast<std::uint32_t>(text.size()), piece.begin});
    if (gap.find_first_not_of(" \t\r\n:,-[]{}.\xEF\xBB\xBF") != gap.npos &&
        gap.find("%YAML") == gap.npos) {
      return testing::AssertionFailure() << "no node has '" << gap << "'";
    }
    text.append(gap).append(document.source().text(piece));
  }
  if (document.source().encode(text) == bytes) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it comes back as " << text;
}

/// Sets one scalar, and holds the result to having that as its only difference.
testing::AssertionResult edits_only(const Document& document, std::size_t index,
                                    std::string_view text) {
  const SourceText& source = document.source();
  const std::vector<const YamlNode*> before = nodes_of(document);
  const TextRange range = before[index]->range;
  const Document edited =
      document_of(apply_edits(source, {set_text(source, *before[index], text)}).value());
  const std::vector<const YamlNode*> after = nodes_of(edited);
  bool is_right =
      !edited.problems().failed() && after.size() == before.size() &&
      edited.source().bytes().starts_with(source.encode(source.text({0, range.begin}))) &&
      edited.source().bytes().ends_with(source.encode(source.text().substr(range.end)));
  for (std::size_t other = 0; is_right && other < after.size(); ++other) {
    is_right = after[other]->is_alias ||
               after[other]->text() == (other == index ? text : before[other]->text());
  }
  if (is_right) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "setting '" << source.text(range) << "' gave " << edited.source().text();
}

void check_document(const std::string& bytes, std::mt19937& random) {
  constexpr std::array texts{"new", "it's é", "a: b, c", "two\nlines", "null", " ", "-", "-7"};
  const Document document = document_of(bytes);
  ASSERT_FALSE(document.problems().failed()) << document.source().text();
  ASSERT_TRUE(is_lossless(document, bytes)) << document.source().text();
  EXPECT_EQ(apply_edits(document.source(), {}).value(), bytes);
  const std::vector<const YamlNode*> nodes = nodes_of(document);
  for (int round = 0; round < 4 && nodes.size() > 1; ++round) {
    const std::size_t index = random() % nodes.size();
    if (!nodes[index]->has_text() && !nodes[index]->is(NodeKind::empty)) continue;
    ASSERT_TRUE(edits_only(document, index, texts[random() % texts.size()]));
  }
}

TEST(Document, GivesBackItsBytesAndAnEditChangesNoOthers) {
  std::mt19937 random(14);
  for (unsigned seed = 0; seed < 200; ++seed)
    ASSERT_NO_FATAL_FAILURE(check_document(LayoutWriter(seed).write(sample_tree()), random));
}

// PREFAB_YAML_FOLDER names another folder to try.
TEST(Document, TheSameHoldsForEveryFileOfAProject) {
  const char* other = std::getenv("PREFAB_YAML_FOLDER");  // NOLINT(concurrency-mt-unsafe)
  std::mt19937 random(14);
  for (const auto& file : std::filesystem::recursive_directory_iterator(
           other != nullptr ? other : cases_folder() / "valid")) {
    if (file.path().extension() != ".yaml") continue;
    SCOPED_TRACE(file.path());
    check_document(detail::read_file(file.path(), 1U << 28U).value(), random);
  }
}

TEST(Document, EveryLayoutBakesToTheSameBundle) {
  const compiler::Compilation clean = compile_text(sample_tree().dump());
  ASSERT_EQ(clean.prefab_count, 2U) << messages_of(clean);
  for (unsigned seed = 1000; seed < 1150; ++seed) {
    const std::string bytes = LayoutWriter(seed).write(sample_tree());
    const compiler::Compilation laid_out = compile_text(bytes);
    ASSERT_TRUE(laid_out.bundle == clean.bundle) << messages_of(laid_out) << bytes;
  }
}

TEST(Document, KnowsHowEachNodeWasWritten) {
  const Document document = document_of(
      "\xEF\xBB\xBF# top\r\na: &base {x: 'y'}  # side\r\nb:\r\n  <<: *base\r\n  z:\r\n");
  const SourceText& source = document.source();
  const YamlNode& a = *document.roots().front().find("a");
  const YamlNode& b = *document.roots().front().find("b");
  EXPECT_EQ(source.text(a.range), "{x: 'y'}");
  EXPECT_EQ(anchor_of(document, a), "base");
  EXPECT_EQ(a.find("x")->style, toolchain::Style::single_quoted);
  EXPECT_EQ(source.text(b.range), "<<: *base\r\n  z:");
  EXPECT_EQ(b.entries().front().key.text(), "x");
  EXPECT_EQ(source.text(document.written_entries(b).front().value.range), "*base");
  ASSERT_EQ(document.comments().size(), 2U);
  EXPECT_EQ(source.text(document.comments()[1]), "# side");
  EXPECT_EQ(apply_edits(source, {{{b.range.end, b.range.end}, " 1\n  w: 2"}}).value(),
            "\xEF\xBB\xBF# top\r\na: &base {x: 'y'}  # side\r\nb:\r\n  <<: *base\r\n  z: 1\r\n  w: "
            "2\r\n");
  EXPECT_FALSE(apply_edits(source, {{a.range, "1"}, {a.find("x")->range, "2"}}));
}

TEST(Recovery, AMistakeCostsOneDefinitionWhateverItsKind) {
  for (const std::string broken : {
           "  A: {doc: a,, was: b} # error: comma",
           "  A: {components: { # error: never closed",
           "  A:\n    doc: \"open # error: quote",
           "  A:\n    doc: a\n   was: b # error: indent",
           "  A:\n\tdoc: a # error: tab",
           "  A # error: colon\n    doc: a",
           "  A: *nowhere # error: alias",
           "  A: {doc: \"a\\q\"} # error: backslash",
           "  A: {doc: caf\xE9} # error: UTF-8",
           "  A:\n    doc: |x # error: next line",
           "  A:\n<<<<<<< ours # error: conflict\n    doc: a\n=======\n    doc: b\n>>>>>>> theirs",
       }) {
    EXPECT_TRUE(reports_as_marked("prefabs:\n  Before: {extend: A} # error: unknown key\n" +
                                  broken +
                                  "\n  After: {extends: [A, Nobody]} # error: unknown prefab\n"
                                  "enums: {Empty: []} # error: no values"))
        << broken;
  }
}

TEST(Recovery, ItWorksBetweenBracketsToo) {
  EXPECT_TRUE(reports_as_marked(R"({"prefabs": {
    "A": {"doc": "a" "was": "b"}, # error: comma
    "B": {"extends": ["A", "D", "Nobody"]}, # error: unknown prefab
    "C": {"doc": [1,, 2]}, "D": {"doc": "\q"} # error: doubled comma
  }, "enums": {"Empty": []}} # error: no values
  # error anywhere: backslash)"));
}

TEST(Recovery, EveryBrokenDefinitionIsTold) {
  std::string text = "prefabs:\n";
  for (int index = 0; index < 300; ++index)
    text += "  P" + std::to_string(index) + ": {doc: [a # error: never closed\n";
  EXPECT_TRUE(reports_as_marked(text));
}

TEST(Recovery, AnAliasOfWhatWasLostIsNoSecondMistake) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {components: {Health: &strong {max: 5,, current: 1}}} # error: comma
  B: {components: {Health: *strong, Helth: {}}} # error: unknown component)"));
}

TEST(Recovery, ALostDefinitionHidesOnlyItsOwnNames) {
  EXPECT_TRUE(reports_as_marked(R"(prefabs:
  A: {extends: Nobody,,} # error: comma
  B: {was: [Old],,} # error: comma
  C: {extends: [A, Old, Nobody]} # error: unknown prefab 'Nobody')"));
}

}  // namespace
}  // namespace prefab::test
