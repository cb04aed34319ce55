#include <toolchain/syntax/table.hpp>

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <unordered_set>
#include <utility>
#include <vector>

#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/mistakes.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view separators = ",;\t";
constexpr const char* header_comes_first =
    "the first row must be the header, with a name for each column: delete any title above it";

/// A cell that is not empty.
struct FilledCell {
  std::size_t column;
  Node node;
};

struct SplitRow {
  std::vector<FilledCell> cells;
  std::size_t width = 0;  // With the empty ones.
  std::uint32_t end = 0;
};

SyntaxError too_many_cells(std::size_t offset) {
  return {offset, fmt::format("this table has more cells than the limit of {}", max_table_cells)};
}

/// libcsv does not say where a cell stands, so it is fed one byte at a time.
class RowSplitter {
 public:
  RowSplitter(std::string_view text, std::uint32_t file, Arena& arena)
      : text_(text), file_(file), arena_(arena) {}

  /// The first `most` rows from `start` on that are not empty. Throws `SyntaxError`.
  std::vector<SplitRow> split(std::size_t start, char separator, std::size_t most) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    std::vector<SplitRow> rows;
    SplitRow row;
    std::size_t filled = 0;
    for (std::size_t at = start; at <= text_.size() && rows.size() < most; ++at) {
      Ended ended;
      if (at == text_.size()) {
        csv_fini(&parser, end_cell, end_row, &ended);
      } else if (csv_parse(&parser, &text_[at], 1, end_cell, end_row, &ended) != 1) {
        throw std::bad_alloc();
      }
      if (ended.cell) {
        const Node cell = cell_at(std::exchange(start, at + 1), at, *ended.cell);
        if (cell.size != 0) row.cells.push_back({row.width, cell});
        if (cell.size != 0 && ++filled > max_table_cells) throw too_many_cells(at);
        ++row.width;
      }
      if (!ended.row) continue;
      row.end = static_cast<std::uint32_t>(at);
      if (!row.cells.empty()) rows.push_back(std::move(row));
      row = {};
    }
    return rows;
  }

 private:
  struct Ended {
    std::optional<std::string_view> cell;  // In the parser's buffer, until the next byte.
    bool row = false;
  };

  static void end_cell(void* text, std::size_t size, void* ended) {
    static_cast<Ended*>(ended)->cell = std::string_view(static_cast<const char*>(text), size);
  }
  static void end_row(int /*letter*/, void* ended) { static_cast<Ended*>(ended)->row = true; }

  Node cell_at(std::size_t begin, std::size_t end, std::string_view value) {
    begin = std::min(text_.find_first_not_of(" \t\r\n", begin), end);
    const std::string_view written = trim(text_.substr(begin, end - begin));
    const auto quotes = [](std::string_view text) {
      return std::count(text.begin(), text.end(), '"');
    };
    if (written.starts_with('"') &&
        (!written.ends_with('"') || quotes(written) != 2 * quotes(value) + 2)) {
      throw SyntaxError{begin, "this quote does not close at the end of its cell",
                        "put the whole cell in quotes, and double each quote inside it"};
    }
    std::string clean(trim(value));
    if (clean.find("\r\n") != clean.npos) std::erase(clean, '\r');
    const std::size_t found = written.find(clean);
    const auto first = static_cast<std::uint32_t>(begin);
    return Node::scalar(
        found == written.npos ? arena_.keep(clean) : written.substr(found, clean.size()),
        {.where = {file_, first},
         .style = Style::cell,
         .range = {first, static_cast<std::uint32_t>(begin + written.size())}});
  }

  std::string_view text_;
  std::uint32_t file_;
  Arena& arena_;
};

/// The one that divides the header. If several do, the one that divides the next rows alike.
char find_separator(RowSplitter& splitter, std::size_t start) {
  constexpr std::size_t sample_size = 50;
  char best = ',';
  int best_score = 0;
  bool is_tie = false;
  for (const char separator : separators) {
    std::vector<SplitRow> rows;
    // A stray quote spoils only the rows from its own on, and is told when all are split.
    for (std::size_t most = sample_size; most > 0 && rows.empty(); most /= 7) {
      try {
        rows = splitter.split(start, separator, most);
      } catch (const SyntaxError&) {
        rows.clear();
      }
    }
    // A line of separators alone is a cell of text to any other.
    std::erase_if(rows, [](const SplitRow& row) {
      return row.cells.front().node.text().find_first_not_of(",;\t ") == std::string_view::npos;
    });
    if (rows.empty()) continue;
    const std::size_t width = rows.front().width;
    const bool is_even = std::all_of(rows.begin(), rows.end(),
                                     [&](const SplitRow& row) { return row.width == width; });
    // A tab beside a comma or a semicolon is a blank.
    const std::string_view first = rows.front().cells.front().node.text();
    if (separator == '\t' && (first.ends_with(',') || first.ends_with(';'))) continue;
    // A lone first cell may be a title, which is then told as that.
    const int score = width > 1 ? (is_even ? 3 : 2) : (is_even ? 0 : 1);
    if (score >= best_score) is_tie = score == best_score && score > 1;
    if (score > best_score) best = separator;
    best_score = std::max(best_score, score);
  }
  if (!is_tie) return best;
  throw SyntaxError{start,
                    "it is not clear whether commas, semicolons or tabs separate these cells",
                    "keep those out of the header's names, or put the names in quotes"};
}

/// Moves `start` past Excel's line `sep=;`, if there is one.
std::optional<char> take_declared_separator(std::string_view text, std::size_t& start) {
  const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
  if (line.size() != 5 || !line.starts_with("sep=")) return std::nullopt;
  start += line.size();
  return line.back();
}

void check_table_text(const SourceText& source) {
  const std::string_view text = source.text();
  if (text.starts_with("PK\3\4"))
    throw SyntaxError{0, "this is a workbook, not a table of text", "save its sheet as CSV"};
  if (auto error = source.check_encoding()) throw std::move(*error);
  if (auto error = check_utf8(text))
    throw SyntaxError{error->offset, error->message, "save it as 'CSV UTF-8'"};
  if (text.starts_with("version https://")) check_foreign_line(text, 0);
  if (text.starts_with("<<<<<<<")) check_foreign_line(text, 0);
  if (const std::size_t at = text.find("\n<<<<<<<"); at != text.npos)
    check_foreign_line(text, at + 1);
}

Node rows_as_maps(std::span<const SplitRow> rows, std::uint32_t file, Arena& arena) {
  const std::vector<FilledCell>& header = rows.front().cells;
  const Location top = header.front().node.where;
  std::unordered_set<std::string_view> names;
  for (const auto& [column, name] : header) {
    if (names.insert(name.text()).second) continue;
    throw SyntaxError{name.where.offset,
                      fmt::format("two columns of the header are called {}", quote(name.text())),
                      header_comes_first};
  }
  if (header.size() * rows.size() > max_table_cells) throw too_many_cells(top.offset);
  const std::span<Node> maps = arena.array<Node>(rows.size() - 1);
  for (std::size_t index = 0; index < maps.size(); ++index) {
    const SplitRow& row = rows[index + 1];
    const std::span<Entry> entries = arena.array<Entry>(header.size());
    auto cell = row.cells.begin();
    for (std::size_t key = 0; key < header.size(); ++key) {
      // An empty cell stands just before the next that is not.
      const std::uint32_t gap = cell == row.cells.end() ? row.end : cell->node.where.offset - 1;
      const bool is_filled = cell != row.cells.end() && cell->column == header[key].column;
      entries[key] = {header[key].node,
                      is_filled ? (cell++)->node
                                : Node::scalar({}, {.where = {file, gap}, .style = Style::cell})};
    }
    if (cell != row.cells.end()) {
      const bool is_title = index == 0 && header.size() < row.cells.size();
      throw SyntaxError{
          cell->node.where.offset,
          fmt::format("{} is in a column that has no name in the header", quote(cell->node.text())),
          is_title
              ? header_comes_first + std::string(", and put a cell with a separator in quotes")
              : "name the column, or if a separator is part of a cell, put that cell in quotes"};
    }
    maps[index] = {entries.data(), static_cast<std::uint32_t>(entries.size()),
                   row.cells.front().node.where, NodeKind::map, Style::cell};
  }
  return {maps.data(), static_cast<std::uint32_t>(maps.size()), top, NodeKind::list, Style::cell};
}

/// What stands around the one `mark` of a number such as -12,5. Both are empty for other text.
std::pair<std::string_view, std::string_view> digits_around(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find_first_not_of("0123456789");
  if (at == 0 || at >= text.size() - 1 || text[at] != mark || !is_digit(text[at + 1]) ||
      text.find_first_of(",.", at + 1) != text.npos) {
    return {};
  }
  return {text.substr(0, at), text.substr(at + 1)};
}

bool may_mark_thousands(std::string_view text, char mark) {
  const auto [before, after] = digits_around(text, mark);
  return after.size() == 3 && std::all_of(after.begin(), after.end(), is_digit) &&
         before.size() <= 3 && before.front() != '0';
}

bool has_decimal_comma(std::string_view text) {
  return !digits_around(text, ',').first.empty() && !may_mark_thousands(text, ',');
}

void warn_of_total(const Node& first_cell, Reporter& reporter) {
  const std::string text = lower_case(first_cell.text());
  const std::string_view word =
      std::string_view(text).substr(0, text.size() - (text.ends_with(':') ? 1 : 0));
  if (word != "total" && word != "totals" && word != "grand total" && word != "sum") return;
  reporter
      .warning(first_cell.where, "this last row seems to be a total, but is read like any other")
      .help("delete it from the file; if it is data, move it up");
}

}  // namespace

Table::Table(std::shared_ptr<const SourceText> source, std::uint32_t file)
    : source_(std::move(source)) {
  try {
    check_table_text(*source_);
    const std::string_view text = source_->text();
    std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    RowSplitter splitter(text, file, arena_);
    const std::optional<char> declared = take_declared_separator(text, start);
    const char separator = declared ? *declared : find_separator(splitter, start);
    const std::vector<SplitRow> rows = splitter.split(start, separator, max_table_cells + 1);
    if (rows.empty()) throw SyntaxError{0, "this table is empty", "its first row is the header"};
    rows_ = rows_as_maps(rows, file, arena_);
    if (rows.size() > 2) warn_of_total(rows.back().cells.front().node, problems_);
    commas_separate_ = separator == ',';
    for (const SplitRow& row : rows) {
      for (const FilledCell& cell : row.cells)
        has_decimal_comma_ |= has_decimal_comma(cell.node.text());
    }
  } catch (const SyntaxError& error) {
    problems_.error({file, static_cast<std::uint32_t>(error.offset)}, error.message)
        .help(error.help);
  }
}

std::optional<std::string> Table::as_number(std::string_view cell) const {
  std::string text(cell);
  if (commas_separate_) return text;
  if (may_mark_thousands(cell, ',') || (has_decimal_comma_ && may_mark_thousands(cell, '.')))
    return std::nullopt;
  if (has_decimal_comma(cell)) std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

}  // namespace prefab::toolchain
