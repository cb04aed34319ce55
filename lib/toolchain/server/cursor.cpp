#include <toolchain/server/cursor.hpp>

#include <algorithm>

#include <toolchain/server/cursor_reader.hpp>

namespace prefab::server {
namespace {

/// What closes the quote and the brackets that a line leaves open.
std::string closers_for(std::string_view line) {
  std::string open;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool starts_token =
        at == 0 || std::string_view(" \t{[,:").find(line[at - 1]) != std::string_view::npos;
    if (open.ends_with('"') || open.ends_with('\'')) {
      if (letter == open.back()) open.pop_back();
      if (letter == '\\' && open.ends_with('"')) ++at;
    } else if (letter == '#' && starts_token) {
      break;
    } else if (letter == '{' || letter == '[') {
      open += letter == '{' ? '}' : ']';
    } else if ((letter == '"' || letter == '\'') && starts_token) {
      open += letter;
    } else if (open.ends_with(letter)) {
      open.pop_back();
    }
  }
  return {open.rbegin(), open.rend()};
}

}  // namespace

std::optional<Cursor> CursorReader::read() {
  const auto root =
      std::ranges::find_if(document_.roots(), [&](const Node& one) { return holds_cursor(one); });
  scalar_ = root == document_.roots().end() ? nullptr : find_scalar(*root);
  if (scalar_ == nullptr) return std::nullopt;
  typed_ = scalar_->text().substr(0, scalar_->text().find(cursor_marker));
  cursor_.start = offset_ - static_cast<std::uint32_t>(std::min<std::size_t>(
                                typed_.size(), offset_ - scalar_->range.begin));
  cursor_.is_whole = scalar_->style == Style::plain;
  in_file(*root);
  return std::move(cursor_);
}

const Entry* CursorReader::entry_at(const Node& map) const {
  for (const Entry& entry : document_.written_entries(map)) {
    if (holds_cursor(entry.key) || holds_cursor(entry.value)) return &entry;
  }
  return nullptr;
}

const Node* CursorReader::item_at(const Node& node) const {
  const auto found = std::ranges::find_if(node.one_or_more(),
                                          [&](const Node& item) { return holds_cursor(item); });
  return found == node.one_or_more().end() ? nullptr : &*found;
}

const Node* CursorReader::find_scalar(const Node& node) const {
  if (node.has_text())
    return node.text().find(cursor_marker) == std::string_view::npos ? nullptr : &node;
  if (const Entry* entry = entry_at(node))
    return find_scalar(holds_cursor(entry->key) ? entry->key : entry->value);
  const Node* item = node.is(NodeKind::list) ? item_at(node) : nullptr;
  return item == nullptr ? nullptr : find_scalar(*item);
}

bool CursorReader::holds_cursor(const Node& node) const {
  return !node.is_alias && node.range.begin <= offset_ && offset_ < node.range.end;
}

std::string CursorReader::text_of(const Node& node) {
  return replace_all(node.text(), cursor_marker, "");
}

void CursorReader::offer(std::string_view text, Offer::Sort sort, std::string_view detail,
                         std::string_view doc) {
  if (offered_.emplace(text).second)
    cursor_.offers.push_back({std::string(text), sort, std::string(detail), doc});
}

void CursorReader::offer_words(Keys words) {
  for (const std::string_view word : words) offer(word, Offer::keyword);
}

void CursorReader::keep_typed(std::size_t count) {
  cursor_.start = std::min(offset_, cursor_.start + static_cast<std::uint32_t>(count));
  cursor_.is_whole = cursor_.is_whole && count == 0;
}

const Entry* CursorReader::enter_value(const Node& map, Keys keys) {
  const Entry* entry = enter(map, [&] { offer_words(keys); });
  return entry != nullptr && holds_cursor(entry->value) ? entry : nullptr;
}

Cursor read_cursor(const Project& project, const std::filesystem::path& asset_root,
                   std::string_view text, std::uint32_t offset) {
  const std::size_t line_begin = text.substr(0, offset).find_last_of("\r\n") + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", offset), text.size());
  const std::string head = std::string(text.substr(0, offset)).append(cursor_marker);
  const std::string rest(text.substr(offset, line_end - offset));
  const std::string closers = closers_for(text.substr(line_begin, line_end - line_begin));
  const std::string quote =
      closers.starts_with('"') || closers.starts_with('\'') ? closers.substr(0, 1) : "";
  // Alone on a line, a word would pass for more of the text above it, so it is tried as a key
  // first.
  const std::string line = std::string(trim(text.substr(line_begin, line_end - line_begin)));
  const bool is_lone_word =
      line.find_first_of(":,[]{}#") == std::string::npos && !line.starts_with('-');
  std::vector<std::string> endings{rest + closers, rest,
                                   closers_for(text.substr(line_begin, offset - line_begin)),
                                   rest + closers + ','};
  if (is_lone_word) endings.insert(endings.begin(), {rest + quote + ':', rest + quote + ":,"});
  for (auto ending = endings.begin(); ending != endings.end(); ++ending) {
    if (std::find(endings.begin(), ending, *ending) != ending) continue;
    const Document document(
        std::make_shared<SourceText>("", head + *ending + std::string(text.substr(line_end))));
    if (std::optional<Cursor> cursor = CursorReader(project, asset_root, document, offset).read())
      return std::move(*cursor);
  }
  return {};
}

}  // namespace prefab::server
