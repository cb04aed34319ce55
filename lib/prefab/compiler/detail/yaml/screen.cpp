#include <prefab/compiler/detail/yaml/screen.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <prefab/compiler/detail/limits.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/compiler/detail/yaml/quoted.hpp>

namespace prefab::compiler::detail {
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
  explicit Screen(std::string& text) : text_(text) {}

  std::optional<SyntaxError> run() {
    try {
      begin_line();
      while (skip_space()) brackets_.empty() ? block_token() : flow_token();
      if (!brackets_.empty()) throw unclosed(brackets_.back().offset);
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

  SyntaxError unclosed(std::size_t bracket) const {
    return {bracket, fmt::format("this '{}' is never closed", text_[bracket]),
            fmt::format("add the closing bracket '{}'", text_[bracket] == '[' ? ']' : '}')};
  }
  static SyntaxError stray_directive(std::size_t offset) {
    return {offset, "a line that starts with '%' is a YAML directive, and needs '---' after it",
            "a comment starts with '#'; put text that starts with '%' in quotes"};
  }
  SyntaxError missing_colon(std::size_t start) const {
    const std::string_view line = rest(start).substr(0, line_end(start) - start);
    const bool has_colon = line.substr(0, line.find(" #")).find(':') != std::string_view::npos;
    return {start, has_colon ? "a space is missing after the colon" : "this key has no colon",
            "write it as 'key: value', with a colon and then a space"};
  }
  static SyntaxError bad_indentation(std::size_t offset) {
    return {offset, "the indentation of this line matches no level above it",
            "line it up with the keys or items that it belongs with"};
  }

  void check_depth() const {
    if (levels_.size() + brackets_.size() <= max_yaml_depth) return;
    throw SyntaxError{
        at_, fmt::format("the nesting is deeper than the limit of {} levels", max_yaml_depth)};
  }

  void check_unusual_space(std::size_t offset) const {
    if (offset >= text_.size()) return;
    const char32_t code = first_character(rest(offset)).code;
    if (!is_unusual_space(code)) return;
    throw SyntaxError{offset,
                      fmt::format("{} (U+{:04X}) is not a space to YAML",
                                  code == 0xA0 ? "a no-break space" : "this invisible character",
                                  static_cast<std::uint32_t>(code)),
                      "replace it with an ordinary space"};
  }

  void check_foreign_line(std::size_t offset) const {
    const std::string_view line = rest(offset);
    if (line.starts_with("<<<<<<<") || line.starts_with("=======\n") ||
        line.starts_with(">>>>>>>") || line.starts_with("|||||||")) {
      throw SyntaxError{offset, "a git merge conflict marker was left in the file",
                        "keep one side of the conflict, and delete the markers"};
    }
    if (line.starts_with("```") || line.starts_with("~~~")) {
      throw SyntaxError{offset, "a Markdown code fence is not YAML", "delete the fence's lines"};
    }
    if (line.starts_with("version https://git-lfs")) {
      throw SyntaxError{offset, "this is a git-lfs pointer, not the file itself",
                        "fetch the file with 'git lfs pull'"};
    }
  }

  void begin_line() {
    line_start_ = at_;
    first_on_line_ = true;
    may_be_key_ = true;
    if (peek() != ' ') check_foreign_line(at_);
    const std::size_t first = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    if (first == text_.size() || is_one_of(text_[first], "#\n")) return;
    check_unusual_space(first);
    if (brackets_.empty()) {
      if (const auto tab = rest(at_).substr(0, first - at_).find('\t'); tab != text_.npos) {
        throw SyntaxError{at_ + tab, "a tab cannot be used for indentation", "indent with spaces"};
      }
    } else if (is_marker(at_)) {
      throw unclosed(brackets_.back().offset);
    } else if (static_cast<std::ptrdiff_t>(first - at_) <= parent() && peek() != '\t' &&
               !is_one_of(text_[first], "]}") && !suspect_) {
      suspect_ = unclosed(brackets_.back().offset);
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
        if (first_on_line_ || in_flow) check_unusual_space(at_ + 1);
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

  void check_plain_start() const {
    if (peek() == ',') throw SyntaxError{at_, "a stray comma", "delete it"};
    if (is_one_of(peek(), "]}")) {
      throw SyntaxError{at_, fmt::format("this '{}' closes no bracket", peek()), "delete it"};
    }
    if (is_one_of(peek(), "@`%|>")) {
      throw SyntaxError{at_, fmt::format("text without quotes cannot start with '{}'", peek()),
                        "put the text in quotes"};
    }
    check_unusual_space(at_);
  }

  /// The first character of the next line that is not blank, and its column.
  std::pair<std::size_t, std::ptrdiff_t> next_line() const {
    const std::size_t start = std::min(text_.find_first_not_of('\n', at_), text_.size());
    const std::size_t first = std::min(text_.find_first_not_of(' ', start), text_.size());
    return {first, static_cast<std::ptrdiff_t>(first - start)};
  }

  void skip_block_scalar() {
    for (at_ = line_end(at_);;) {
      const auto [first, indent] = next_line();
      if (first == text_.size() || indent <= std::max<std::ptrdiff_t>(parent(), 0)) return;
      at_ = line_end(first);
    }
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
      check_unusual_space(first);
      const bool is_item = one_word && peek() == '-' && is_blank(peek(1));
      skip_plain();
      if (!at_key_colon() && !is_item) continue;
      if (could_be_key && !(is_item && !levels_.empty() && levels_.back().is_list)) {
        throw missing_colon(start);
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
      check_depth();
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
      check_plain_start();
      skip_plain();
    } else if (letter == '*') {
      skip_word();
    } else {
      at_ = skip_quoted(text_, at_, parent());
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
      if (is_one_of(peek(), ",]}")) check_plain_start();
      if (peek() == ':') throw missing_colon(start);
      throw SyntaxError{at_, "more text follows a closing quote or bracket",
                        "if it is all one text, put all of it in quotes"};
    }
    if (may_be_key_ && start_column <= parent()) throw missing_colon(start);
    if (!wants_value_) throw bad_indentation(start);
    wants_value_ = false;
    return false;
  }

  void open_bracket() {
    brackets_.push_back({at_});
    check_depth();
    first_on_line_ = false;
    ++at_;
  }

  void close_bracket() {
    const std::size_t open = brackets_.back().offset;
    if ((text_[open] == '[') != (peek() == ']')) throw unclosed(open);
    brackets_.pop_back();
    ++at_;
    if (!brackets_.empty()) return;
    suspect_.reset();
    may_be_key_ = bracket_may_be_key_;
    end_block_node();
  }

  SyntaxError missing_comma() const {
    return {at_, "a comma is missing before this",
            "separate entries with commas, and put text that holds , : [ ] { } in quotes"};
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
      if (bracket.has_value) throw missing_comma();
      bracket.has_entry = true;
      bracket.has_value = !is_one_of(letter, "&!") && !(letter == '?' && is_blank(peek(1)));
      flow_node(letter, bracket.has_value);
    }
  }

  void flow_node(char letter, bool is_value) {
    if (letter == '[' || letter == '{') {
      open_bracket();
    } else if (letter == '"' || letter == '\'') {
      at_ = skip_quoted(text_, at_, parent());
    } else if (letter == '*' || !is_value) {
      skip_word();
    } else {
      check_plain_start();
      if (letter == ':') ++at_;
      skip_plain();
      in_plain_ = true;
    }
  }

  std::string& text_;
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

std::optional<SyntaxError> screen_yaml(std::string& text) { return Screen(text).run(); }

}  // namespace prefab::compiler::detail
