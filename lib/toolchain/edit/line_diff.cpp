#include <toolchain/edit/line_diff.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include <toolchain/review/alignment.hpp>

namespace prefab::toolchain {
namespace {

using Lines = std::span<const std::string_view>;
using Matches = std::vector<std::pair<std::size_t, std::size_t>>;  // Equal lines, in order.

/// Myers's search for the fewest insertions and deletions. Round `d` finds, for each diagonal `k`
/// (old lines passed, less new ones), the furthest old line that `d` of them reach.
std::optional<Matches> fewest_edits(Lines before, Lines after) {
  constexpr std::ptrdiff_t most_edits = 500;
  std::vector<std::vector<std::ptrdiff_t>> rounds;
  const auto reach = [&](std::ptrdiff_t d, std::ptrdiff_t k) { return rounds[d][(k + d) / 2]; };
  const auto inserts = [&](std::ptrdiff_t d, std::ptrdiff_t k) {
    return k == -d || (k != d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  };
  const auto start = [&](std::ptrdiff_t d, std::ptrdiff_t k) {
    return d == 0 ? 0 : inserts(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1;
  };
  for (std::ptrdiff_t d = 0; d <= most_edits; ++d) {
    rounds.emplace_back();
    for (std::ptrdiff_t k = -d; k <= d; k += 2) {
      std::ptrdiff_t x = start(d, k);
      while (x < std::ssize(before) && x - k < std::ssize(after) && before[x] == after[x - k]) ++x;
      rounds.back().push_back(x);
      if (x != std::ssize(before) || x - k != std::ssize(after)) continue;
      Matches matches;
      for (; d >= 0; k += d > 0 && inserts(d, k) ? 1 : -1, --d) {
        for (x = reach(d, k); x > start(d, k); --x) matches.emplace_back(x - 1, x - 1 - k);
      }
      std::reverse(matches.begin(), matches.end());
      return matches;
    }
  }
  return std::nullopt;
}

/// Quick for any number of edits, but it may miss some equal lines.
Matches rough_matches(Lines before, Lines after) {
  review::Alignment alignment(before.size(), after.size());
  alignment.pair_equal(before, after);
  const std::vector<bool> moved = alignment.moved();
  Matches matches;
  for (std::size_t index = 0; index < after.size(); ++index) {
    if (alignment.old_of[index] != review::unpaired && !moved[index])
      matches.emplace_back(alignment.old_of[index], index);
  }
  return matches;
}

void add_lines(std::string& out, char sign, Lines lines, std::size_t begin, std::size_t end) {
  for (const std::string_view line : lines.subspan(begin, end - begin))
    out.append(1, sign).append(line).append(
        line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<Hunk> diff_lines(Lines before, Lines after) {
  std::optional<Matches> matches = fewest_edits(before, after);
  if (!matches) matches = rough_matches(before, after);
  matches->emplace_back(before.size(), after.size());
  std::vector<Hunk> hunks;
  std::size_t old_next = 0;
  std::size_t new_next = 0;
  for (const auto& [old_line, new_line] : *matches) {
    if (old_line != old_next || new_line != new_next)
      hunks.push_back({old_next, old_line, new_next, new_line});
    old_next = old_line + 1;
    new_next = new_line + 1;
  }
  return hunks;
}

std::string unified_diff(std::string_view name, std::string_view before, std::string_view after) {
  constexpr std::size_t context = 3;
  const std::vector<std::string_view> old_lines = split_lines(before);
  const std::vector<std::string_view> new_lines = split_lines(after);
  const std::vector<Hunk> hunks = diff_lines(old_lines, new_lines);
  std::string out = fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", printable(name),
                                name.find(' ') == name.npos ? "" : "\t");
  for (auto first = hunks.begin(); first != hunks.end();) {
    auto last = first;
    while (last + 1 != hunks.end() && last[1].old_begin - last->old_end <= 2 * context) ++last;
    const std::size_t above = std::min(context, first->old_begin);
    const std::size_t below = std::min(context, old_lines.size() - last->old_end);
    out +=
        fmt::format("@@ -{},{} +{},{} @@\n", first->old_begin - above + 1,
                    last->old_end - first->old_begin + above + below, first->new_begin - above + 1,
                    last->new_end - first->new_begin + above + below);
    std::size_t next = first->old_begin - above;
    for (; first <= last; next = first++->old_end) {
      add_lines(out, ' ', old_lines, next, first->old_begin);
      add_lines(out, '-', old_lines, first->old_begin, first->old_end);
      add_lines(out, '+', new_lines, first->new_begin, first->new_end);
    }
    add_lines(out, ' ', old_lines, next, next + below);
  }
  return out;
}

}  // namespace prefab::toolchain
