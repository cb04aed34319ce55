#include <toolchain/emit/depfile.hpp>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

Result<std::string> depfile_word(const std::filesystem::path& path) {
  const std::string text = prefab::detail::to_utf8(path);
  if (text.find_first_of("\n\r\t;|") != std::string::npos || text.ends_with('\\')) {
    return Error{ErrorCode::invalid_argument,
                 "a depfile cannot name " + quote(text) +
                     ", which holds a character that build tools misread"};
  }
  std::string word;
  std::size_t backslashes = 0;
  for (const char letter : text) {
    const bool is_drive = letter == ':' && word.size() == 1 && path.has_root_name();
    if (letter == ' ') word.append(backslashes, '\\');
    if (letter == ' ' || letter == '#' || (letter == ':' && !is_drive)) word += '\\';
    if (letter == '$') word += '$';
    word += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return word;
}

}  // namespace

Result<std::string> format_depfile(const std::filesystem::path& target, const Report& report) {
  Result<std::string> rule = depfile_word(target);
  if (!rule) return rule;
  *rule += ':';
  // An empty rule for each input lets Make go on once that input has been deleted.
  std::string empty_rules;
  for (const auto* paths : {&report.files, &report.folders, &report.assets}) {
    for (const std::filesystem::path& path : *paths) {
      Result<std::string> word = depfile_word(std::filesystem::absolute(path));
      if (!word) return word;
      *rule += " \\\n  " + *word;
      empty_rules += *word + ":\n";
    }
  }
  return *rule + "\n" + empty_rules;
}

}  // namespace prefab::toolchain
