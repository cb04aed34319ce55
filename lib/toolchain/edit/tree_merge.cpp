#include <toolchain/edit/tree_merge.hpp>

#include <algorithm>

#include <toolchain/edit/matching.hpp>
#include <toolchain/language/model/keys.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Most likely a vector or a colour, whose lanes mean something only together.
bool is_few_numbers(const Node* list) {
  const auto is_number = [](const Node& item) {
    const std::size_t digit = item.text().find_first_not_of("+-.");
    return digit != std::string_view::npos &&
           (is_digit(item.text()[digit]) || item.text().ends_with(".inf"));
  };
  return list != nullptr && list->is(NodeKind::list) && list->size != 0 && list->size <= 4 &&
         std::ranges::all_of(list->items(), is_number);
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  });
  return text;
}

/// What a map's entries are.
enum class Level { sections, patched, definitions, other };

Level level_below(Level level, std::string_view key) {
  if (level == Level::sections) return holds_sections(key) ? Level::patched : Level::definitions;
  return level == Level::patched || (level != Level::definitions && holds_children(key))
             ? Level::definitions
             : Level::other;
}

class TreeMerger {
 public:
  TreeMerger(const Three<Document>& sides, std::string_view line_end)
      : sides_(sides), line_end_(line_end) {
    for (const TextRange comment : sides[0].comments())
      old_comments_.insert(trim(sides[0].source().text(comment)));
  }

  std::optional<MergedText> merge() {
    std::size_t count = 0;
    for (const Document& side : sides_) count = std::max(count, side.roots().size());
    MergedText out;
    Three<std::uint32_t> done{};
    for (std::size_t index = 0; index < count; ++index) {
      Three<LaidEntry> roots{};
      Three<Version> versions{};
      for (std::size_t side = 0; side < 3; ++side) {
        const Document& document = sides_[side];
        versions[side].document = &document;
        if (document.roots().empty() && count == 1) continue;
        if (document.roots().size() != count) return std::nullopt;
        roots[side] = lay_out_root(document.source().text(), document.roots()[index], done[side]);
        done[side] = roots[side].tail.end;
        versions[side] = {&document, &roots[side]};
      }
      out.add(merge_comments(texts_of(versions, &LaidEntry::lead)));
      out.add(merge_rest(versions, Level::sections, -2));
    }
    const auto rest = [&](std::size_t side) {
      return std::string(sides_[side].source().text().substr(done[side]));
    };
    out.add(merge_comments({rest(0), rest(1), rest(2)}));
    return out;
  }

 private:
  /// What stands above it is its lead, so that a file's heading stays on top.
  static LaidEntry lay_out_root(std::string_view text, const Node& root, std::uint32_t from) {
    LaidEntry entry{.node = &root, .has_block_value = is_block_collection(root)};
    const std::uint32_t start =
        std::max(from, root.is(NodeKind::empty) ? from : line_start(text, root.range.begin));
    entry.lead = {from, start};
    entry.value = entry.has_block_value      ? block_lines(text, root, start)
                  : root.is(NodeKind::empty) ? TextRange{start, start}
                                             : root.range;
    entry.gap = {start, entry.value.begin};
    entry.tail = {entry.value.end,
                  entry.value.size() == 0 ? start : next_line(text, entry.value.end - 1)};
    return entry;
  }

  static Three<std::string> texts_of(const Three<Version>& versions, TextRange LaidEntry::* part) {
    return {versions[0].text(part), versions[1].text(part), versions[2].text(part)};
  }

  /// For text that holds no value. A change of mere blanks gives way.
  static MergedText merge_comments(const Three<std::string>& texts, bool is_lines = true) {
    std::size_t side = winner(texts);
    if (side == 0)
      side = winner<std::string>(
          {without_blanks(texts[0]), without_blanks(texts[1]), without_blanks(texts[2])});
    MergedText out;
    side == 0 ? out.add_by_lines(texts[0], texts[1], texts[2], is_lines) : out.add(texts[side]);
    return out;
  }

  /// The gap, the value and the tail of an entry that both sides have. `column` is that of its key.
  MergedText merge_rest(const Three<Version>& versions, Level level, std::ptrdiff_t column,
                        bool is_one_whole = false) {
    const Three<std::string> values = texts_of(versions, &LaidEntry::value);
    std::size_t side = !versions[0] && values[1] != values[2] ? 0 : winner(values);
    MergedText value;
    bool is_block = false;
    if (side == 0 &&
        (is_one_whole || !merge_collection(versions, level, column, value, is_block))) {
      side = winner<std::string>(
          {versions[0].meaning(), versions[1].meaning(), versions[2].meaning()});
      if (side == 0) return dispute(versions);
    }
    if (side != 0) {
      value.add(values[side]);
      is_block = versions[side] && versions[side].entry->has_block_value;
    }
    Three<std::string> gaps = texts_of(versions, &LaidEntry::gap);
    Three<std::string> tails = texts_of(versions, &LaidEntry::tail);
    const bool is_empty = side != 0 && values[side].empty();
    for (std::size_t index = 0; index < 3; ++index) {
      if (versions[index]) reframe(versions[index], is_block, is_empty, gaps[index], tails[index]);
    }
    // A root has no key, and so no line of its own.
    if (level == Level::sections && is_block) gaps.fill({});
    MergedText out = merge_comments(gaps, false);
    out.add(value);
    out.add(merge_comments(tails, false));
    return out;
  }

  /// Fits the text around a value to one of another shape. The rest of the key's line, which may
  /// have a comment, comes before a block and after anything else.
  void reframe(const Version& one, bool is_block, bool is_empty, std::string& gap,
               std::string& tail) const {
    const bool was_block = one.entry->has_block_value;
    if (was_block == is_block && (one.entry->value.size() == 0) == is_empty) return;
    const std::size_t anchor_end = std::min(gap.find_first_of("#\r\n"), gap.size());
    const std::string anchor = gap.substr(0, gap.substr(0, anchor_end).find_last_not_of(" \t") + 1);
    if (was_block) tail.insert(0, gap, anchor.size());
    gap = anchor + (is_block || is_empty ? "" : " ");
    if (!is_block) return;
    const std::size_t line = tail.find('\n') + 1;
    gap += line == 0 ? tail + std::string(line_end_) : tail.substr(0, line);
    tail.erase(0, line == 0 ? std::string::npos : line);
  }

  static std::string rest_of(const Version& one) {
    return one.text(&LaidEntry::gap) + one.text(&LaidEntry::value) + one.text(&LaidEntry::tail);
  }

  static MergedText dispute(const Three<Version>& versions) {
    MergedText out;
    out.add(rest_of(versions[1]), rest_of(versions[2]));
    return out;
  }

  /// Returns false if the value cannot be taken apart.
  bool merge_collection(const Three<Version>& versions, Level level, std::ptrdiff_t column,
                        MergedText& out, bool& is_block) {
    const Three<const Node*> nodes{versions[0].node(), versions[1].node(), versions[2].node()};
    const auto is_list = [](const Node* node) {
      return node != nullptr && node->is(NodeKind::list);
    };
    const bool is_map = std::ranges::all_of(nodes, is_map_or_empty);
    // Two lists that replace an inherited one are two values, and not additions to an empty list.
    if (!is_map &&
        (!std::ranges::all_of(nodes, is_list) || std::ranges::any_of(nodes, is_few_numbers)))
      return false;
    Collection collection{.owners = versions, .column = column + 2};
    for (const std::size_t side : {0U, 2U, 1U}) {
      if (!versions[side]) continue;
      std::optional<Layout> layout =
          lay_out(*versions[side].document, *nodes[side], versions[side].entry->value.begin);
      if (!layout) return false;
      const std::ptrdiff_t own = layout->column + versions[side].shift;
      const Layout& old = collection.layouts[0];
      const bool is_moved =
          !old.is_block || own != static_cast<std::ptrdiff_t>(old.column) + versions[0].shift;
      if (layout->is_block && side != 0 && (is_moved || !collection.is_block))
        collection.column = own;
      collection.is_block = collection.is_block || (layout->is_block && side != 0);
      collection.layouts[side] = std::move(*layout);
    }
    if (collection.layouts[0].is_block && !collection.is_block) return false;
    const std::optional<std::vector<Slot>> slots =
        is_map ? match_keys(collection, old_comments_) : match_items(collection);
    is_block = collection.is_block;
    // A block cannot be empty.
    if (slots && slots->empty() && is_block) {
      out.add(is_map ? "{}" : "[]");
      is_block = false;
      return true;
    }
    for (const std::size_t side : {0U, 1U}) {
      if (slots && is_block &&
          std::ranges::none_of(*slots, [&](const Slot& slot) { return slot.is_kept(side); }))
        return false;
    }
    if (slots) {
      is_block ? write_block(collection, *slots, level, out)
               : write_flow(collection, *slots, level, column, is_map, out);
      return true;
    }
    const auto is_styled_alike = [&](const Layout& layout) {
      return layout.is_block == collection.is_block;
    };
    if (is_map || !std::ranges::all_of(collection.layouts, is_styled_alike)) return false;
    const Three<std::string> texts = texts_of(versions, &LaidEntry::value);
    MergedText lines;
    lines.add_by_lines(texts[0], texts[1], texts[2]);
    // One side may have changed only the layout.
    if (lines.has_conflict() && winner<std::string>({versions[0].meaning(), versions[1].meaning(),
                                                     versions[2].meaning()}) != 0)
      return false;
    out.add(lines);
    return true;
  }

  /// An entry without its lead, and without its indentation.
  MergedText merge_entry(const Slot& slot, const Three<Version>& versions, Level level,
                         std::ptrdiff_t column) {
    MergedText out;
    if (!versions[1] || !versions[2]) {
      const Version& only = versions[versions[1] ? 1 : 2];
      out.add(only.text(&LaidEntry::head) + rest_of(only));
      return out;
    }
    Three<std::string> heads = texts_of(versions, &LaidEntry::head);
    // A key between brackets may do without a colon while it has no value.
    out.add(heads[1].ends_with(':') != heads[2].ends_with(':')
                ? heads[heads[1].ends_with(':') ? 1 : 2]
                : heads[std::max<std::size_t>(winner(heads), 1)]);
    const bool is_one_whole = slot.is_new() && level == Level::definitions;
    out.add(merge_rest(versions, level_below(level, slot.any().key()), column, is_one_whole));
    return out;
  }

  static void add_slot(const Slot& slot, const MergedText& text, MergedText& out) {
    if (!slot.is_disputed) return out.add(text);
    out.add(slot.is_kept(0) ? text.settled(0) : "", slot.is_kept(1) ? text.settled(1) : "");
  }

  static MergedText merge_leads(const Slot& slot, Three<std::string> leads) {
    if (slot.has_borrowed_lead) return {};
    if (!slot.versions[1] || !slot.versions[2]) leads.fill(leads[slot.versions[1] ? 1 : 2]);
    return merge_comments(leads);
  }

  void write_block(const Collection& collection, const std::vector<Slot>& slots, Level level,
                   MergedText& out) {
    for (const Slot& slot : slots) {
      Three<Version> versions = slot.versions;
      Three<std::string> leads;
      for (std::size_t side = 0; side < 3; ++side) {
        if (versions[side].is_in_block) leads[side] = versions[side].text(&LaidEntry::lead);
      }
      MergedText text = merge_leads(slot, leads);
      text.add(std::string(collection.column, ' '));
      const auto is_bracketed = [](const Version& one) { return one && !one.is_in_block; };
      if (std::ranges::any_of(versions, is_bracketed)) {
        text.add(unbracketed(slot, level, collection.column));
      } else {
        text.add(merge_entry(slot, versions, level, collection.column));
      }
      add_slot(slot, text, out);
    }
  }

  /// An entry that some side has between brackets, for a result in block style. That side lends it
  /// no dash, perhaps no colon, and no line end.
  MergedText unbracketed(const Slot& slot, Level level, std::ptrdiff_t column) {
    const MergedText entry = merge_entry(slot, slot.versions, level, column);
    std::array<std::string, 2> texts{entry.settled(0), entry.settled(1)};
    const Version& one = slot.any();
    const Version& whole = slot.versions[2].is_in_block ? slot.versions[2] : one;
    for (std::string& text : texts) {
      if (one.entry->key == nullptr) text = (whole.is_in_block ? "-" : "- ") + rest_of(whole);
      if (one.entry->key != nullptr && text == one.text(one.entry->key->range)) text += ':';
      if (!text.ends_with('\n')) text += line_end_;
    }
    MergedText out;
    out.add(texts[0], texts[1]);
    return out;
  }

  void write_flow(const Collection& collection, const std::vector<Slot>& slots, Level level,
                  std::ptrdiff_t column, bool is_map, MergedText& out) {
    // The blanks after the bracket and after a comma belong to that place, and not to an entry.
    const std::size_t model = collection.layouts[1].entries.size() >=
                                      std::min<std::size_t>(2, collection.layouts[2].entries.size())
                                  ? 1
                                  : 2;
    const Layout& layout = collection.layouts[model];
    const auto blanks_before = [&](std::size_t index) {
      const std::string lead = index < layout.entries.size()
                                   ? collection.entry(model, index).text(&LaidEntry::lead)
                                   : "";
      const std::size_t last_line = lead.rfind('\n');
      return last_line == std::string::npos ? lead
                                            : std::string(line_end_) + lead.substr(last_line + 1);
    };
    const std::string opening = blanks_before(0);
    const std::string separator = layout.entries.size() > 1 ? blanks_before(1)
                                  : opening.empty()         ? " "
                                                            : opening;
    std::array<std::size_t, 2> left{};
    for (const Slot& slot : slots)
      left = {left[0] + (slot.is_kept(0) ? 1 : 0), left[1] + (slot.is_kept(1) ? 1 : 0)};
    out.add(is_map ? "{" : "[");
    for (const Slot& slot : slots) {
      const bool is_first = &slot == slots.data();
      Three<std::string> leads = texts_of(slot.versions, &LaidEntry::lead);
      Three<LaidEntry> untailed{};
      Three<Version> versions = slot.versions;
      for (std::size_t side = 0; side < 3; ++side) {
        if (!versions[side]) continue;
        if (versions[side].is_first != is_first && leads[side].find('#') == std::string::npos)
          leads[side] = is_first ? opening : separator;
        untailed[side] = *versions[side].entry;
        untailed[side].tail = {};
        versions[side].entry = &untailed[side];
      }
      MergedText text = merge_leads({slot.versions}, leads);
      text.add(merge_entry(slot, versions, level, column));
      const auto comma = [&](std::size_t side) {
        return slot.is_kept(side) && (--left[side] != 0 || layout.has_last_comma) ? "," : "";
      };
      const std::array commas{comma(0), comma(1)};
      text.add(commas[0], commas[1]);
      Three<std::string> tails = texts_of(slot.versions, &LaidEntry::tail);
      if (!slot.versions[1] || !slot.versions[2]) tails.fill(tails[slot.versions[1] ? 1 : 2]);
      text.add(merge_comments(tails, false));
      add_slot(slot, text, out);
    }
    Three<std::string> closings;
    for (std::size_t side = 0; side < 3; ++side) {
      if (collection.owners[side])
        closings[side] = collection.owners[side].text(collection.layouts[side].closing);
    }
    out.add(merge_comments(closings, false));
    out.add(is_map ? "}" : "]");
  }

  const Three<Document>& sides_;
  std::string_view line_end_;
  Comments old_comments_;
};

}  // namespace

std::optional<MergedText> merge_trees(const Three<Document>& sides, std::string_view line_end) {
  return TreeMerger(sides, line_end).merge();
}

}  // namespace prefab::toolchain
