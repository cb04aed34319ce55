#include <toolchain/review/diff/delta_lines.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

constexpr std::size_t most_items_of_a_kind = 8;
constexpr std::size_t longest_pair_on_one_line = 70;
constexpr std::size_t longest_outline = 100;
constexpr std::size_t longest_line = 300;
constexpr std::size_t shared_context = 40;

char sign_of(ChangeKind kind) {
  return kind == ChangeKind::added ? '+' : kind == ChangeKind::removed ? '-' : '~';
}

std::string subject_text(const Delta& delta, std::string_view path) {
  if (delta.subject == Subject::child) return fmt::format("child {}", path);
  if (delta.subject == Subject::prefab) return fmt::format("prefab {}", delta.name);
  std::string text = path.size() > 1 ? fmt::format("{} ", path) : "";
  if (delta.subject == Subject::event) text += "event ";
  if (delta.subject == Subject::parameter) text += "parameter ";
  text += delta.name;
  for (const std::string_view step : delta.field) text += step_text(step);
  return text;
}

/// Cuts most of what two long texts start with, so that the difference is in sight.
void skip_shared_start(std::string& before, std::string& after) {
  const auto shared = static_cast<std::size_t>(
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first -
      before.begin());
  if (shared < 2 * shared_context) return;
  std::size_t cut = shared - shared_context;
  while (cut < shared && !toolchain::first_character(std::string_view(before).substr(cut)).valid)
    ++cut;
  before.replace(0, cut, "...");
  after.replace(0, cut, "...");
}

/// What was added or removed, after its name.
std::string outline_text(std::string_view value, bool all) {
  if (value.empty() || value == "{}") return {};
  return ": " + shortened(value, all ? value.size() : longest_outline);
}

void add_items(const Delta& delta, ChangeKind kind, bool all, std::vector<DigestLine>& lines) {
  const auto count = static_cast<std::size_t>(
      std::count_if(delta.items.begin(), delta.items.end(),
                    [&](const ItemChange& item) { return item.kind == kind; }));
  // A line that says "1 more" could as well show it.
  const std::size_t shown = all || count <= most_items_of_a_kind + 1 ? count : most_items_of_a_kind;
  const std::size_t end = lines.size() + shown;
  for (const ItemChange& item : delta.items) {
    if (item.kind == kind && lines.size() < end) lines.push_back({sign_of(kind), item.text, 1});
  }
  if (shown < count)
    lines.push_back({sign_of(kind), fmt::format("... and {} more (see --all)", count - shown), 1});
}

std::vector<DigestLine> changed_value(const Delta& delta, std::string subject, bool all) {
  std::vector<DigestLine> lines{{'~', std::move(subject) + ":"}};
  if (!delta.items.empty()) {
    for (const ChangeKind kind : {ChangeKind::removed, ChangeKind::added, ChangeKind::moved}) {
      add_items(delta, kind, all, lines);
    }
  } else if (delta.before.size() + delta.after.size() <= longest_pair_on_one_line) {
    lines.front().text += fmt::format(" {} -> {}", delta.before, delta.after);
  } else {
    lines.push_back({'-', delta.before, 1});
    lines.push_back({'+', delta.after, 1});
  }
  if (!all && lines.size() == 3 && lines[1].sign == '-' && lines[2].sign == '+')
    skip_shared_start(lines[1].text, lines[2].text);
  return lines;
}

std::vector<DigestLine> raw_lines(const Delta& delta, std::string subject, bool all) {
  switch (delta.kind) {
    case ChangeKind::added: return {{'+', subject + outline_text(delta.after, all)}};
    case ChangeKind::removed: return {{'-', subject + outline_text(delta.before, all)}};
    case ChangeKind::moved:
      return {
          {'~', fmt::format("{}: moved from index {} to {}", subject, delta.before, delta.after)}};
    case ChangeKind::changed: break;
  }
  switch (delta.aspect) {
    case Aspect::name: return {{'~', fmt::format("{}: renamed from {}", subject, delta.before)}};
    case Aspect::type: subject += ", its type"; break;
    case Aspect::range: subject += ", its range"; break;
    case Aspect::value: break;
  }
  return changed_value(delta, std::move(subject), all);
}

}  // namespace

std::vector<DigestLine> delta_lines(const Delta& delta, std::string_view path, bool all) {
  std::vector<DigestLine> lines = raw_lines(delta, subject_text(delta, path), all);
  for (DigestLine& line : lines)
    line.text = printable(all ? line.text : shortened(line.text, longest_line));
  return lines;
}

}  // namespace prefab::review
