#include <fmt/format.h>

#include <algorithm>

#include <toolchain/review/diff/output.hpp>
#include <toolchain/syntax/colors.hpp>

namespace prefab::review {
namespace {

namespace ink = toolchain::ink;

class DiffTextWriter {
 public:
  explicit DiffTextWriter(const DiffStyle& style) : style_(style), colorize_{style.color} {}

  std::string write(const Digest& digest) {
    out_ = colorize_(style_.lead + digest.headline, ink::bold) + '\n';
    is_cut_ = digest.is_cut;
    write_names('\n' + skipped_text(digest), digest.skipped);
    write_files('-', "removed", digest.removed);
    for (const DigestGroup& group : digest.groups) write_group(group);
    write_files('+', "added", digest.added);
    write_names('\n' + lookalikes_text(digest), digest.lookalikes);
    if (is_cut_) out_ += "\n--all lists everything.\n";
    return std::move(out_);
  }

 private:
  static constexpr std::size_t names_width = 60;

  std::string signed_text(char sign, std::string_view text) const {
    return colorize_(fmt::format("{} {}", sign, text), sign == '+'   ? ink::green
                                                       : sign == '-' ? ink::red
                                                                     : ink::yellow);
  }

  void write_group(const DigestGroup& group) {
    out_ += fmt::format("\n{}{}{}\n", group.position, group.position.empty() ? "" : ": ",
                        colorize_(group.title, ink::bold));
    const bool has_names = std::any_of(
        group.runs.begin(), group.runs.end(),
        [](const DigestRun& run) { return !run.reached.empty() || !run.overriders.empty(); });
    for (const DigestRun& run : group.runs) {
      // A gap shows which lines a list of names belongs to.
      if (has_names && &run != &group.runs.front()) out_ += '\n';
      for (const DigestLine& line : run.lines) {
        out_.append(2 + 4 * line.depth, ' ').append(signed_text(line.sign, line.text)) += '\n';
      }
      write_names("    " + reach_text(run), run.reached);
      write_names("    " + overriders_text(run), run.overriders);
    }
  }

  void write_files(char sign, std::string_view word, const std::vector<DigestFile>& files) {
    if (files.empty()) return;
    out_ +=
        '\n' +
        colorize_(fmt::format("{} {}", counted(count_prefabs(files), "prefab"), word), ink::bold) +
        '\n';
    for (const DigestFile& file : files) {
      write_names("  " + signed_text(sign, file_text(file)), file.prefabs);
    }
  }

  void write_names(const std::string& lead, const std::vector<std::string>& names) {
    if (names.empty()) return;
    out_ += lead + ':';
    const std::size_t few = count_few(names, names_width);
    const bool as_column = style_.all && few < names.size();
    for (std::size_t index = 0; index < (as_column ? names.size() : few); ++index) {
      out_.append(as_column ? "\n        " : index == 0 ? " " : ", ").append(names[index]);
    }
    if (!as_column && few < names.size()) {
      out_ += fmt::format(" and {} more", names.size() - few);
      is_cut_ = true;
    }
    out_ += '\n';
  }

  const DiffStyle& style_;
  toolchain::Colorizer colorize_;
  std::string out_;
  bool is_cut_ = false;
};

}  // namespace

std::string diff_text(const Digest& digest, const DiffStyle& style) {
  DiffStyle own = style;
  if (!digest.layer.empty()) own.lead.insert(0, "In " + digest.layer + ": ");
  return digest.is_empty ? "" : DiffTextWriter(own).write(digest);
}

}  // namespace prefab::review
