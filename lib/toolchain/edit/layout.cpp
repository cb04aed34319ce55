#include <toolchain/edit/layout.hpp>

#include <algorithm>

namespace prefab::toolchain {
namespace {

std::uint32_t skip(std::string_view text, std::uint32_t at, std::string_view letters) {
  return static_cast<std::uint32_t>(std::min(text.find_first_not_of(letters, at), text.size()));
}

bool has_at(std::string_view text, std::uint32_t at, char letter) {
  return at < text.size() && text[at] == letter;
}

/// Past blanks, line ends and comments.
std::uint32_t next_token(std::string_view text, std::uint32_t at) {
  for (at = skip(text, at, " \t\r\n"); has_at(text, at, '#');)
    at = skip(text, next_line(text, at), " \t\r\n");
  return at;
}

/// Where the lines of an entry end, given its column and its last token's end.
std::uint32_t entry_end(std::string_view text, std::uint32_t end, std::uint32_t column) {
  for (end = next_line(text, end - 1);; end = next_line(text, end)) {
    const std::uint32_t start = skip(text, end, " \t");
    if (!has_at(text, start, '#') || start - end <= column) return end;
  }
}

/// After the colon, if the key has one.
std::uint32_t head_end(std::string_view text, const Node& key) {
  const std::uint32_t colon = skip(text, key.range.end, " \t");
  return has_at(text, colon, ':') ? colon + 1 : key.range.end;
}

std::vector<LaidEntry> bare_entries(const Document& document, const Node& node) {
  std::vector<LaidEntry> entries;
  for (const Entry& entry : document.written_entries(node))
    entries.push_back({&entry.key, &entry.value});
  for (const Node& item : node.items()) entries.push_back({nullptr, &item});
  return entries;
}

std::optional<Layout> lay_out_block(std::string_view text, Layout layout, std::uint32_t from) {
  layout.is_block = true;
  for (LaidEntry& entry : layout.entries) {
    const std::uint32_t start = next_token(text, from);
    const bool is_plain =
        entry.key == nullptr ? has_at(text, start, '-') : start == entry.key->range.begin;
    if (!is_plain || line_start(text, start) < from) return std::nullopt;
    entry.lead = {from, line_start(text, start)};
    layout.column = start - entry.lead.end;
    entry.head = {start, entry.key == nullptr ? start + 1 : head_end(text, *entry.key)};
    entry.has_block_value = entry.key != nullptr && is_block_collection(*entry.node);
    entry.value = entry.has_block_value ? block_lines(text, *entry.node, next_line(text, start))
                                        : entry.node->range;
    // The parser does not say just where a list's empty item is.
    if (entry.value.begin < entry.head.end) entry.value = {entry.head.end, entry.head.end};
    entry.gap = {entry.head.end, entry.value.begin};
    from = entry_end(text, entry.value.end, layout.column);
    entry.tail = {entry.value.end, from};
  }
  return layout;
}

std::optional<Layout> lay_out_flow(std::string_view text, Layout layout, TextRange whole) {
  std::uint32_t from = whole.begin + 1;
  for (LaidEntry& entry : layout.entries) {
    const std::uint32_t start = next_token(text, from);
    if (entry.key != nullptr && start != entry.key->range.begin) return std::nullopt;
    entry.lead = {from, start};
    entry.head = {start, entry.key == nullptr ? start : head_end(text, *entry.key)};
    entry.value = entry.node->range;
    if (entry.value.begin < entry.head.end) return std::nullopt;
    entry.gap = {entry.head.end, entry.value.begin};
    const std::uint32_t comma = skip(text, entry.value.end, " \t");
    layout.has_last_comma = has_at(text, comma, ',');
    from = layout.has_last_comma ? comma + 1 : entry.value.end;
    if (!layout.has_last_comma && next_token(text, from) != whole.end - 1) return std::nullopt;
    entry.tail = {from, from};
    if (has_at(text, skip(text, from, " \t"), '#'))
      from = static_cast<std::uint32_t>(text.find_first_of("\r\n", from));
    entry.tail.end = from;
  }
  layout.closing = {from, whole.end - 1};
  return layout;
}

}  // namespace

std::uint32_t line_start(std::string_view text, std::uint32_t offset) {
  return static_cast<std::uint32_t>(text.substr(0, offset).rfind('\n') + 1);
}

std::uint32_t next_line(std::string_view text, std::uint32_t offset) {
  return static_cast<std::uint32_t>(std::min(text.find('\n', offset), text.size() - 1) + 1);
}

TextRange block_lines(std::string_view text, const Node& node, std::uint32_t from) {
  const std::uint32_t first = next_token(text, from);
  return {from, entry_end(text, node.range.end, first - line_start(text, first))};
}

std::optional<Layout> lay_out(const Document& document, const Node& node, std::uint32_t from) {
  if (node.is_alias) return std::nullopt;
  if (node.is(NodeKind::empty)) return Layout();
  const std::string_view text = document.source().text();
  Layout layout{bare_entries(document, node)};
  if (is_block_collection(node)) return lay_out_block(text, std::move(layout), from);
  if (node.style != Style::flow ||
      !has_at(text, node.range.begin, node.is(NodeKind::map) ? '{' : '['))
    return std::nullopt;
  return lay_out_flow(text, std::move(layout), node.range);
}

}  // namespace prefab::toolchain
