#include <toolchain/emit/cpp_names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view unusable_names =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    // Macros of the standard library, of compilers and of the common platforms.
    " assert errno offsetof setjmp stderr stdin stdout va_arg va_copy va_end va_start i386 linux "
    "sun"
    " unix far near interface math_errhandling NULL EOF NAN INFINITY BUFSIZ TRUE FALSE DEBUG NDEBUG"
    " ERROR DELETE IN OUT OPTIONAL CONST VOID ABSOLUTE RELATIVE TRANSPARENT OPAQUE DOMAIN OVERFLOW"
    " UNDERFLOW ";

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// Such names belong to the compiler.
bool is_reserved(std::string_view name) {
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || is_capital(name[1]));
}

bool is_usable(std::string_view name) {
  return !is_reserved(name) &&
         unusable_names.find(fmt::format(" {} ", name)) == std::string_view::npos;
}

}  // namespace

std::vector<std::string> cpp_names(std::span<const std::string_view> names,
                                   std::initializer_list<std::string_view> taken) {
  std::set<std::string, std::less<>> used(taken.begin(), taken.end());
  std::vector<std::string> result(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (is_usable(names[index]) && used.emplace(names[index]).second) result[index] = names[index];
  }
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!result[index].empty()) continue;
    const std::string stem =
        fmt::format("{}{}_", is_reserved(names[index]) ? "x" : "", names[index]);
    result[index] = stem;
    for (int number = 2; !used.insert(result[index]).second; ++number)
      result[index] = stem + std::to_string(number);
  }
  return result;
}

bool looks_like_macro(std::string_view name) {
  const std::string_view first_word = name.substr(0, name.find('_'));
  return !first_word.empty() && std::all_of(first_word.begin(), first_word.end(), [](char letter) {
    return is_capital(letter) || is_digit(letter);
  });
}

bool is_namespace_name(std::string_view text) {
  if (text == "std" || text == "prefab" || text.starts_with("std::")) return false;
  for (;;) {
    const std::string_view name = text.substr(0, text.find("::"));
    if (!is_identifier(name) || !is_usable(name)) return false;
    if (name.size() == text.size()) return true;
    text.remove_prefix(name.size() + 2);
  }
}

std::string cpp_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter < ' ' || letter > '~') {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
      continue;
    }
    const bool starts_trigraph = letter == '?' && literal.ends_with('?');
    if (letter == '"' || letter == '\\' || starts_trigraph) literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

std::string cpp_comment(std::string_view text, std::string_view indent) {
  std::string comment;
  for (text = trim(text); !text.empty();) {
    const std::string_view line = take_until(text, '\n');
    const std::string shown = printable(line.substr(0, line.find_last_not_of(" \t") + 1));
    // A last backslash, or its trigraph, would make the next line a part of the comment.
    const bool splices = shown.ends_with('\\') || shown.ends_with("?\?/");
    comment +=
        fmt::format("{}///{}{}{}\n", indent, shown.empty() ? "" : " ", shown, splices ? " ." : "");
  }
  return comment;
}

}  // namespace prefab::toolchain
