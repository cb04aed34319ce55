#include <prefab/core/detail/utf8.hpp>

#include <utf8.h>

#include <prefab/core/detail/bytes.hpp>

namespace prefab::detail {

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1, true};
  const std::string_view longest = text.substr(0, 4);
  if (utf8::find_invalid(longest.begin(), longest.end()) == longest.begin())
    return {lead, 1, false};
  const char* next = text.data();
  const char32_t code = utf8::unchecked::next(next);
  return {code, static_cast<std::size_t>(next - text.data()), true};
}

bool is_utf8(std::string_view text) {
  // The usual case is ASCII, which is told a word at a time.
  std::uint64_t all_bits = 0;
  if (text.size() < 8) {
    for (const char letter : text) all_bits |= static_cast<unsigned char>(letter);
  } else {
    const std::byte* const last = bytes_of(text.back()) - 7;
    for (const std::byte* word = bytes_of(text.front()); word < last; word += 8)
      all_bits |= load<std::uint64_t>(word);
    all_bits |= load<std::uint64_t>(last);
  }
  return (all_bits & 0x8080'8080'8080'8080) == 0 || utf8::is_valid(text.begin(), text.end());
}

bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029;
}

}  // namespace prefab::detail
