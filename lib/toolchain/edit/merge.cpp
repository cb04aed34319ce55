#include <toolchain/edit/merge.hpp>

#include <algorithm>
#include <unordered_set>

#include <toolchain/edit/line_diff.hpp>
#include <toolchain/edit/meaning.hpp>
#include <toolchain/edit/tree_merge.hpp>
#include <toolchain/language/model/keys.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

Document parse_text(std::string text) {
  return Document(std::make_shared<SourceText>("", std::move(text)));
}

bool is_well_formed(const Document& document) { return !document.problems().failed(); }

bool is_of_the_language(const Document& document) {
  return is_well_formed(document) && std::ranges::all_of(document.roots(), [](const Node& root) {
           const auto is_section = [](const Entry& entry) {
             return has_key(file_keys, entry.key.text());
           };
           return root.is_nothing() ||
                  (root.is(NodeKind::map) && std::ranges::all_of(root.entries(), is_section));
         });
}

/// How a file is saved, apart from its text. Each part of that is merged by itself.
struct SavedForm {
  const SourceText* encoder;
  std::string_view line_end;
  bool has_mark;
  bool ends_with_line_end;

  static SavedForm of(const std::array<SourceText, 3>& files) {
    const auto changed = [&](const auto& part) -> const SourceText& {
      return part(files[1]) == part(files[0]) ? files[2] : files[1];
    };
    const auto has_mark = [](const SourceText& file) {
      return file.text().starts_with(byte_order_mark);
    };
    const auto is_ended = [](const SourceText& file) {
      return file.text().ends_with('\n') || file.text().ends_with('\r');
    };
    return {&changed(std::mem_fn(&SourceText::encoding)),
            changed(std::mem_fn(&SourceText::line_end)).line_end(), has_mark(changed(has_mark)),
            is_ended(changed(is_ended))};
  }

  /// The tree's merge needs "\n" in each line end.
  std::string_view working_line_end() const { return line_end == "\r" ? "\n" : line_end; }

  std::string open(const SourceText& file) const {
    std::string_view text = file.text();
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::string lines(text);
    if (file.line_end() != working_line_end()) {
      if (file.line_end() == "\r") std::ranges::replace(lines, '\r', '\n');
      std::erase(lines, '\r');
      lines = replace_all(lines, "\n", working_line_end());
    }
    return lines.empty() || lines.ends_with('\n') ? lines : lines.append(working_line_end());
  }

  std::string save(std::string text, bool has_conflict) const {
    if (!ends_with_line_end && !has_conflict && text.ends_with(working_line_end()))
      text.resize(text.size() - working_line_end().size());
    if (line_end == "\r") std::ranges::replace(text, '\n', '\r');
    return encoder->encode(std::string(has_mark ? byte_order_mark : "") + text);
  }
};

/// Whether each comment that a side has added is still there.
bool keeps_comments(const std::array<Document, 3>& sides, std::span<const Document> results) {
  std::unordered_set<std::string_view> known;
  const auto text_of = [](const Document& document, TextRange comment) {
    return trim(document.source().text(comment));
  };
  const auto learn = [&](const Document& document) {
    for (const TextRange comment : document.comments()) known.insert(text_of(document, comment));
  };
  learn(sides[0]);
  std::ranges::for_each(results, learn);
  return std::ranges::all_of(sides, [&](const Document& side) {
    return std::ranges::all_of(
        side.comments(), [&](TextRange comment) { return known.contains(text_of(side, comment)); });
  });
}

/// Text that is put together from three files may read otherwise than its parts did.
bool is_faithful(const std::array<Document, 3>& sides, const MergedText& merged) {
  std::vector<Document> results;
  results.reserve(2);
  results.push_back(parse_text(merged.settled(0)));
  if (merged.has_conflict()) results.push_back(parse_text(merged.settled(1)));
  return std::ranges::all_of(results, is_well_formed) && keeps_comments(sides, results) &&
         (merged.has_conflict() || has_both_edits(sides, results.front()));
}

/// Every line in which the two differ is a conflict.
MergedText all_differences(std::string_view ours, std::string_view theirs) {
  const std::vector<std::string_view> left = split_lines(ours);
  const std::vector<std::string_view> right = split_lines(theirs);
  MergedText text;
  std::size_t next = 0;
  for (const Hunk& hunk : diff_lines(left, right)) {
    for (; next < hunk.old_begin; ++next) text.add(left[next]);
    for (; next < hunk.old_end; ++next) text.add(left[next], {});
    for (std::size_t line = hunk.new_begin; line < hunk.new_end; ++line) text.add({}, right[line]);
  }
  for (; next < left.size(); ++next) text.add(left[next]);
  return text;
}

}  // namespace

std::optional<MergeResult> merge_file(const MergeInput& input) {
  const std::optional<MergeResult>& by_lines = input.by_lines;
  if (by_lines && !by_lines->has_conflict && is_well_formed(parse_text(by_lines->bytes)))
    return by_lines;
  const std::array<SourceText, 3> files{SourceText("", input.base), SourceText("", input.ours),
                                        SourceText("", input.theirs)};
  if (std::ranges::any_of(files,
                          [](const SourceText& file) { return file.check_encoding().has_value(); }))
    return by_lines;
  const SavedForm form = SavedForm::of(files);
  const std::array sides{parse_text(form.open(files[0])), parse_text(form.open(files[1])),
                         parse_text(form.open(files[2]))};
  if (!std::ranges::all_of(sides, is_of_the_language)) return by_lines;

  std::optional<MergedText> merged = merge_trees(sides, form.working_line_end());
  if (!merged || !is_faithful(sides, *merged)) {
    if (by_lines && by_lines->has_conflict) return by_lines;
    merged = all_differences(sides[1].source().text(), sides[2].source().text());
  }
  const bool has_conflict = merged->has_conflict();
  return MergeResult{
      form.save(merged->marked(input.markers, form.working_line_end()), has_conflict),
      has_conflict};
}

}  // namespace prefab::toolchain
