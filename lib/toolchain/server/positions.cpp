#include <toolchain/server/positions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <toolchain/syntax/text.hpp>

namespace prefab::server {
namespace {

bool is_letter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }
bool starts_with_drive(std::string_view path) {
  return path.size() > 1 && is_letter(path[0]) && path[1] == ':';
}

std::uint32_t width_of(const toolchain::Character& character, Units units) {
  if (units == Units::utf8) return static_cast<std::uint32_t>(character.size);
  return units == Units::utf16 && character.code > 0xFFFF ? 2 : 1;
}

}  // namespace

std::optional<std::string> path_of_uri(std::string_view uri, bool has_drives) {
  if (toolchain::lower_case(uri.substr(0, 5)) != "file:") return std::nullopt;
  uri.remove_prefix(5);
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned code = 0;
    const char* digits = uri.data() + at + 1;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(code) : uri[at];
    at += is_escape ? 2 : 0;
  }
  // Any other host is a share on the network, whose path starts with the two slashes.
  for (const std::string_view here : {"///", "//localhost/"}) {
    if (path.starts_with(here)) path.erase(0, here.size() - 1);
  }
  if (has_drives && path.starts_with('/') && starts_with_drive(path.substr(1)))
    path = static_cast<char>(path[1] & ~0x20) + path.substr(2);
  return path;
}

std::string uri_of_path(std::string_view path) {
  std::string uri = path.starts_with("//")    ? "file:"
                    : starts_with_drive(path) ? "file:///"
                                              : "file://";
  for (const char letter : path) {
    const bool is_plain = is_letter(letter) || toolchain::is_digit(letter) ||
                          std::string_view("/-._~").find(letter) != std::string_view::npos ||
                          (letter == ':' && starts_with_drive(path));
    uri += is_plain ? std::string(1, letter)
                    : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

std::uint32_t offset_at(std::string_view text, Position position, Units units) {
  std::size_t at =
      text.starts_with(toolchain::byte_order_mark) ? toolchain::byte_order_mark.size() : 0;
  for (; position.line != 0 && at < text.size(); --position.line) {
    at = std::min(text.find_first_of("\r\n", at), text.size());
    at = std::min(at + (text.substr(at, 2) == "\r\n" ? 2 : 1), text.size());
  }
  for (std::uint32_t count = 0;
       count < position.character && at < text.size() && text[at] != '\r' && text[at] != '\n';) {
    const toolchain::Character character = toolchain::first_character(text.substr(at));
    count += width_of(character, units);
    at += character.size;
  }
  return static_cast<std::uint32_t>(at);
}

Position PositionFinder::operator()(std::uint32_t offset) {
  Position position{source_->line_of(offset) - 1};
  std::string_view before = source_->line_before(offset);
  // A file in JSON's style may be one line.
  if (last_ && last_->second.line == position.line && last_->first <= offset) {
    position = last_->second;
    before =
        before.substr(before.size() - std::min<std::size_t>(before.size(), offset - last_->first));
  }
  while (!before.empty()) {
    const toolchain::Character character = toolchain::first_character(before);
    position.character += width_of(character, units_);
    before.remove_prefix(character.size);
  }
  last_.emplace(offset, position);
  return position;
}

}  // namespace prefab::server
