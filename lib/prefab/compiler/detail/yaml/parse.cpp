#include <prefab/compiler/detail/yaml/parse.hpp>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // Else clang-tidy takes parser.h's `Node` for a misplaced one of ours.
#include <yaml-cpp/parser.h>

#include <istream>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <prefab/compiler/detail/limits.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/compiler/detail/yaml/feed.hpp>
#include <prefab/compiler/detail/yaml/quoted.hpp>
#include <prefab/compiler/detail/yaml/screen.hpp>

namespace prefab::compiler::detail {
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

SyntaxError reword(std::string_view message, std::size_t offset) {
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
  if (mentions("tab"))
    return {offset, "a tab cannot be used for indentation", "indent with spaces"};
  return {offset, "this is not valid YAML",
          "check the indentation, colons and brackets here and on the line above"};
}

/// Builds the tree from the parser's events.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const Feed& feed, const ParseSettings& settings, Arena& arena,
              Reporter& reporter)
      : text_(text),
        feed_(feed),
        file_(settings.file),
        allowance_(settings.alias_allowance),
        arena_(arena),
        reporter_(reporter) {}

  std::vector<Node> take_documents() { return std::move(pending_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // After text that belongs to no node, the parser starts one empty document after another.
    if (mark.pos == document_start_) throw reword("", locate(mark).offset);
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node{.where = locate(mark)};
    if (const std::string_view word = null_word(node.where.offset); !word.empty()) {
      node = {word.data(), static_cast<std::uint32_t>(word.size()), node.where, NodeKind::null};
    } else if (!open_.empty()) {
      node.where = at_value() ? pending_.back().where : previous_token(node.where);
    }
    add({node}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node{.where = locate(mark), .kind = NodeKind::scalar, .quoted = tag == "!"};
    const std::string_view text = keep(value, node);
    node.data = text.data();
    node.size = static_cast<std::uint32_t>(text.size());
    if (!check_tag(tag, node.where)) node.kind = NodeKind::invalid;
    add({node}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Location where = locate(mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      reporter_.error(where, "this alias names a value that it is itself part of")
          .help("an alias can only repeat a value that has ended");
      return add({{.where = where, .kind = NodeKind::invalid}}, YAML::NullAnchor);
    }
    Built copy = found->second;
    if (copy.weight > allowance_) {
      throw SyntaxError{where.offset, "aliases expand to more values than the limit allows",
                        "share through 'extends' instead, or raise --max-values"};
    }
    allowance_ -= copy.weight;
    check_depth(open_.size() + copy.height, where);
    copy.node.where = where;
    add(copy, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(NodeKind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(NodeKind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(arena_.copy(children())); }
  void OnMapEnd() override {
    entries_.clear();
    const std::span<const Node> nodes = children();
    for (std::size_t at = 0; at + 1 < nodes.size(); at += 2) {
      if (check_key(nodes[at])) entries_.push_back({nodes[at], nodes[at + 1]});
    }
    drop_repeated_keys();
    if (std::any_of(entries_.begin(), entries_.end(), is_merge)) merge();
    close(arena_.copy(std::span<const Entry>(entries_)));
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

  static bool is_merge(const Entry& entry) { return !entry.key.quoted && entry.key.text() == "<<"; }

  Location locate(const YAML::Mark& mark) const {
    return {file_, static_cast<std::uint32_t>(feed_.offset_of(mark.pos))};
  }

  Location previous_token(Location where) const {
    const std::size_t offset = text_.substr(0, where.offset).find_last_not_of(" \n");
    return {file_, offset == std::string_view::npos ? 0 : static_cast<std::uint32_t>(offset)};
  }

  std::span<const Node> children() const { return std::span(pending_).subspan(open_.back().first); }
  bool at_value() const {
    return !open_.empty() && open_.back().built.node.is(NodeKind::map) &&
           children().size() % 2 == 1;
  }

  /// The parser gives a null no text, and marks a missing value at the token after it.
  std::string_view null_word(std::size_t offset) const {
    std::string_view rest = text_.substr(offset);
    const auto skip = [&](std::size_t count) { rest.remove_prefix(std::min(count, rest.size())); };
    if (rest.starts_with('&')) {
      skip(rest.find_first_of(" \n,]}"));
      skip(rest.find_first_not_of(' '));
    }
    const std::string_view word = rest.substr(0, rest.find_first_of(" \n,]}:"));
    if (word != "~" && word != "null" && word != "Null" && word != "NULL") return {};
    skip(word.size());
    skip(rest.find_first_not_of(' '));
    const bool is_next_key = at_value() && !rest.empty() && rest.find_first_of("\n#,]}") != 0;
    return is_next_key ? std::string_view() : word;
  }

  /// Most scalars stand in the source as they are, and need no copy.
  std::string_view keep(const std::string& value, const Node& node) {
    const bool in_single_quotes = node.quoted && text_.substr(node.where.offset).starts_with('\'');
    if (const std::size_t breaks =
            in_single_quotes ? final_line_breaks(text_, node.where.offset) : 0) {
      // yaml-cpp keeps at most one of them.
      return arena_.keep(value.substr(0, value.find_last_not_of('\n') + 1).append(breaks, '\n'));
    }
    const std::size_t start =
        std::min<std::size_t>(node.where.offset + (node.quoted ? 1 : 0), text_.size());
    if (text_.substr(start).starts_with(value)) return text_.substr(start, value.size());
    if (node.quoted) return arena_.keep(mend_escapes(value));
    std::string text = value;
    std::replace(text.begin(), text.end(), masked_question_mark, '?');
    return arena_.keep(text);
  }

  bool check_tag(const std::string& tag, Location where) {
    const bool is_bare = tag == "!" && text_.substr(where.offset).starts_with('!');
    if (tag.empty() || tag == "?" || (tag == "!" && !is_bare)) return true;
    reporter_.error(where, "YAML tags are not supported: the schema gives each value its type")
        .help("write a union as {case: {...}}, and put text that starts with '!' in quotes");
    return false;
  }

  bool check_key(const Node& key) {
    if (!key.has_text() && !key.is(NodeKind::invalid)) {
      reporter_.error(key.where, key.is(NodeKind::empty)
                                     ? "a key is missing before the colon"
                                     : "a key must be text, not a list or a map");
    }
    return key.has_text();
  }

  static void check_depth(std::size_t depth, Location where) {
    if (depth <= max_yaml_depth) return;
    throw SyntaxError{where.offset, fmt::format("the nesting is deeper than the limit of {} levels",
                                                max_yaml_depth)};
  }

  void drop_repeated_keys() {
    constexpr std::size_t few = 16;
    const bool many = entries_.size() > few;
    std::unordered_map<std::string_view, Location> firsts;
    if (many) firsts.reserve(entries_.size());
    std::size_t kept = 0;
    for (const Entry& entry : entries_) {
      const std::string_view key = entry.key.text();
      Location first;
      if (many) {
        const auto [found, is_new] = firsts.emplace(key, entry.key.where);
        if (!is_new) first = found->second;
      }
      for (std::size_t other = 0; !many && !first && other < kept; ++other) {
        if (entries_[other].key.text() == key) first = entries_[other].key.where;
      }
      if (first) {
        reporter_
            .error(entry.key.where,
                   fmt::format("duplicate key {}: it is written twice", quote(key)))
            .help("merge the two entries into one, or rename one")
            .note(first, "the first is here");
      }
      // Dropping a repeated section would turn each use of its names into another error.
      if (!first || open_.size() == 1) entries_[kept++] = entry;
    }
    entries_.resize(kept);
  }

  /// A map's own keys win over merged ones, and an earlier merged map over a later one.
  void merge() {
    std::unordered_set<std::string_view> taken;
    for (const Entry& entry : entries_) taken.insert(entry.key.text());
    for (const Entry& entry : std::exchange(entries_, {})) {
      if (!is_merge(entry)) {
        entries_.push_back(entry);
        continue;
      }
      for (const Node& source : entry.value.one_or_more()) {
        if (!source.is(NodeKind::map) && !source.is(NodeKind::invalid)) {
          reporter_.error(source.where, "the merge key '<<' takes a map or a list of maps")
              .help("name a map by its alias, as in '<<: *base'");
        }
        for (const Entry& merged : source.entries()) {
          if (taken.insert(merged.key.text()).second) entries_.push_back(merged);
        }
      }
    }
  }

  void open(NodeKind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    const Location where = locate(mark);
    open_.push_back(
        {{{.where = where, .kind = kind}}, pending_.size(), anchor, !check_tag(tag, where)});
    check_depth(open_.size(), where);
  }

  template <class T>
  void close(std::span<T> contents) {
    Open done = open_.back();
    open_.pop_back();
    pending_.resize(done.first);
    done.built.node.data = contents.data();
    done.built.node.size = static_cast<std::uint32_t>(contents.size());
    if (done.tagged) done.built.node.kind = NodeKind::invalid;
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

  std::string_view text_;
  const Feed& feed_;
  std::uint32_t file_;
  std::uint64_t allowance_;
  Arena& arena_;
  Reporter& reporter_;
  int document_start_ = -1;
  std::vector<Node> pending_;  // The finished documents, then the children of each open node.
  std::vector<Open> open_;
  std::vector<Entry> entries_;
  std::unordered_map<YAML::anchor_t, Built> anchors_;
};

std::optional<SyntaxError> run_parser(Feed& feed, TreeBuilder& builder) {
  std::istream stream(&feed);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& exception) {
    return reword(exception.msg, feed.offset_of(exception.mark.pos));
  } catch (const SyntaxError& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<Node>> parse_yaml(std::string& text, const ParseSettings& settings,
                                            Arena& arena, Reporter& reporter) {
  // A block scalar on the last line must read the same with and without a final newline.
  if (!text.ends_with('\n')) text += '\n';
  std::optional<SyntaxError> error = screen_yaml(text);
  Feed feed(text, settings.advance);
  TreeBuilder builder(text, feed, settings, arena, reporter);
  if (!error) error = run_parser(feed, builder);
  std::replace(text.begin(), text.end(), masked_question_mark, '?');
  if (!error) return builder.take_documents();
  const std::size_t offset = std::min(error->offset, text.size() - 1);
  reporter.error({settings.file, static_cast<std::uint32_t>(offset)}, error->message)
      .help(error->help);
  return std::nullopt;
}

}  // namespace prefab::compiler::detail
