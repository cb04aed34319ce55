// Users' text appears only in code spans and fenced blocks, where it is never markup and mentions
// nobody. A fenced line starts with its sign, so it cannot close the fence.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/review/diff/output.hpp>

namespace prefab::review {
namespace {

constexpr std::size_t most_open_groups = 8;
constexpr std::size_t most_open_lines = 20;
constexpr std::size_t inline_names_width = 80;

std::string code_span(std::string_view text) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}{1}{2}{1}{0}", std::string(longest + 1, '`'), longest == 0 ? "" : " ",
                     text);
}

/// `summary` holds no text of a user's.
std::string folded(std::string_view summary, std::string_view body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, body);
}

class MarkdownWriter {
 public:
  explicit MarkdownWriter(const DiffStyle& style)
      : all_(style.all), lead_(style.lead), budget_(style.most_characters) {}

  std::string write(const Digest& digest) {
    is_cut_ = digest.is_cut;
    // The lists of whole prefabs have their share of the room first.
    const std::string start = fmt::format("### {}{}\n\n", lead_, digest.headline) +
                              names_paragraph(skipped_text(digest), digest.skipped) +
                              files_text("removed", digest.removed);
    const std::string files = files_text("added", digest.added) +
                              names_paragraph(lookalikes_text(digest), digest.lookalikes);
    std::string open;
    std::string rest;
    std::size_t shown = 0;
    for (const DigestGroup& group : digest.groups) {
      const std::string text = group_text(group);
      if (!fits(start.size() + files.size() + open.size() + rest.size() + text.size(), budget_))
        continue;
      (shown++ < most_open_groups ? open : rest) += text;
    }
    std::string out = start + open;
    if (!rest.empty())
      out += folded(counted(shown - most_open_groups, "more group") + " of edits", rest);
    if (shown < digest.groups.size()) {
      out += fmt::format("No room here for {} of edits.\n\n",
                         counted(digest.groups.size() - shown, "more group"));
    }
    out += files;
    if (is_cut_) out += "`--all` lists everything.\n\n";
    out.pop_back();
    return out;
  }

 private:
  bool fits(std::size_t size, std::size_t budget) {
    is_cut_ = is_cut_ || (!all_ && size > budget);
    return all_ || size <= budget;
  }

  std::string names_text(const std::vector<std::string>& names) {
    const std::size_t shown = all_ ? names.size() : count_few(names, inline_names_width);
    std::string text;
    for (std::size_t index = 0; index < shown; ++index) append_item(text, code_span(names[index]));
    is_cut_ = is_cut_ || shown < names.size();
    return shown < names.size() ? fmt::format("{} and {} more", text, names.size() - shown) : text;
  }

  std::string names_paragraph(const std::string& lead, const std::vector<std::string>& names) {
    if (names.empty()) return {};
    const std::string text = names_text(names) + "\n\n";
    const bool is_long = all_ && count_few(names, inline_names_width) < names.size();
    return is_long ? folded(lead, text) : fmt::format("{}: {}", lead, text);
  }

  std::string group_text(const DigestGroup& group) {
    std::string body;
    std::size_t line_count = 0;
    for (const DigestRun& run : group.runs) {
      body += "```diff\n";
      for (const DigestLine& line : run.lines) {
        body += fmt::format("{} {}{}\n", line.sign, std::string(4 * line.depth, ' '), line.text);
      }
      body += "```\n\n" + names_paragraph(reach_text(run), run.reached) +
              names_paragraph(overriders_text(run), run.overriders);
      line_count += run.lines.size();
    }
    if (line_count > most_open_lines) {
      body = folded(
          fmt::format("{} lines, reaching {}", line_count, counted(group.prefab_count, "prefab")),
          body);
    }
    return fmt::format("**{}**{}\n\n{}", code_span(group.title),
                       group.position.empty() ? "" : " in " + code_span(group.position), body);
  }

  std::string files_text(std::string_view word, const std::vector<DigestFile>& files) {
    if (files.empty()) return {};
    std::string list;
    for (std::size_t index = 0; index < files.size(); ++index) {
      const std::string item = fmt::format("- {}: {}\n", code_span(file_text(files[index])),
                                           names_text(files[index].prefabs));
      if (!fits(list.size() + item.size(), budget_ / 4)) {
        list += fmt::format("- ... and {}\n", counted(files.size() - index, "more file"));
        break;
      }
      list += item;
    }
    const std::string title = fmt::format("{} {}", counted(count_prefabs(files), "prefab"), word);
    return list.size() > 500 ? folded(title, list + '\n')
                             : fmt::format("**{}**\n\n{}\n", title, list);
  }

  bool all_;
  std::string_view lead_;
  std::size_t budget_;
  bool is_cut_ = false;
};

}  // namespace

std::string diff_markdown(const Digest& digest, const DiffStyle& style) {
  DiffStyle own = style;
  if (!digest.layer.empty()) own.lead.insert(0, "In " + code_span(digest.layer) + ": ");
  return MarkdownWriter(own).write(digest);
}

}  // namespace prefab::review
