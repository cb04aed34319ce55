#include <toolchain/syntax/suggest.hpp>

#include <algorithm>
#include <array>
#include <numeric>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::size_t longest_compared = 100;
constexpr std::size_t most_listed = 13;

/// How far a name can be mistyped and still be recognized.
std::size_t most_edits(std::string_view name) {
  return std::min<std::size_t>((name.size() + 2) / 3, 4);
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::array<std::array<std::size_t, longest_compared + 1>, 3> rows;
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min(
          {above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[from.size() % 3][to.size()];
}

}  // namespace

Suggestion::Suggestion(std::string_view typed)
    : typed_(lower_case(typed)), distance_(most_edits(typed)) {
  // Every one-letter name is one edit from every other.
  if (typed.size() == 1) distance_ = 0;
}

Suggestion& Suggestion::offer(std::string_view name) {
  if (choices_.size() <= most_listed &&
      std::find(choices_.begin(), choices_.end(), name) == choices_.end()) {
    choices_.push_back(name);
  }
  const std::size_t stem = std::max<std::size_t>(typed_.size() * 3 / 4, 3);
  if (typed_.size() >= stem && lower_case(name.substr(0, stem)) == typed_.substr(0, stem) &&
      (same_stem_.empty() ||
       std::pair(name.size(), name) < std::pair(same_stem_.size(), same_stem_))) {
    same_stem_ = name;
  }
  const auto [shorter, longer] = std::minmax({name.size(), typed_.size()});
  if (longer > longest_compared || longer - shorter > distance_) return *this;
  const std::size_t distance = edit_distance(typed_, lower_case(name));
  if (distance > most_edits(name)) return *this;
  if (distance < distance_ || (distance == distance_ && (closest_.empty() || name < closest_))) {
    closest_ = name;
    distance_ = distance;
  }
  return *this;
}

std::string Suggestion::help() const {
  if (!closest().empty()) return "did you mean " + quote(closest()) + "?";
  if (choices_.empty() || choices_.size() > most_listed) return {};
  if (choices_.size() == 1) return "the only choice is " + quote(choices_.front());
  std::vector<std::string_view> sorted = choices_;
  std::sort(sorted.begin(), sorted.end());
  std::string text = "the choices are " + quote(sorted.front());
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    text += (index + 1 == sorted.size() ? " and " : ", ") + quote(sorted[index]);
  }
  return text;
}

Error Suggestion::not_found(std::string message) const {
  if (const std::string advice = help(); !advice.empty()) message += "; " + advice;
  return {ErrorCode::not_found, std::move(message)};
}

}  // namespace prefab::toolchain
