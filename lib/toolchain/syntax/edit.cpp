#include <toolchain/syntax/edit.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Whether it reads as itself wherever it stands: as a key or a value, between brackets or not.
bool needs_no_quotes(std::string_view text) {
  return !text.empty() && text == trim(text) && text == printable(text) &&
         text.find_first_of(":#,[]{}?") == std::string_view::npos &&
         std::string_view("&*!|>'\"%@`<=~").find(text.front()) == std::string_view::npos &&
         (text.front() != '-' || (text.size() > 1 && is_digit(text[1]))) &&
         !text.starts_with("...") && lower_case(text) != "null";
}

}  // namespace

std::multimap<TextRange, std::string_view> in_order(const std::vector<Edit>& edits) {
  std::multimap<TextRange, std::string_view> sorted;
  for (const Edit& edit : edits) {
    const auto [first, last] = sorted.equal_range(edit.range);
    if (std::none_of(first, last, [&](const auto& other) { return other.second == edit.text; }))
      sorted.emplace(edit.range, edit.text);
  }
  return sorted;
}

Result<std::string> apply_edits(const SourceText& source, const std::vector<Edit>& edits) {
  if (const auto error = source.check_encoding())
    return Error{ErrorCode::invalid_source, source.name + ": " + error->message};
  const std::string_view line_end = source.line_end();
  std::string text;
  std::uint32_t done = 0;
  for (const auto& [range, replacement] : in_order(edits)) {
    if (range.begin < done) {
      return Error{
          ErrorCode::invalid_argument,
          fmt::format("two edits overlap at {}:{}", source.name, source.line_of(range.begin))};
    }
    text.append(source.text({done, range.begin})).append(replace_all(replacement, "\n", line_end));
    done = range.end;
  }
  return source.encode(text.append(source.text().substr(done)));
}

Edit set_text(const SourceText& source, const Node& node, std::string_view text) {
  std::string written = json_string(text);
  if (node.style == Style::single_quoted && text == printable(text)) {
    written = "'" + replace_all(text, "'", "''") + "'";
  } else if (node.style != Style::double_quoted && needs_no_quotes(text)) {
    written = text;
  }
  if (node.is(NodeKind::empty) && !node.is_alias) {
    // A key between brackets may have no colon.
    const std::string_view before = source.text({node.where.offset, node.range.begin});
    const bool has_mark = node.has_anchor || before.ends_with(':') || before == "-";
    written.insert(0, has_mark ? " " : ": ");
  }
  return {node.range, std::move(written)};
}

}  // namespace prefab::toolchain
