#include <toolchain/syntax/screen.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <toolchain/syntax/mistakes.hpp>
#include <toolchain/syntax/quoted.hpp>

namespace prefab::toolchain {
namespace {

constexpr const char* quote_the_text = "if it is part of the text, put the text in quotes";

bool is_blank(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\0';
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

class Screen {
 public:
  Screen(std::string& text, FinalBreaks& final_breaks) : text_(text), final_breaks_(final_breaks) {}

  std::optional<SyntaxError> run() {
    try {
      begin_line();
      while (skip_space()) brackets_.empty() ? block_token() : flow_token();
      if (!brackets_.empty()) throw unclosed_bracket(text_, brackets_.back().offset);
      if (directive_) throw stray_directive(*directive_);
    } catch (const SyntaxError& error) {
      return suspect_.value_or(error);
    }
    return std::nullopt;
  }

 private:
  struct Level {
    std::ptrdiff_t column;
    bool is_list;
  };
  struct Bracket {
    std::size_t offset;
    bool has_entry = false;  // Since the last comma, as are the next two.
    bool has_colon = false;
    bool has_value = false;
  };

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
  bool is_marker(std::size_t offset) const {
    const std::string_view line = rest(offset);
    return (line.starts_with("---") || line.starts_with("...")) && is_blank(text_[offset + 3]);
  }

  void begin_line() {
    line_start_ = at_;
    first_on_line_ = true;
    may_be_key_ = true;
    if (peek() != ' ') check_foreign_line(text_, at_);
    const std::size_t first = std::min(text_.find_first_not_of(" \t", at_), text_.size());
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
    at_ = end;
  }

  /// Moves to the next token, if there is one.
  bool skip_space() {
    for (;;) {
      skip_space_in_line();
      if (peek() == '#') skip_comment();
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
      final_breaks_[start] = breaks;
  }

  /// Stops at the end of its last line that is not blank.
  void skip_block_scalar() {
    const std::size_t start = at_;
    skip_word();
    const std::string_view header = rest(start).substr(0, at_ - start);
    const std::size_t header_end = at_ = line_end(at_);
    const std::ptrdiff_t outer = std::max<std::ptrdiff_t>(parent(), 0);
    const std::size_t digit = header.find_first_of("123456789");
    const std::ptrdiff_t margin = digit != header.npos ? outer + (header[digit] - '0')
                                                       : std::max(next_line().second, outer + 1);
    for (auto line = next_line(); line.first != text_.size() && line.second >= margin;
         line = next_line()) {
      at_ = line_end(line.first);
    }
    if (!header.starts_with('>') || header.find('+') == header.npos) return;
    const std::size_t end = std::min(text_.find_first_not_of('\n', at_), text_.size());
    final_breaks_[start] = end - at_ - (at_ == header_end ? 1 : 0);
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
    if (letter == '&' || letter == '!') return skip_word();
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
    } else if (letter == '*') {
      skip_word();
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
    brackets_.push_back({at_});
    check_depth(levels_.size() + brackets_.size(), at_);
    first_on_line_ = false;
    ++at_;
  }

  void close_bracket() {
    const std::size_t open = brackets_.back().offset;
    if ((text_[open] == '[') != (peek() == ']')) throw unclosed_bracket(text_, open);
    brackets_.pop_back();
    ++at_;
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
      bracket = {bracket.offset};
      ++at_;
    } else if (letter == ':' && (bracket.has_value || is_blank(peek(1)))) {
      if (bracket.has_colon) {
        throw SyntaxError{at_, "a second colon in one entry: a comma may be missing before its key",
                          quote_the_text};
      }
      bracket = {bracket.offset, true, true};
      ++at_;
    } else if (continues_plain && letter != '[' && letter != '{') {
      skip_plain();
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
      skip_word();
    } else {
      check_plain_start(text_, at_);
      if (letter == ':') ++at_;
      skip_plain();
      in_plain_ = true;
    }
  }

  std::string& text_;
  FinalBreaks& final_breaks_;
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

}  // namespace

std::optional<SyntaxError> screen_yaml(std::string& text, FinalBreaks& final_breaks) {
  return Screen(text, final_breaks).run();
}

}  // namespace prefab::toolchain
