#include <toolchain/edit/tree_merge.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include <toolchain/edit/layout.hpp>
#include <toolchain/language/model/syntax_tree.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// The base's, ours and theirs.
template <class T>
using Three = std::array<T, 3>;

/// A node as text that is equal for equal values, however they are laid out. `key` is the one that
/// it stands under. What is absent is empty.
std::string canonical(const Document& document, const Node* node, std::string_view key) {
  if (node == nullptr) return {};
  if (node->is_alias) return std::string(document.source().text(node->range));
  if (node->has_text()) return node->is(NodeKind::null) ? "~" : json_string(node->text());
  std::vector<std::string> parts;
  for (const Node& item : node->items()) parts.push_back(canonical(document, &item, {}));
  for (const auto& [name, value] : document.written_entries(*node))
    parts.push_back(json_string(name.text()) + canonical(document, &value, name.text()));
  if (node->is(NodeKind::map) && !has_ordered_entries(key)) std::sort(parts.begin(), parts.end());
  std::string text = node->is(NodeKind::list) ? "[" : "{";
  for (const std::string& part : parts) text.append(part) += ',';
  return text + '}';
}

bool is_map_or_empty(const Node* node) {
  return node == nullptr ||
         (!node->is_alias && (node->is(NodeKind::map) || node->is(NodeKind::empty)));
}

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

/// An entry as one side has it.
struct Version {
  const Document* document = nullptr;
  const LaidEntry* entry = nullptr;  // Null if that side has none.
  /// How many columns its lines must move to the right, to stand in the result.
  std::ptrdiff_t shift = 0;
  bool is_in_block = false;
  bool is_first = false;

  explicit operator bool() const { return entry != nullptr; }
  const Node* node() const { return entry == nullptr ? nullptr : entry->node; }
  std::string_view key() const {
    return entry->key == nullptr ? std::string_view() : entry->key->text();
  }
  std::string meaning() const {
    return entry == nullptr ? "" : canonical(*document, node(), key());
  }

  std::string text(TextRange LaidEntry::* part) const {
    return entry == nullptr ? "" : text(entry->*part);
  }
  std::string text(TextRange range) const {
    const std::string_view all = document->source().text();
    if (shift == 0) return std::string(document->source().text(range));
    std::string moved;
    for (std::uint32_t at = range.begin; at < range.end;) {
      const std::uint32_t end = std::min(next_line(all, at), range.end);
      std::string_view line = all.substr(at, end - at);
      if ((at == 0 || all[at - 1] == '\n') && line != "\n" && line != "\r\n") {
        const auto indent =
            static_cast<std::ptrdiff_t>(std::min(line.find_first_not_of(' '), line.size()));
        moved.append(std::max<std::ptrdiff_t>(indent + shift, 0), ' ');
        line.remove_prefix(indent);
      }
      moved += line;
      at = end;
    }
    return moved;
  }
};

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
  /// One entry of the result.
  struct Slot {
    Three<Version> versions;
    bool is_disputed = false;  // One side deleted it, and the other edited it.
    bool has_borrowed_lead = false;

    const Version& any() const { return versions[versions[1] ? 1 : 2]; }
    bool is_new() const { return !versions[0]; }
    /// If conflicts are settled for us (0) or for them (1).
    bool is_kept(std::size_t side) const { return !is_disputed || versions[1 + side]; }
  };

  /// The three forms of a map or a list.
  struct Collection {
    Three<Layout> layouts;
    Three<Version> owners;
    bool is_block = false;
    std::ptrdiff_t column = 0;

    Version entry(std::size_t side, std::size_t index) const {
      const Layout& layout = layouts[side];
      const std::ptrdiff_t shift = layout.is_block ? column - layout.column : owners[side].shift;
      return {owners[side].document, &layout.entries[index], shift, layout.is_block, index == 0};
    }
  };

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

  /// The side to take, or 0 if both have changed it, and differently.
  template <class T>
  static std::size_t winner(const Three<T>& forms) {
    return forms[1] == forms[2] || forms[2] == forms[0] ? 1 : forms[1] == forms[0] ? 2 : 0;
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
        is_map ? match_keys(collection) : match_items(collection);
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

  bool has_new_comment(const Version& one) const {
    const std::span<const TextRange> comments = one.document->comments();
    const auto first =
        std::ranges::lower_bound(comments, one.entry->lead.begin, {}, &TextRange::begin);
    const auto end = std::ranges::lower_bound(comments, one.entry->tail.end, {}, &TextRange::begin);
    return std::any_of(first, end, [&](TextRange comment) {
      return !old_comments_.contains(trim(one.document->source().text(comment)));
    });
  }

  /// Gives nothing if the map as a whole has been changed in two ways.
  std::optional<std::vector<Slot>> match_keys(const Collection& collection) const {
    std::unordered_map<std::string_view, Slot> by_key;
    Three<std::vector<Slot*>> orders;
    for (std::size_t side = 0; side < 3; ++side) {
      for (std::size_t index = 0; index < collection.layouts[side].entries.size(); ++index) {
        const Version version = collection.entry(side, index);
        orders[side].push_back(&by_key[version.key()]);
        orders[side].back()->versions[side] = version;
      }
    }
    // Most likely a union, whose case has been changed in two ways.
    if (by_key.size() == 3 &&
        std::ranges::all_of(orders, [](const auto& order) { return order.size() == 1; }))
      return std::nullopt;
    Three<std::vector<Slot*>> common = orders;
    for (std::vector<Slot*>& order : common)
      std::erase_if(order, [](const Slot* slot) {
        return !slot->versions[0] || !slot->versions[1] || !slot->versions[2];
      });
    if (winner(common) == 0 && collection.owners[1] &&
        has_ordered_entries(collection.owners[1].key()))
      return std::nullopt;
    const std::size_t leader = winner(common) == 2 ? 2 : 1;

    std::vector<Slot> slots;
    for (Slot* slot : interleave(orders[leader], orders[3 - leader], leader)) {
      const Version& kept = slot->any();
      if (!slot->is_new() && !(slot->versions[1] && slot->versions[2])) {
        slot->is_disputed = kept.meaning() != slot->versions[0].meaning() || has_new_comment(kept);
        if (!slot->is_disputed) continue;
      }
      slots.push_back(*slot);
    }
    mark_borrowed_leads(slots);
    return slots;
  }

  /// Puts what only `other` has after the entry that it follows there. Our new ones go first.
  static std::vector<Slot*> interleave(const std::vector<Slot*>& leading,
                                       const std::vector<Slot*>& other, std::size_t leader) {
    std::unordered_map<const Slot*, std::vector<Slot*>> followers;
    const Slot* last = nullptr;
    for (Slot* slot : other) {
      if (!slot->versions[leader]) {
        followers[last].push_back(slot);
      } else if (!slot->is_new()) {
        last = slot;
      }
    }
    std::vector<Slot*> all;
    std::vector<Slot*> waiting = std::move(followers[nullptr]);
    const auto flush = [&] {
      for (Slot* slot : std::exchange(waiting, {})) all.push_back(slot);
    };
    for (Slot* slot : leading) {
      const bool is_shared = !slot->is_new() && slot->versions[3 - leader];
      if (is_shared || leader == 2) flush();
      all.push_back(slot);
      if (is_shared) waiting = std::move(followers[slot]);
    }
    flush();
    return all;
  }

  /// Where both sides have put an entry under the same old comment, it is kept once.
  void mark_borrowed_leads(std::vector<Slot>& slots) const {
    std::unordered_set<std::string> taken;
    for (Slot& slot : slots) {
      if (!slot.is_new()) taken.clear();
      if (!slot.is_new() || (slot.versions[1] && slot.versions[2])) continue;
      const std::string lead = slot.any().text(&LaidEntry::lead);
      const std::size_t comment = lead.find('#');
      if (comment == std::string::npos ||
          !old_comments_.contains(trim(lead.substr(comment, lead.find('\n', comment) - comment))))
        continue;
      if (slot.versions[1]) taken.insert(lead);
      slot.has_borrowed_lead = slot.versions[2] && taken.erase(lead) != 0;
    }
  }

  /// Gives nothing unless both sides have only added items. One that both added is kept once.
  static std::optional<std::vector<Slot>> match_items(const Collection& collection) {
    const std::size_t count = collection.layouts[0].entries.size();
    std::vector<std::vector<Slot>> gaps(count + 1);
    std::vector<Slot> kept(count);
    std::vector<std::string> meanings;
    meanings.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
      kept[index].versions[0] = collection.entry(0, index);
      meanings.push_back(kept[index].versions[0].meaning());
    }
    std::map<std::string, std::size_t> our_additions;
    for (const std::size_t side : {1U, 2U}) {
      std::size_t next = 0;
      for (std::size_t index = 0; index < collection.layouts[side].entries.size(); ++index) {
        const Version item = collection.entry(side, index);
        const std::string meaning = item.meaning();
        if (next < count && meaning == meanings[next]) {
          kept[next++].versions[side] = item;
        } else if (side == 2 && our_additions[meaning] != 0) {
          --our_additions[meaning];
        } else {
          our_additions[meaning] += side == 1 ? 1 : 0;
          gaps[next].emplace_back().versions[side] = item;
        }
      }
      if (next != count) return std::nullopt;
    }
    std::vector<Slot> slots;
    for (std::size_t index = 0; index <= count; ++index) {
      slots.insert(slots.end(), gaps[index].begin(), gaps[index].end());
      if (index < count) slots.push_back(kept[index]);
    }
    return slots;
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
  std::unordered_set<std::string_view> old_comments_;
};

class EditChecker {
 public:
  EditChecker(const Three<Document>& sides, const Document& result)
      : documents_{&sides[0], &sides[1], &sides[2], &result} {}

  /// The nodes are the three sides' and the result's.
  bool check(const std::array<const Node*, 4>& nodes, std::string_view key) const {
    std::array<std::string, 4> texts;
    for (std::size_t index = 0; index < 4; ++index)
      texts[index] = canonical(*documents_[index], nodes[index], key);
    if (texts[1] == texts[2] || texts[2] == texts[0]) return texts[3] == texts[1];
    if (texts[1] == texts[0]) return texts[3] == texts[2];
    if (std::ranges::any_of(std::span(nodes).subspan(1),
                            [](const Node* node) { return node == nullptr; }))
      return false;
    if (nodes[3]->is(NodeKind::list)) return true;
    if (!std::ranges::all_of(nodes, is_map_or_empty)) return false;
    std::unordered_map<std::string_view, std::array<const Node*, 4>> by_key;
    for (std::size_t index = 0; index < 4; ++index) {
      if (nodes[index] == nullptr) continue;
      for (const Entry& entry : documents_[index]->written_entries(*nodes[index]))
        by_key[entry.key.text()][index] = &entry.value;
    }
    return std::ranges::all_of(by_key,
                               [&](const auto& entry) { return check(entry.second, entry.first); });
  }

 private:
  std::array<const Document*, 4> documents_;
};

}  // namespace

std::optional<MergedText> merge_trees(const Three<Document>& sides, std::string_view line_end) {
  return TreeMerger(sides, line_end).merge();
}

bool has_both_edits(const Three<Document>& sides, const Document& result) {
  static constexpr Node nothing;
  const EditChecker checker(sides, result);
  for (std::size_t index = 0; index < std::max(sides[1].roots().size(), sides[2].roots().size());
       ++index) {
    const auto root = [&](const Document& document) {
      return index < document.roots().size() ? &document.roots()[index] : &nothing;
    };
    if (!checker.check({root(sides[0]), root(sides[1]), root(sides[2]), root(result)}, {}))
      return false;
  }
  return true;
}

}  // namespace prefab::toolchain
