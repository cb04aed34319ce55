#include <toolchain/edit/merged_text.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/line_diff.hpp>

namespace prefab::toolchain {
namespace {

/// One side of a merge by lines, and how far it has been taken.
struct EditedLines {
  EditedLines(std::span<const std::string_view> base, std::string_view text)
      : lines(split_lines(text)), hunks(diff_lines(base, lines)) {}

  std::size_t next_start() const {
    return next < hunks.size() ? hunks[next].old_begin : std::string::npos;
  }
  /// For a line of the base that lies between the hunks that are taken and the rest.
  std::size_t own_line(std::size_t line) const {
    return next == 0 ? line : line - hunks[next - 1].old_end + hunks[next - 1].new_end;
  }

  std::vector<std::string_view> lines;
  std::vector<Hunk> hunks;
  std::size_t next = 0;
};

std::string_view joined(std::span<const std::string_view> lines, std::size_t begin,
                        std::size_t end) {
  if (begin == end) return {};
  std::size_t size = 0;
  for (const std::string_view line : lines.subspan(begin, end - begin)) size += line.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the lines are adjacent
  return {lines[begin].data(), size};
}

}  // namespace

void MergedText::add(std::string_view ours, std::string_view theirs) {
  if (ours != theirs) return pieces_.push_back({{std::string(ours), std::string(theirs)}, true});
  if (pieces_.empty() || pieces_.back().is_conflict) pieces_.emplace_back();
  pieces_.back().text[0] += ours;
}

void MergedText::add(const MergedText& other) {
  for (const Piece& piece : other.pieces_)
    add(piece.text[0], piece.text[piece.is_conflict ? 1 : 0]);
}

void MergedText::add_by_lines(std::string_view base, std::string_view ours, std::string_view theirs,
                              bool keeps_both) {
  const std::vector<std::string_view> lines = split_lines(base);
  EditedLines left(lines, ours);
  EditedLines right(lines, theirs);
  std::size_t end = 0;
  while (left.next < left.hunks.size() || right.next < right.hunks.size()) {
    const std::size_t begin = std::min(left.next_start(), right.next_start());
    add(joined(lines, end, begin));
    const std::array starts{left.own_line(begin), right.own_line(begin)};
    for (end = begin; std::min(left.next_start(), right.next_start()) <= end;) {
      EditedLines& side = left.next_start() <= end ? left : right;
      end = std::max(end, side.hunks[side.next++].old_end);
    }
    const std::string_view old_text = joined(lines, begin, end);
    const std::string_view our_text = joined(left.lines, starts[0], left.own_line(end));
    const std::string_view their_text = joined(right.lines, starts[1], right.own_line(end));
    if (our_text == old_text || their_text == old_text) {
      add(our_text == old_text ? their_text : our_text);
    } else if (keeps_both && old_text.empty() && our_text != their_text) {
      add(std::string(our_text).append(their_text));
    } else {
      add(our_text, their_text);
    }
  }
  add(joined(lines, end, lines.size()));
}

bool MergedText::has_conflict() const { return std::ranges::any_of(pieces_, &Piece::is_conflict); }

std::string MergedText::settled(std::size_t side) const {
  std::string text;
  for (const Piece& piece : pieces_) text += piece.text[piece.is_conflict ? side : 0];
  return text;
}

std::string MergedText::marked(const ConflictMarkers& markers, std::string_view line_end) const {
  std::string out;
  std::array<std::string, 2> open;  // The conflict that has not reached the end of a line yet.
  const auto ends_line = [](const std::string& text) {
    return text.empty() || text.ends_with('\n');
  };
  const auto close = [&] {
    for (std::string& text : open) text += ends_line(text) ? "" : line_end;
    if (open[0] != open[1]) {
      out += fmt::format("{0:<<{1}} {2}{6}{3}{0:=<{1}}{6}{4}{0:><{1}} {5}{6}", "", markers.size,
                         markers.ours, open[0], open[1], markers.theirs, line_end);
    } else {
      out += open[0];
    }
    open = {};
  };
  for (const Piece& piece : pieces_) {
    std::string_view rest = piece.text[0];
    if (piece.is_conflict) {
      const std::size_t line_start = out.rfind('\n') + 1;
      for (std::size_t side = 0; side < 2; ++side)
        open[side].append(out, line_start).append(piece.text[side]);
      out.resize(line_start);
      continue;
    }
    if (!ends_line(open[0]) || !ends_line(open[1])) {
      const std::size_t newline = rest.find('\n');
      const std::string_view line = rest.substr(0, newline == rest.npos ? newline : newline + 1);
      for (std::string& text : open) text += line;
      rest.remove_prefix(line.size());
    }
    if (rest.empty()) continue;
    close();
    out += rest;
  }
  close();
  return out;
}

}  // namespace prefab::toolchain
