#include <toolchain/emit/depfile.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;

/// Characters for which the two tools share no escape, and what comes of writing them.
struct Misreading {
  std::string_view letters;
  std::string_view result;
};
constexpr Misreading unsayable{"\n\r\t;|", "so the output will be made again at every build"};
constexpr Misreading split_by_ninja{
    "'&\"<>?*^`", "so Ninja may make the output again at every build; Make is not affected"};
constexpr Misreading no_target_in_make{
    "=%", "so after it is deleted, Make will stop until the depfile is too; Ninja is not affected"};

bool suffers(std::string_view name, const Misreading& misreading) {
  return name.find_first_of(misreading.letters) != std::string_view::npos ||
         (&misreading == &unsayable && name.ends_with('\\'));
}

bool is_misread(const fs::path& path) {
  const std::string name = prefab::detail::to_utf8(path);
  return suffers(name, unsayable) || suffers(name, split_by_ninja) ||
         suffers(name, no_target_in_make);
}

std::string depfile_word(const fs::path& path) {
  std::string word;
  std::size_t backslashes = 0;
  for (const char letter : prefab::detail::to_utf8(path)) {
    const bool is_drive = letter == ':' && word.size() == 1 && path.has_root_name();
    if (letter == ' ') word.append(backslashes, '\\');
    if (letter == ' ' || letter == '#' || (letter == ':' && !is_drive)) word += '\\';
    if (letter == '$') word += '$';
    word += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  // Make would take `old (2)` for a member of an archive.
  std::error_code absent;
  return word.ends_with(')') && fs::is_directory(path, absent) ? word + "/." : word;
}

std::vector<fs::path> inputs_of(const compiler::Report& report) {
  std::vector<fs::path> inputs = report.files;
  inputs.insert(inputs.end(), report.folders.begin(), report.folders.end());
  inputs.insert(inputs.end(), report.assets.begin(), report.assets.end());
  return inputs;
}

class DepfileWriter {
 public:
  explicit DepfileWriter(const fs::path& target) : target_(target) {}

  Depfile write(const std::vector<fs::path>& inputs) {
    if (warn_if(target_, unsayable, "so the depfile is empty")) return std::move(depfile_);
    for (const fs::path& input : inputs) add(input);
    // An input that is never there makes the rule run each time.
    if (warned_.contains(&unsayable)) add_word("an-input-that-a-depfile-cannot-name");
    // Make reads `target: a=b` as setting a variable, but not `target: first a=b`.
    if (rule_.empty() && !late_.empty()) add_word(depfile_word(fs::current_path().root_path()));
    depfile_.text = depfile_word(target_) + ':' + rule_ + late_ + '\n' + empty_rules_;
    return std::move(depfile_);
  }

 private:
  void add(const fs::path& input) {
    // A relative target shows that the build tool runs in this folder, so that folder's own name
    // can be left out if it would be misread.
    fs::path path = fs::absolute(input);
    if (target_.is_relative() && is_misread(path))
      path = path.lexically_proximate(fs::current_path());
    if (warn_if(path, unsayable)) return;
    warn_if(path, split_by_ninja);
    if (warn_if(path, no_target_in_make)) {
      late_ += " \\\n  " + depfile_word(path);
    } else {
      add_word(depfile_word(path));
    }
  }

  /// An empty rule for each input lets Make go on once that input has been deleted.
  void add_word(const std::string& word) {
    rule_ += " \\\n  " + word;
    empty_rules_ += word + ":\n";
  }

  bool warn_if(const fs::path& path, const Misreading& misreading, std::string_view result = {}) {
    const std::string name = prefab::detail::to_utf8(path);
    if (!suffers(name, misreading)) return false;
    if (!warned_.insert(&misreading).second) return true;
    const char letter = name[std::min(name.find_first_of(misreading.letters), name.size() - 1)];
    compiler::Diagnostic& warning = depfile_.warnings.emplace_back();
    warning.severity = compiler::Severity::warning;
    warning.message = fmt::format("a depfile cannot escape the {} in {}, {}", quote({&letter, 1}),
                                  quote(name), result.empty() ? misreading.result : result);
    warning.help = "rename it; with prefab_bake, run CMake again";
    return true;
  }

  const fs::path& target_;
  Depfile depfile_;
  std::string rule_;
  std::string late_;  // Inputs that must not come first.
  std::string empty_rules_;
  std::set<const Misreading*> warned_;
};

}  // namespace

Depfile format_depfile(const fs::path& target, const compiler::Report& report) {
  return DepfileWriter(target).write(inputs_of(report));
}

std::string format_input_list(const compiler::Report& report) {
  std::string list;
  for (const fs::path& input : inputs_of(report))
    list.append(prefab::detail::to_utf8(fs::absolute(input))) += '\n';
  return list;
}

}  // namespace prefab::toolchain
