#include <toolchain/review/diff/delta_lines.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

constexpr std::size_t most_items_of_a_kind = 8;
constexpr std::size_t most_lines_of_an_addition = 12;
constexpr std::size_t longest_pair_on_one_line = 70;
constexpr std::size_t longest_removed_value = 100;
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
std::string outline_text(std::string_view value, bool is_whole) {
  if (value.empty() || value == "{}") return {};
  return ": " + shortened(value, is_whole ? value.size() : longest_removed_value);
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

std::vector<DigestLine> changed_value(const Delta& delta, const std::string& subject, bool all) {
  std::vector<DigestLine> lines{{'~', subject + ":"}};
  if (!delta.items.empty()) {
    for (const ChangeKind kind : {ChangeKind::removed, ChangeKind::added, ChangeKind::moved}) {
      add_items(delta, kind, all, lines);
    }
    if (lines.size() == 1) lines.clear();
    std::vector<DigestLine> fields;
    add_items(delta, ChangeKind::changed, all, fields);
    for (const DigestLine& field : fields)
      lines.push_back({'~', subject + (field.text.starts_with('[') ? "" : " ") + field.text});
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

/// What follows the path of a new child.
std::string origin_text(const Addition& addition) {
  if (addition.resembles.empty())
    return addition.bases.empty() ? "" : " extends " + names_of(addition.bases);
  const std::string_view path = addition.path;
  const std::size_t parent = path.rfind('/') + 1;
  const bool is_sibling = addition.resembles.starts_with(path.substr(0, parent)) &&
                          addition.resembles.rfind('/') + 1 == parent;
  return fmt::format(", {} the removed {}{}", addition.changes.empty() ? "the same as" : "like",
                     addition.resembles.substr(is_sibling ? parent : 0),
                     addition.changes.empty() ? "" : " but for:");
}

std::vector<DigestLine> raw_lines(const Delta& delta, std::string subject, bool all) {
  switch (delta.kind) {
    case ChangeKind::added:
      return {{'+', subject + (delta.addition == nullptr ? outline_text(delta.after, true)
                                                         : origin_text(*delta.addition))}};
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
  return changed_value(delta, subject, all);
}

}  // namespace

std::vector<DigestLine> delta_lines(const Delta& delta, std::string_view path, bool all) {
  std::vector<DigestLine> lines = raw_lines(delta, subject_text(delta, path), all);
  for (DigestLine& line : lines)
    line.text = printable(all ? line.text : shortened(line.text, longest_line));
  if (delta.addition == nullptr) return lines;
  for (DigestLine& line : addition_lines(*delta.addition, all)) {
    ++line.depth;
    lines.push_back(std::move(line));
  }
  return lines;
}

std::vector<DigestLine> addition_lines(const Addition& addition, bool all) {
  std::vector<DigestLine> lines;
  for (std::size_t index = 0; index < addition.changes.size(); ++index) {
    const std::size_t left = addition.changes.size() - index;
    if (!all && lines.size() >= most_lines_of_an_addition && left > 1) {
      lines.push_back({'+', fmt::format("... and {} more (see --all)", left)});
      break;
    }
    const Change& change = addition.changes[index];
    std::string path = change.path;
    if (!addition.path.empty())
      path.replace(0, addition.path.size(), path.size() == addition.path.size() ? "" : ".");
    Delta delta = *change.delta;
    // That a new thing once had the schema's default says nothing.
    if (addition.resembles.empty() && delta.was_default) delta.kind = ChangeKind::added;
    for (DigestLine& line : delta_lines(delta, path, all)) lines.push_back(std::move(line));
  }
  return lines;
}

DigestLine type_line(const TypeChange& change, bool all) {
  constexpr std::array<std::string_view, 3> effects{"", "  (old data migrates)",
                                                    "  (old data may fail to migrate)"};
  const std::string& only = change.kind == ChangeKind::added ? change.after : change.before;
  std::string text =
      fmt::format("{}{}{}", change.type, change.member.empty() ? "" : ".", change.member);
  if (change.kind == ChangeKind::moved) {
    text += fmt::format(": moved from index {} to {}", change.before, change.after);
  } else if (change.kind != ChangeKind::changed) {
    text = change.member.empty() ? only + ' ' + text : text + (only.empty() ? "" : ": " + only);
  } else if (change.aspect == "name") {
    text += ": renamed from " + change.before;
  } else {
    if (change.aspect != "type" && change.aspect != "kind")
      text.append(", its ").append(change.aspect);
    text += fmt::format(": {} -> {}", change.before, change.after);
  }
  return {sign_of(change.kind), printable(all ? text : shortened(text, longest_line))
                                    .append(effects[static_cast<std::size_t>(change.effect)])};
}

}  // namespace prefab::review
