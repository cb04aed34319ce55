#include <toolchain/edit/old_names.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/layout.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

class OldNameEditor {
 public:
  OldNameEditor(const Document& document, const OldNames& change)
      : document_(document),
        text_(document.source().text()),
        change_(change),
        key_(change.is_map ? "renamed" : "was"),
        is_json_(change.entry->key.style == Style::double_quoted &&
                 change.entry->value.style != Style::block) {}

  std::vector<Edit> run() {
    const Node& body = change_.entry->value;
    const std::span<const Entry> entries =
        body.is_alias ? std::span<const Entry>() : document_.written_entries(body);
    const auto own =
        std::ranges::find(entries, key_, [](const Entry& entry) { return entry.key.text(); });
    if (own == entries.end()) {
      if (!change_.old_name.empty())
        add_entry(body, fmt::format("{}: {}", spelt(key_), bracketed(addition())));
    } else if (has_name(own->value, change_.old_name) && !has_name(own->value, change_.new_name)) {
      // It had taken its first name again, which is still listed.
    } else if (has_name(own->value, change_.new_name) || own->value.size == 0 ||
               own->value.has_text()) {
      rewrite(*own, entries);
    } else if (!change_.old_name.empty()) {
      append(own->value, addition());
    }
    return std::move(edits_);
  }

 private:
  std::string spelt(std::string_view name) const {
    return name_text(name, is_json_ ? Notation::json : Notation::yaml);
  }
  std::string pair_text(std::string_view from, std::string_view to) const {
    return spelt(from) + ": " + spelt(to);
  }
  std::string addition() const {
    return change_.is_map ? pair_text(change_.old_name, change_.new_name) : spelt(change_.old_name);
  }
  std::string bracketed(const std::string& items) const {
    return change_.is_map ? '{' + items + '}' : '[' + items + ']';
  }
  void insert(std::uint32_t at, std::string text) { edits_.push_back({{at, at}, std::move(text)}); }
  std::uint32_t column_of(std::uint32_t at) const {
    return static_cast<std::uint32_t>(document_.source().line_before(at).size());
  }
  /// Before the line end.
  std::uint32_t end_of_line(std::uint32_t at) const {
    return static_cast<std::uint32_t>(std::min(text_.find_first_of("\r\n", at), text_.size()));
  }
  void add_line(std::uint32_t after, std::uint32_t column, std::string_view text) {
    insert(end_of_line(after), fmt::format("\n{:{}}{}", "", column, text));
  }

  static bool has_name(const Node& names, std::string_view wanted) {
    return !wanted.empty() && (names.find(wanted) != nullptr ||
                               std::ranges::any_of(names.one_or_more(), [&](const Node& name) {
                                 return name.text() == wanted;
                               }));
  }

  /// To a map or a list that has entries.
  void append(const Node& collection, const std::string& item) {
    const std::span<const Entry> entries = document_.written_entries(collection);
    const std::uint32_t end =
        entries.empty() ? collection.items().back().range.end : entries.back().value.range.end;
    if (collection.style == Style::flow) return insert(end, ", " + item);
    add_line(end, column_of(collection.range.begin), (entries.empty() ? "- " : "") + item);
  }

  void add_entry(const Node& body, const std::string& entry) {
    const std::uint32_t key_end = change_.entry->key.range.end;
    if (body.is_nothing() && !body.is_alias) {
      const bool has_colon =
          text_.substr(key_end, body.range.begin - key_end).find(':') != std::string_view::npos;
      return edits_.push_back({body.range, fmt::format("{}{}{{{}}}", has_colon ? "" : ":",
                                                       body.range.size() == 0 ? " " : "", entry)});
    }
    if (is_block_collection(body)) {
      const std::uint32_t column = column_of(body.range.begin);
      // A list may stand in its key's own column, where a map may not.
      const std::uint32_t deeper = column > column_of(change_.entry->key.range.begin) ? 0 : 2;
      add_line(key_end, column + deeper,
               body.is(NodeKind::list) ? fmt::format("{}\n{:{}}values:", entry, "", column + deeper)
                                       : entry);
      for (std::uint32_t at = line_start(text_, body.range.begin);
           deeper != 0 && at < body.range.end; at = next_line(text_, at))
        insert(at, "  ");
    } else if (body.is(NodeKind::map) && !body.is_alias) {
      document_.written_entries(body).empty() ? insert(body.range.begin + 1, entry)
                                              : append(body, entry);
    } else {
      const std::string key = body.is(NodeKind::list) ? spelt("values")
                              : body.has_text()       ? spelt("type")
                                                      : "<<";
      insert(body.where.offset, '{' + key + ": ");
      insert(body.range.end, ", " + entry + '}');
    }
  }

  /// Writes them all anew, or takes the entry out if none is left.
  void rewrite(const Entry& own, std::span<const Entry> entries) {
    if (change_.old_name.empty() && !has_name(own.value, change_.new_name)) return;
    std::vector<std::pair<std::string_view, std::string_view>>
        names;  // Each with what it stands for.
    for (const auto& [from, to] : own.value.entries())
      names.emplace_back(from.text(),
                         to.text() == change_.present_name ? change_.new_name : to.text());
    for (const Node& name : own.value.one_or_more()) {
      if (name.is(NodeKind::scalar)) names.emplace_back(name.text(), change_.new_name);
    }
    if (!change_.old_name.empty() && !has_name(own.value, change_.old_name))
      names.emplace_back(change_.old_name, change_.new_name);
    // Draws go by a thing's first name, so that stays listed as long as any other is.
    const auto is_own = [&](const auto& name) { return name.second == change_.new_name; };
    const auto first = std::ranges::find_if(names, is_own);
    if (first != names.end() &&
        (first->first != change_.new_name || std::ranges::count_if(names, is_own) == 1))
      std::erase_if(names, [&](const auto& name) { return name.first == change_.new_name; });
    std::string items;
    for (const auto& [from, to] : names)
      append_item(items, change_.is_map ? pair_text(from, to) : spelt(from));
    const std::uint32_t end = own.value.range.end;
    if (!items.empty())
      return edits_.push_back({{own.key.range.end, end}, ": " + bracketed(items)});
    TextRange gone{own.key.range.begin, end};
    if (change_.entry->value.style == Style::block) {
      gone = {line_start(text_, gone.begin), next_line(text_, end - 1)};
    } else if (&own != entries.data()) {
      gone.begin = (&own - 1)->value.range.end;
    } else if (entries.size() > 1) {
      gone.end = entries[1].key.range.begin;
    }
    edits_.push_back({gone, {}});
  }

  const Document& document_;
  std::string_view text_;
  const OldNames& change_;
  std::string_view key_;
  bool is_json_;
  std::vector<Edit> edits_;
};

Spot find_below(const Document& document, const Node& node, std::uint32_t offset) {
  if (node.is_alias || offset >= node.range.end) return {};
  if (node.has_text()) return {&node};
  const auto item = std::ranges::partition_point(
      node.items(), [&](const Node& one) { return one.range.end <= offset; });
  if (item != node.items().end()) return find_below(document, *item, offset);
  const std::span<const Entry> entries = document.written_entries(node);
  const auto entry = std::ranges::partition_point(
      entries, [&](const Entry& one) { return one.value.range.end <= offset; });
  if (entry == entries.end()) return {};
  if (offset >= entry->key.range.end) return find_below(document, entry->value, offset);
  return entry->key.is_alias ? Spot() : Spot{&entry->key, &*entry};
}

}  // namespace

std::vector<Edit> edit_old_names(const Document& document, const OldNames& change) {
  return OldNameEditor(document, change).run();
}

Spot find_spot(const Document& document, std::uint32_t offset) {
  const auto root = std::ranges::partition_point(
      document.roots(), [&](const Node& one) { return one.range.end <= offset; });
  return root == document.roots().end() ? Spot() : find_below(document, *root, offset);
}

}  // namespace prefab::toolchain
