#include "output_options.hpp"

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/emit/depfile.hpp>
#include <toolchain/language/file_system.hpp>
#include <toolchain/language/project_file.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefabc {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;

/// A name like a source's counts too: in `-o *.yaml` the first source is not among the inputs.
bool is_input(const fs::path& output, const prefab::compiler::Report& report) {
  std::error_code absent;
  if (prefab::toolchain::is_source_file(output) || prefab::toolchain::is_project_file(output))
    return true;
  return fs::exists(output, absent) &&
         std::any_of(report.files.begin(), report.files.end(),
                     [&](const fs::path& input) { return fs::equivalent(output, input, absent); });
}

bool already_holds(const fs::path& path, std::span<const std::byte> bytes) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  const prefab::Result<std::string> old = prefab::detail::read_file(path, bytes.size());
  return old &&
         *old == std::string_view(prefab::detail::objects_at<char>(bytes.data()), bytes.size());
}

void write_text(const std::string& name, const std::string& text) {
  prefab::detail::write_file(from_utf8(name), std::as_bytes(std::span(text))).value();
}

}  // namespace

void add_level_option(Usage& usage, std::uint64_t& level) {
  usage.options.push_back(
      {"--level", Count{&level, 0, 22}, "N", "zstd's level (default: 3); 0 does not compress"});
}

void OutputOptions::add_to(Usage& usage, const std::string& help) {
  usage.options.push_back({"-o,--output", &path, "FILE", help, true});
  usage.options.push_back(
      {"--depfile", &depfile, "FILE", "Also list the inputs here, for Make or Ninja"});
  usage.options.push_back({"--list-inputs", &input_list, "FILE",
                           "Also list the inputs here, one to a line, for other build tools"});
}

Exit OutputOptions::write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
                          Console& console, bool keep_if_equal) const {
  std::set<fs::path> taken;
  for (const std::string& name : {path, depfile, input_list}) {
    if (name.empty()) continue;
    if (name == "-") return console.misuse("an output cannot go to standard output", "name a file");
    if (is_input(from_utf8(name), report)) {
      return console.misuse("will not write over " + prefab::toolchain::quote(name) +
                                ": it is an input, or named like one",
                            "give the output a name of its own");
    }
    if (!taken.insert(prefab::detail::real_path(from_utf8(name))).second)
      return console.misuse("two of the outputs are the same file");
  }

  const fs::path output = from_utf8(path);
  if (!depfile.empty()) {
    const prefab::toolchain::Depfile rule = prefab::toolchain::format_depfile(output, report);
    if (const Exit status = console.report({.diagnostics = rule.warnings}); status != Exit::success)
      return status;
    write_text(depfile, rule.text);
  }
  if (!keep_if_equal || !already_holds(output, bytes)) {
    prefab::detail::write_file(output, bytes).value();
    // Renaming a file into a searched folder leaves that folder newer than the file.
    if (!depfile.empty()) prefab::detail::touch_file(output);
  }
  if (!input_list.empty()) {
    write_text(input_list, prefab::toolchain::format_input_list(report));
    prefab::detail::touch_file(from_utf8(input_list));
  }
  return Exit::success;
}

}  // namespace prefabc
