#include <toolchain/syntax/parser.hpp>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // Else clang-tidy takes parser.h's `Node` for one of ours.
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>
#include <unordered_map>
#include <utility>

#include <toolchain/syntax/mistakes.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Hands text to yaml-cpp without copying it.
///
/// A document in JSON's style might turn out to be a key, so yaml-cpp would hold all its tokens, at
/// a hundred bytes each, until it ends. After `--- ` it cannot be one, so that is slipped in.
class TextStream final : public std::streambuf {
 public:
  TextStream(std::string& text, const std::function<void(std::size_t)>& advance)
      : text_(text), advance_(advance) {
    std::size_t first = text.find_first_not_of(" \n");
    while (first != text.npos && text[first] == '#') {
      first = text.find_first_not_of(" \n", text.find('\n', first));
    }
    if (first == text.npos || (text[first] != '{' && text[first] != '[')) return;
    // yaml-cpp reads four bytes and puts them back, so those must come in one piece.
    marker_at_ = next_ = text.rfind('\n', first) + 1;
    head_ = text.substr(0, marker_at_) + "--- ";
    setg(head_.data(), head_.data(), head_.data() + head_.size());
  }

  /// The offset in the text of a position in the stream.
  std::size_t offset_of(const YAML::Mark& mark) const {
    const auto at = static_cast<std::size_t>(std::max(mark.pos, 0));
    const std::size_t added = at <= marker_at_ ? 0 : std::min(at, head_.size()) - marker_at_;
    return std::min(at - added, text_.size());
  }

 private:
  int_type underflow() override {
    const std::size_t end = std::min(next_ + (std::size_t{1} << 20U), text_.size());
    if (next_ == end) return traits_type::eof();
    if (advance_) advance_(end - next_);
    setg(text_.data(), text_.data() + next_, text_.data() + end);
    next_ = end;
    return traits_type::to_int_type(*gptr());
  }

  std::string& text_;
  const std::function<void(std::size_t)>& advance_;
  std::string head_;
  std::size_t marker_at_ = 0;
  std::size_t next_ = 0;
};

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

/// yaml-cpp places a node at its anchor or its tag, and its text may start on a later line.
std::size_t after_properties(std::string_view text, std::size_t at, bool has_anchor, bool has_tag) {
  while (at < text.size() && ((text[at] == '&' && std::exchange(has_anchor, false)) ||
                              (text[at] == '!' && std::exchange(has_tag, false)))) {
    at = text.find_first_not_of(" \n", text.find_first_of(" \n,[]{}", at));
    while (at < text.size() && text[at] == '#')
      at = text.find_first_not_of(" \n", text.find('\n', at));
  }
  return std::min(at, text.size());
}

/// How the null that yaml-cpp reports at the start of `rest` is spelt. Empty if nothing was
/// written, in which case `rest` starts with the next token.
std::string_view null_word(std::string_view rest, bool is_value) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" \n,]}:"));
  if (word != "~" && word != "null" && word != "Null" && word != "NULL") return {};
  rest.remove_prefix(std::min(rest.find_first_not_of(' ', word.size()), rest.size()));
  const bool is_next_key =
      is_value && !rest.empty() && std::string_view("\n#,]}").find(rest.front()) == rest.npos;
  return is_next_key ? std::string_view() : word;
}

Style scalar_style(char first) {
  return first == '"'                   ? Style::double_quoted
         : first == '\''                ? Style::single_quoted
         : first == '|' || first == '>' ? Style::block
                                        : Style::plain;
}

/// Builds the tree from the parser's events, and gives each node the range of its token.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const SourceText& source, const Scratch& scratch, const Tokens& tokens,
              const TextStream& stream, const ParseSettings& settings, Document::Tree& tree)
      : source_(source),
        scratch_(scratch),
        text_(scratch.text),
        tokens_(tokens),
        stream_(stream),
        file_(settings.file),
        allowance_(settings.alias_allowance),
        has_mistakes_(text_.find(masked_mistake) != std::string_view::npos),
        tree_(tree) {}

  void finish() {
    take_token(text_.size());
    tree_.roots = std::move(pending_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // After text that belongs to no node, the parser starts one empty document after another.
    if (mark.pos == document_start_) throw invalid_yaml(stream_.offset_of(mark));
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t at = stream_.offset_of(mark);
    const std::size_t start = after_properties(text_, at, anchor != YAML::NullAnchor, false);
    Node node{.where = locate(at)};
    if (!null_word(text_.substr(start), at_value()).empty()) {
      node.range = original(take_token(start), start);
      node = Node::scalar(source_.text(node.range), node);
      node.kind = NodeKind::null;
      node.has_anchor = anchor != YAML::NullAnchor;
    } else {
      place_empty(node, at, anchor != YAML::NullAnchor);
    }
    add({node}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t at = stream_.offset_of(mark);
    Node node{.where = locate(at), .has_anchor = anchor != YAML::NullAnchor};
    const std::size_t start = after_properties(text_, at, node.has_anchor, true);
    const bool is_tagged = !check_tag(tag, at);
    // A tag with nothing after it is followed by the next node's token.
    const bool is_bare_tag =
        is_tagged && value.empty() && scalar_style(letter_at(start)) == Style::plain;
    std::optional<TextRange> token;
    if (!is_bare_tag) token = take_token(start);
    const std::string_view written = token ? text_.substr(start, token->size()) : "";
    node.range = original(token, start);
    node.style = tag == "!" ? scalar_style(letter_at(start)) : Style::plain;
    node = Node::scalar(text_of(value, node, start), node);
    if (is_tagged || (has_mistakes_ && written.find(masked_mistake) != written.npos)) {
      node.kind = NodeKind::invalid;
    }
    add({node}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t at = stream_.offset_of(mark);
    Built copy{{.kind = NodeKind::invalid}};
    if (const auto found = anchors_.find(anchor); found != anchors_.end()) {
      copy = found->second;
    } else {
      tree_.problems.error(locate(at), "this alias names a value that it is itself part of")
          .help("an alias can only repeat a value that has ended");
    }
    if (copy.weight > allowance_) {
      throw SyntaxError{at, "aliases expand to more values than the limit allows",
                        "share through 'extends' instead, or raise --max-values", text_.size()};
    }
    allowance_ -= copy.weight;
    check_depth(open_.size() + copy.height, at);
    copy.node.where = locate(at);
    copy.node.range = original(take_token(at), at);
    copy.node.is_alias = true;
    copy.node.has_anchor = false;
    add(copy, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(NodeKind::list, stream_.offset_of(mark), tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(NodeKind::map, stream_.offset_of(mark), tag, anchor, style);
  }
  void OnSequenceEnd() override { close(tree_.arena.copy(children())); }
  void OnMapEnd() override {
    const std::span<Entry> written = tree_.arena.array<Entry>(children().size() / 2);
    for (std::size_t index = 0; index < written.size(); ++index)
      written[index] = {children()[2 * index], children()[2 * index + 1]};
    const std::span<const Entry> entries =
        effective_entries(written, open_.size() == 1, tree_.arena, tree_.problems);
    close(entries);
    if (entries.data() != written.data()) tree_.written[pending_.back().range] = written;
  }

 private:
  struct Built {
    Node node;
    std::uint64_t weight = 1;  // Nodes, with aliases expanded.
    std::size_t height = 0;
  };
  struct Open {
    Built built;
    std::size_t first;
    YAML::anchor_t anchor;
    bool tagged;
  };

  char letter_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  Location locate(std::size_t at) const { return {file_, scratch_.original(at)}; }
  TextRange original(const std::optional<TextRange>& token, std::size_t start) const {
    return scratch_.original(start, token ? token->end : start);
  }

  /// The token that begins at `start`. Nodes come in the order of the text, so any earlier one that
  /// has not been taken was dropped by the parser.
  std::optional<TextRange> take_token(std::size_t start) {
    if (next_token_ == tokens_.values.size()) return std::nullopt;
    const TextRange token = tokens_.values[next_token_];
    if (token.begin < start) throw invalid_yaml(token.begin);
    if (token.begin > start) return std::nullopt;
    ++next_token_;
    return token;
  }

  /// `at` is the node's anchor, or else the token after the node.
  void place_empty(Node& node, std::size_t at, bool has_anchor) const {
    std::uint32_t end = node.where.offset;
    if (at_value()) {
      node.where = pending_.back().where;
      end = pending_.back().range.end;
      const std::size_t colon = source_.text().find_first_not_of(" \t", end);
      if (colon != std::string_view::npos && source_.text()[colon] == ':')
        end = static_cast<std::uint32_t>(colon + 1);
    } else if (!open_.empty()) {
      node.where = locate(previous_token(at));
      end = node.where.offset + 1;
    }
    node.has_anchor = has_anchor;
    if (has_anchor) end = scratch_.original(text_.find_first_of(" \n,[]{}", at));
    node.range = {end, end};
  }

  /// The last letter before `at` that is no blank, and in no comment.
  std::size_t previous_token(std::size_t at) const {
    for (;;) {
      at = text_.substr(0, at).find_last_not_of(" \n");
      if (at == std::string_view::npos) return 0;
      const auto comment = std::partition_point(tokens_.comments.begin(), tokens_.comments.end(),
                                                [&](TextRange one) { return one.end <= at; });
      if (comment == tokens_.comments.end() || comment->begin > at) return at;
      at = comment->begin;
    }
  }

  /// Recovers what yaml-cpp loses of a scalar, which it read as `value` at `start`.
  std::string_view text_of(const std::string& value, const Node& node, std::size_t start) {
    const bool is_plain = node.style == Style::plain;
    if (const auto found = tokens_.final_breaks.find(start);
        !is_plain && found != tokens_.final_breaks.end()) {
      const std::size_t breaks = found->second;
      std::size_t unescaped = value.size() - (value.find_last_not_of('\n') + 1);
      // Between quotes yaml-cpp keeps at most two of the breaks, so any before those were escapes.
      if (node.style != Style::block) unescaped = std::min({unescaped, breaks, std::size_t{2}});
      return tree_.arena.keep(
          mend_escapes(value.substr(0, value.size() - unescaped)).append(breaks, '\n'));
    }
    // Most scalars stand in the source as they are, and need no copy.
    std::string_view inside = source_.text(node.range);
    if (!is_plain && !inside.empty()) inside.remove_prefix(1);
    if (inside.starts_with(value)) return inside.substr(0, value.size());
    if (!is_plain) return tree_.arena.keep(mend_escapes(value));
    std::string text = value;
    std::replace(text.begin(), text.end(), masked_question_mark, '?');
    return inside == text ? inside : tree_.arena.keep(text);
  }

  std::span<const Node> children() const { return std::span(pending_).subspan(open_.back().first); }
  bool at_value() const {
    return !open_.empty() && open_.back().built.node.is(NodeKind::map) &&
           children().size() % 2 == 1;
  }

  bool check_tag(const std::string& tag, std::size_t at) {
    if (tag.empty() || tag == "?" || (tag == "!" && letter_at(at) != '!')) return true;
    tree_.problems
        .error(locate(at), "YAML tags are not supported: the schema gives each value its type")
        .help("write a union as {case: {...}}, and put text that starts with '!' in quotes");
    return false;
  }

  void open(NodeKind kind, std::size_t at, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    Node node{.where = locate(at),
              .kind = kind,
              .style = style == YAML::EmitterStyle::Flow ? Style::flow : Style::block,
              .has_anchor = anchor != YAML::NullAnchor};
    const std::size_t start =
        after_properties(text_, at, node.has_anchor, !tag.empty() && tag != "?");
    // The one pair of `[a: b]` is a map with no brackets.
    const bool has_brackets =
        node.style == Style::flow && letter_at(start) == (kind == NodeKind::map ? '{' : '[');
    node.range = original(has_brackets ? take_token(start) : std::nullopt, start);
    open_.push_back({{node}, pending_.size(), anchor, !check_tag(tag, at)});
    check_depth(open_.size(), at);
  }

  template <class T>
  void close(std::span<T> contents) {
    Open done = open_.back();
    Node& node = done.built.node;
    if (!children().empty()) node.range.end = std::max(node.range.end, pending_.back().range.end);
    open_.pop_back();
    pending_.resize(done.first);
    node.data = contents.data();
    node.size = static_cast<std::uint32_t>(contents.size());
    if (done.tagged) node.kind = NodeKind::invalid;
    ++done.built.height;
    add(done.built, done.anchor);
  }

  void add(const Built& built, YAML::anchor_t anchor) {
    allowance_ += 16;
    if (anchor != YAML::NullAnchor) anchors_[anchor] = built;
    pending_.push_back(built.node);
    if (open_.empty()) return;
    Built& parent = open_.back().built;
    parent.weight += built.weight;
    parent.height = std::max(parent.height, built.height);
  }

  const SourceText& source_;
  const Scratch& scratch_;
  std::string_view text_;
  const Tokens& tokens_;
  const TextStream& stream_;
  std::uint32_t file_;
  std::uint64_t allowance_;
  bool has_mistakes_;
  Document::Tree& tree_;
  std::size_t next_token_ = 0;
  int document_start_ = -1;
  std::vector<Node> pending_;  // The finished documents, then the children of each open node.
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Built> anchors_;
};

}  // namespace

std::optional<SyntaxError> parse_yaml(const SourceText& source, Scratch& scratch,
                                      const Tokens& tokens, const ParseSettings& settings,
                                      Document::Tree& tree) {
  TextStream text(scratch.text, settings.advance);
  TreeBuilder builder(source, scratch, tokens, text, settings, tree);
  std::istream stream(&text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
    builder.finish();
  } catch (const YAML::Exception& exception) {
    return reworded(exception.msg, text.offset_of(exception.mark));
  } catch (const SyntaxError& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace prefab::toolchain
