#include <toolchain/syntax/lexer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <toolchain/syntax/mistakes.hpp>
#include <toolchain/syntax/recovery.hpp>
#include <toolchain/syntax/scratch.hpp>

namespace prefab::toolchain {
namespace {

constexpr const char* quote_the_text = "if it is part of the text, put the text in quotes";

bool is_blank(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\0';
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// How many line breaks end a text, which is given as it is written, with both its quotes.
std::size_t final_line_breaks(std::string_view quoted) {
  const std::string_view inside =
      quoted.substr(quoted.find_last_not_of(" \t\n", quoted.size() - 2));
  // The first one is folded into a space, or into nothing if more follow.
  return std::max<std::size_t>(std::count(inside.begin(), inside.end(), '\n'), 1) - 1;
}

/// Where the lexer is, and what is open there. A copy is a place from which to start again.
struct LexerState {
  struct Level {
    std::ptrdiff_t column;
    bool is_list;
  };
  struct Bracket {
    std::size_t offset;
    std::size_t token;       // Its index among the values.
    bool has_entry = false;  // Since the last comma, as are the next two.
    bool has_colon = false;
    bool has_value = false;
  };

  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::vector<Level> levels_;
  std::vector<Bracket> brackets_;
  /// The offset and column at which the current key or value starts, its anchor included.
  std::optional<std::pair<std::size_t, std::ptrdiff_t>> node_;
  std::optional<std::size_t> directive_;
  /// What to blame instead if the open brackets end in a mistake.
  std::optional<SyntaxError> suspect_;
  bool first_on_line_ = true;
  bool may_be_key_ = true;
  bool bracket_may_be_key_ = true;
  bool wants_value_ = true;
  bool in_plain_ = false;
};

class Lexer : LexerState {
 public:
  Lexer(std::string& text, std::span<const SyntaxError> known) : text_(text), known_(known) {}

  Tokens run() {
    set_restart(0);
    for (;;) {
      try {
        if (at_ == 0 || text_[at_ - 1] == '\n') begin_line();
        while (skip_space()) brackets_.empty() ? block_token() : flow_token();
        if (!brackets_.empty()) throw unclosed_bracket(text_, brackets_.back().offset);
        if (directive_) throw stray_directive(*directive_);
        return std::move(tokens_);
      } catch (const SyntaxError& error) {
        recover(blame_draw_in_formula(text_, suspect_.value_or(error)));
      }
    }
  }

 private:
  /// The start of a document has depth 0, that of a section 1, and that of a definition 2.
  void set_restart(std::size_t depth) {
    if (depth >= restarts_.size()) return;
    restarts_[depth] = static_cast<const LexerState&>(*this);
    for (++depth; depth < restarts_.size(); ++depth) restarts_[depth].reset();
  }

  void set_restart_at_line(std::ptrdiff_t indent) {
    if (levels_.empty() || indent == levels_[0].column) {
      if (wants_value_ || !levels_.empty()) set_restart(1);
    } else if (levels_.size() == 1 ? indent > levels_[0].column && wants_value_
                                   : indent == levels_[1].column) {
      set_restart(2);
    }
  }

  /// What the mistake costs if the lexer starts again at this depth. Nothing if it cannot.
  std::optional<Tokens::Blanked> cost_of(const SyntaxError& error, std::size_t depth) const {
    const std::optional<LexerState>& start = restarts_[depth];
    if (!start) return std::nullopt;
    if (depth == 0) return broken_document(text_, start->at_, error);
    if (start->at_ > error.offset) return std::nullopt;
    if (!start->brackets_.empty()) return broken_flow_entry(text_, start->at_, error);
    const auto indent = [&](std::size_t line) { return rest(line).find_first_not_of(' '); };
    std::size_t margin = indent(start->at_);
    // A line to the left of the root shows that the root was indented by mistake.
    const std::size_t line = rest(0).substr(0, error.offset).rfind('\n') + 1;
    if (depth == 1 && starts_entry(text_[line + indent(line)]))
      margin = std::min(margin, indent(line));
    return broken_block_entry(text_, start->at_, error, margin);
  }

  /// Blanks the smallest part of the text that holds the mistake, and goes back to its start.
  void recover(SyntaxError error) {
    error.offset = std::min(error.offset, text_.size() - 1);
    // A mistake before the last one is that one again: its brackets were matched wrongly.
    if (tokens_.errors.empty() || error.offset > tokens_.errors.back().offset)
      tokens_.errors.push_back(error);
    std::size_t depth = restarts_.size();
    std::optional<Tokens::Blanked> lost;
    while (depth > 0 && !lost) {
      lost = cost_of(error, --depth);
      if (depth > 0 && lost && text_.find_first_not_of(" \n", lost->range.begin) >= lost->range.end)
        lost.reset();
    }
    if (depth < 2) lost->key = {};
    blank(lost->range);
    tokens_.blanked.push_back(*lost);
    static_cast<LexerState&>(*this) = *restarts_[depth];
    set_restart(depth);
    suspect_.reset();
    for (std::vector<TextRange>* found : {&tokens_.values, &tokens_.comments}) {
      while (!found->empty() && found->back().begin >= at_) found->pop_back();
    }
    while (!known_.empty() && known_.front().offset < lost->range.end) known_ = known_.subspan(1);
  }

  void blank(TextRange range) {
    const std::string_view lost = rest(range.begin).substr(0, range.size());
    for (std::size_t at = lost.find('&'); at != std::string_view::npos;) {
      const std::size_t end = lost.find_first_of(" \t\n,[]{}", at);
      is_anchor_lost_[std::string(lost.substr(at + 1, end - at - 1))] = true;
      at = lost.find('&', end);
    }
    std::replace_if(
        text_.begin() + range.begin, text_.begin() + range.end,
        [](char letter) { return letter != '\n'; }, ' ');
  }

  void check_known() const {
    if (!known_.empty() && known_.front().offset <= at_) throw SyntaxError(known_.front());
  }

  /// Adds the token that began at `start`, without any blanks after it.
  void add_value(std::size_t start) {
    tokens_.values.push_back({static_cast<std::uint32_t>(start)});
    end_value();
  }

  void end_value() {
    TextRange& token = tokens_.values.back();
    token.end = static_cast<std::uint32_t>(at_);
    while (token.end > token.begin && is_blank(text_[token.end - 1])) --token.end;
  }

  /// An anchor, an alias, a tag or a '?'.
  void skip_property() {
    const std::size_t start = at_;
    skip_word();
    const std::string name(rest(start + 1).substr(0, at_ - start - 1));
    if (text_[start] == '&') is_anchor_lost_[name] = false;
    if (text_[start] != '*') return;
    const auto found = is_anchor_lost_.find(name);
    if (found == is_anchor_lost_.end()) throw bad_alias(start);
    if (found->second) text_.replace(start, at_ - start, at_ - start, masked_mistake);
    add_value(start);
  }

  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  std::string_view rest(std::size_t from) const { return std::string_view(text_).substr(from); }
  std::size_t line_end(std::size_t from) const {
    return std::min(text_.find('\n', from), text_.size());
  }
  std::ptrdiff_t column() const { return static_cast<std::ptrdiff_t>(at_ - line_start_); }
  std::ptrdiff_t parent() const { return levels_.empty() ? -1 : levels_.back().column; }
  bool at_key_colon() const { return peek() == ':' && is_blank(peek(1)); }
  bool is_marker(std::size_t offset) const { return divides_documents(rest(offset)); }

  void begin_line() {
    line_start_ = at_;
    first_on_line_ = true;
    may_be_key_ = true;
    const std::size_t first = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    if (const std::size_t indent = rest(at_).find_first_not_of(' ');
        brackets_.empty() && indent != text_.npos && starts_entry(peek(indent)) &&
        !is_marker(at_) && (known_.empty() || known_.front().offset > first)) {
      set_restart_at_line(static_cast<std::ptrdiff_t>(indent));
    }
    if (peek() != ' ') check_foreign_line(text_, at_);
    if (first == text_.size() || is_one_of(text_[first], "#\n")) return;
    check_unusual_space(text_, first);
    if (brackets_.empty()) {
      if (const auto tab = rest(at_).substr(0, first - at_).find('\t'); tab != text_.npos) {
        throw tab_as_indentation(at_ + tab);
      }
    } else if (is_marker(at_)) {
      throw unclosed_bracket(text_, brackets_.back().offset);
    } else if (static_cast<std::ptrdiff_t>(first - at_) <= parent() && peek() != '\t' &&
               !is_one_of(text_[first], "]}") && !suspect_) {
      suspect_ = unclosed_bracket(text_, brackets_.back().offset);
    }
  }

  void skip_space_in_line() {
    while (peek() == ' ' || peek() == '\t') text_[at_++] = ' ';
  }

  void skip_comment() {
    const std::size_t end = line_end(at_);
    const bool hides_bracket = rest(at_).substr(0, end - at_).find_first_of("]}") != text_.npos;
    if (!brackets_.empty() && !brackets_.back().has_value && !first_on_line_ && hides_bracket &&
        !is_blank(peek(1)) && !suspect_) {
      suspect_ = {at_, "'#' starts a comment, which hides the rest of this line",
                  "put a colour in quotes, as in \"#ff8000\""};
    }
    tokens_.comments.push_back({static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(end)});
    at_ = end;
  }

  /// Moves to the next token, if there is one.
  bool skip_space() {
    for (;;) {
      skip_space_in_line();
      if (peek() == '#') skip_comment();
      check_known();
      if (peek() != '\n') return at_ < text_.size();
      ++at_;
      begin_line();
    }
  }

  void skip_word() {
    while (!is_blank(peek()) && !is_one_of(peek(), ",[]{}")) ++at_;
  }

  /// To the end of the unquoted text on this line.
  void skip_plain() {
    const bool in_flow = !brackets_.empty();
    for (char letter = peek(); letter != '\n' && letter != '\0'; ++at_, letter = peek()) {
      if (letter == ':') {
        if (is_blank(peek(1)) || (in_flow && is_one_of(peek(1), ",]}"))) break;
        if (first_on_line_ || in_flow) check_unusual_space(text_, at_ + 1);
      } else if (letter == '#') {
        if (is_blank(text_[at_ - 1])) break;
      } else if (in_flow) {
        if (is_one_of(letter, ",[]{}")) break;
        if (letter == '?') text_[at_] = masked_question_mark;
      }
    }
    for (std::size_t end = at_; end > line_start_ && is_blank(text_[end - 1]); --end) {
      text_[end - 1] = ' ';
    }
  }

  /// The first character of the next line that is not blank, and its column.
  std::pair<std::size_t, std::ptrdiff_t> next_line() const {
    const std::size_t start = std::min(text_.find_first_not_of('\n', at_), text_.size());
    const std::size_t first = std::min(text_.find_first_not_of(' ', start), text_.size());
    return {first, static_cast<std::ptrdiff_t>(first - start)};
  }

  void skip_quoted_text() {
    const std::size_t start = at_;
    at_ = skip_quoted(text_, start, parent());
    if (const std::size_t breaks = final_line_breaks(rest(start).substr(0, at_ - start)))
      tokens_.final_breaks[start] = breaks;
    add_value(start);
    // Respelling its escapes may have left blanks after the closing quote.
    tokens_.values.back().end = static_cast<std::uint32_t>(at_);
  }

  /// Stops at the end of its last line that is not blank.
  void skip_block_scalar() {
    const std::size_t start = at_;
    skip_word();
    const std::string_view header = rest(start).substr(0, at_ - start);
    add_value(start);
    const std::size_t header_end = line_end(at_);
    if (const std::size_t hash = rest(0).substr(0, header_end).find('#', at_); hash != text_.npos) {
      at_ = hash;
      skip_comment();
    }
    at_ = header_end;
    const std::ptrdiff_t outer = std::max<std::ptrdiff_t>(parent(), 0);
    const std::size_t digit = header.find_first_of("123456789");
    const std::ptrdiff_t margin = digit != header.npos ? outer + (header[digit] - '0')
                                                       : std::max(next_line().second, outer + 1);
    for (auto line = next_line(); line.first != text_.size() && line.second >= margin;
         line = next_line()) {
      at_ = line_end(line.first);
      tokens_.values.back().end = static_cast<std::uint32_t>(at_);
    }
    if (!header.starts_with('>') || header.find('+') == header.npos) return;
    const std::size_t end = std::min(text_.find_first_not_of('\n', at_), text_.size());
    tokens_.final_breaks[start] = end - at_ - (at_ == header_end ? 1 : 0);
  }

  /// Unquoted text goes on over deeper lines. If one of those holds a key, that was not meant.
  void skip_plain_continuation(std::size_t start, bool could_be_key) {
    const bool one_word = rest(start).substr(0, at_ - start).find(' ') == std::string_view::npos;
    while (peek() == '\n') {
      const auto [first, indent] = next_line();
      if (first == text_.size() || indent <= parent() || is_one_of(text_[first], "#\t")) return;
      if (indent == 0 && is_marker(first)) return;
      at_ = first;
      line_start_ = first - static_cast<std::size_t>(indent);
      check_unusual_space(text_, first);
      const bool is_item = one_word && peek() == '-' && is_blank(peek(1));
      skip_plain();
      end_value();
      if (!at_key_colon() && !is_item) continue;
      if (could_be_key && !(is_item && !levels_.empty() && levels_.back().is_list)) {
        throw missing_colon(text_, start);
      }
      throw SyntaxError{first, "this line is indented under one that already has a value",
                        "fix the indentation, or if the lines are one text, put it in quotes"};
    }
  }

  /// Leaves the levels that a new line closes.
  void unwind(bool is_item) {
    const std::size_t before = levels_.size();
    while (parent() > column()) levels_.pop_back();
    if (parent() == column() && levels_.back().is_list && !is_item) {
      levels_.pop_back();
      if (parent() != column() && rest(at_).substr(0, line_end(at_) - at_).starts_with('-')) {
        throw SyntaxError{at_, "a space is missing after the dash", "write an item as '- item'"};
      }
    }
    if (levels_.size() != before && parent() != column()) throw bad_indentation(at_);
  }

  void enter(std::size_t offset, Level level) {
    if (level.column > parent() || (level.is_list && !levels_.back().is_list)) {
      if (!wants_value_) throw bad_indentation(offset);
      levels_.push_back(level);
      check_depth(levels_.size() + brackets_.size(), at_);
    }
    wants_value_ = true;
    node_.reset();
  }

  bool document_token() {
    if (column() != 0) return false;
    if (peek() == '%') {
      if (!levels_.empty() || !wants_value_) throw stray_directive(at_);
      directive_ = at_;
      at_ = line_end(at_);
      return true;
    }
    if (!is_marker(at_)) return false;
    at_ += 3;
    levels_.clear();
    directive_.reset();
    node_.reset();
    wants_value_ = true;
    is_anchor_lost_.clear();
    set_restart(0);
    return true;
  }

  void block_token() {
    if (document_token()) return;
    if (directive_) throw stray_directive(*directive_);
    const char letter = peek();
    const bool is_indicator = is_one_of(letter, "-?:") && is_blank(peek(1));
    if (first_on_line_) {
      unwind(is_indicator && letter == '-');
      node_.reset();
    }
    if (is_indicator) {
      if (!may_be_key_) {
        throw SyntaxError{at_, fmt::format("a '{}' cannot stand here", letter), quote_the_text};
      }
      enter(at_, {column(), letter == '-'});
      ++at_;
    } else {
      if (!node_) node_ = {at_, column()};
      block_node(letter);
    }
    if (brackets_.empty()) first_on_line_ = false;
  }

  void block_node(char letter) {
    const std::size_t start = at_;
    if (letter == '&' || letter == '!') return skip_property();
    if (letter == '[' || letter == '{') {
      bracket_may_be_key_ = may_be_key_;
      return open_bracket();
    }
    if (letter == '|' || letter == '>') {
      wants_value_ = false;
      return skip_block_scalar();
    }
    const bool is_plain = !is_one_of(letter, "\"'*");
    if (is_plain) {
      check_plain_start(text_, at_);
      skip_plain();
      add_value(start);
    } else if (letter == '*') {
      skip_property();
    } else {
      skip_quoted_text();
    }
    const bool could_be_key = may_be_key_;
    if (!end_block_node() && is_plain) skip_plain_continuation(start, could_be_key);
  }

  /// After a scalar or a closing bracket. Returns whether it was a key.
  bool end_block_node() {
    const auto [start, start_column] = *node_;
    skip_space_in_line();
    if (at_key_colon()) {
      if (!may_be_key_) {
        throw SyntaxError{at_, "a second colon on one line",
                          "start a new line for a nested key, or put text with ': ' in quotes"};
      }
      enter(start, {start_column, false});
      may_be_key_ = false;
      ++at_;
      return true;
    }
    if (!is_blank(peek()) && peek() != '#') {
      if (is_one_of(peek(), ",]}")) check_plain_start(text_, at_);
      if (peek() == ':') throw missing_colon(text_, start);
      throw SyntaxError{at_, "more text follows a closing quote or bracket",
                        "if it is all one text, put all of it in quotes"};
    }
    if (may_be_key_ && start_column <= parent()) throw missing_colon(text_, start);
    if (!wants_value_) throw bad_indentation(start);
    wants_value_ = false;
    return false;
  }

  void open_bracket() {
    brackets_.push_back({at_, tokens_.values.size()});
    add_value(at_);
    check_depth(levels_.size() + brackets_.size(), at_);
    first_on_line_ = false;
    begin_flow_entry();
  }

  /// Passes the bracket or the comma before an entry.
  void begin_flow_entry() {
    ++at_;
    if (text_[brackets_.back().offset] == '{') set_restart(levels_.size() + brackets_.size());
  }

  void close_bracket() {
    const std::size_t open = brackets_.back().offset;
    if ((text_[open] == '[') != (peek() == ']')) throw unclosed_bracket(text_, open);
    tokens_.values[brackets_.back().token].end = static_cast<std::uint32_t>(++at_);
    for (std::size_t depth = levels_.size() + brackets_.size(); depth < restarts_.size(); ++depth)
      restarts_[depth].reset();
    brackets_.pop_back();
    if (!brackets_.empty()) return;
    suspect_.reset();
    may_be_key_ = bracket_may_be_key_;
    end_block_node();
  }

  void flow_token() {
    Bracket& bracket = brackets_.back();
    const char letter = peek();
    const bool continues_plain = std::exchange(in_plain_, false);
    first_on_line_ = false;
    if (letter == ']' || letter == '}') return close_bracket();
    if (letter == ',') {
      if (!bracket.has_entry) {
        throw SyntaxError{at_, "a doubled comma: nothing stands before it",
                          "delete the comma, or fill in the missing value"};
      }
      bracket = {bracket.offset, bracket.token};
      begin_flow_entry();
    } else if (letter == ':' && (bracket.has_value || is_blank(peek(1)))) {
      if (bracket.has_colon) {
        throw SyntaxError{at_, "a second colon in one entry: a comma may be missing before its key",
                          quote_the_text};
      }
      bracket = {bracket.offset, bracket.token, true, true};
      ++at_;
    } else if (continues_plain && letter != '[' && letter != '{') {
      skip_plain();
      end_value();
      in_plain_ = true;
    } else {
      if (bracket.has_value) throw missing_comma(at_);
      bracket.has_entry = true;
      bracket.has_value = !is_one_of(letter, "&!") && !(letter == '?' && is_blank(peek(1)));
      flow_node(letter, bracket.has_value);
    }
  }

  void flow_node(char letter, bool is_value) {
    if (letter == '[' || letter == '{') {
      open_bracket();
    } else if (letter == '"' || letter == '\'') {
      skip_quoted_text();
    } else if (letter == '*' || !is_value) {
      skip_property();
    } else {
      const std::size_t start = at_;
      check_plain_start(text_, at_);
      if (letter == ':') ++at_;
      skip_plain();
      add_value(start);
      in_plain_ = true;
    }
  }

  std::string& text_;
  std::span<const SyntaxError> known_;  // Those that are still ahead.
  Tokens tokens_;
  std::array<std::optional<LexerState>, 3> restarts_;
  std::unordered_map<std::string, bool> is_anchor_lost_;  // For each anchor of this document.
};

}  // namespace

Tokens lex_yaml(std::string& text, std::span<const SyntaxError> known) {
  return Lexer(text, known).run();
}

}  // namespace prefab::toolchain
