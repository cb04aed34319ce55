#include <toolchain/syntax/parse.hpp>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // Else clang-tidy takes parser.h's `Node` for one of ours.
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>
#include <unordered_map>
#include <utility>

#include <toolchain/syntax/feed.hpp>
#include <toolchain/syntax/maps.hpp>
#include <toolchain/syntax/mistakes.hpp>
#include <toolchain/syntax/scalar_text.hpp>
#include <toolchain/syntax/screen.hpp>

namespace prefab::toolchain {
namespace {

/// Builds the tree from the parser's events.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const FinalBreaks& final_breaks, const Feed& feed,
              const ParseSettings& settings, Arena& arena, Reporter& reporter)
      : text_(text),
        final_breaks_(final_breaks),
        feed_(feed),
        file_(settings.file),
        allowance_(settings.alias_allowance),
        arena_(arena),
        reporter_(reporter) {}

  std::vector<Node> take_documents() { return std::move(pending_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // After text that belongs to no node, the parser starts one empty document after another.
    if (mark.pos == document_start_) throw invalid_yaml(locate(mark).offset);
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node{.where = locate(mark)};
    if (const std::string_view word = null_word(text_, node.where.offset, at_value());
        !word.empty()) {
      node = {word.data(), static_cast<std::uint32_t>(word.size()), node.where, NodeKind::null};
    } else if (!open_.empty()) {
      node.where = at_value() ? pending_.back().where : previous_token(node.where);
    }
    add({node}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node{.where = locate(mark), .kind = NodeKind::scalar, .quoted = tag == "!"};
    const std::string_view text = scalar_text(value, node, text_, final_breaks_, arena_);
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
    check_depth(open_.size() + copy.height, where.offset);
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
  void OnMapEnd() override { close(arena_.copy(maps_.entries_of(children(), open_.size() == 1))); }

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

  bool check_tag(const std::string& tag, Location where) {
    const bool is_bare = tag == "!" && text_.substr(where.offset).starts_with('!');
    if (tag.empty() || tag == "?" || (tag == "!" && !is_bare)) return true;
    reporter_.error(where, "YAML tags are not supported: the schema gives each value its type")
        .help("write a union as {case: {...}}, and put text that starts with '!' in quotes");
    return false;
  }

  void open(NodeKind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    const Location where = locate(mark);
    open_.push_back(
        {{{.where = where, .kind = kind}}, pending_.size(), anchor, !check_tag(tag, where)});
    check_depth(open_.size(), where.offset);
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
  const FinalBreaks& final_breaks_;
  const Feed& feed_;
  std::uint32_t file_;
  std::uint64_t allowance_;
  Arena& arena_;
  Reporter& reporter_;
  int document_start_ = -1;
  std::vector<Node> pending_;  // The finished documents, then the children of each open node.
  std::vector<Open> open_;
  MapBuilder maps_{reporter_};
  std::unordered_map<YAML::anchor_t, Built> anchors_;
};

std::optional<SyntaxError> run_parser(Feed& feed, TreeBuilder& builder) {
  std::istream stream(&feed);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& exception) {
    return reworded(exception.msg, feed.offset_of(exception.mark.pos));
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
  FinalBreaks final_breaks;
  std::optional<SyntaxError> error = screen_yaml(text, final_breaks);
  Feed feed(text, settings.advance);
  TreeBuilder builder(text, final_breaks, feed, settings, arena, reporter);
  if (!error) error = run_parser(feed, builder);
  std::replace(text.begin(), text.end(), masked_question_mark, '?');
  if (!error) return builder.take_documents();
  const std::size_t offset = std::min(error->offset, text.size() - 1);
  reporter.error({settings.file, static_cast<std::uint32_t>(offset)}, error->message)
      .help(error->help);
  return std::nullopt;
}

}  // namespace prefab::toolchain
