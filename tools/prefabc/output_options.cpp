#include "output_options.hpp"

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/emit/depfile.hpp>
#include <toolchain/language/search.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefabc {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;

/// A name like a source's counts too: in `-o *.yaml` the first source is not among the inputs.
bool is_input(const fs::path& output, const prefab::compiler::Report& report) {
  std::error_code absent;
  if (prefab::toolchain::is_source_file(output)) return true;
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

}  // namespace

void OutputOptions::add_to(Usage& usage, const std::string& help) {
  usage.options.push_back({"-o,--output", &path, "FILE", help, true});
  usage.options.push_back(
      {"--depfile", &depfile, "FILE", "Also list the inputs here, for Make or Ninja"});
}

Exit OutputOptions::write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
                          Console& console, bool keep_if_equal) const {
  for (const std::string& name : {path, depfile}) {
    if (name == "-") {
      return console.misuse("an output cannot go to standard output", "name a file");
    }
    if (name.empty() || !is_input(from_utf8(name), report)) continue;
    return console.misuse("will not write over " + prefab::toolchain::quote(name) +
                              ": it is an input, or named like one",
                          "give the output a name of its own");
  }
  const fs::path output = from_utf8(path);
  if (!depfile.empty()) {
    if (fs::weakly_canonical(fs::absolute(output)) ==
        fs::weakly_canonical(fs::absolute(from_utf8(depfile)))) {
      return console.misuse("the output and the depfile are the same file");
    }
    const prefab::Result<std::string> text = prefab::toolchain::format_depfile(output, report);
    if (!text) return console.misuse(text.error().message);
    prefab::detail::write_file(from_utf8(depfile), std::as_bytes(std::span(*text))).value();
  }
  if (keep_if_equal && already_holds(output, bytes)) return Exit::success;
  prefab::detail::write_file(output, bytes).value();
  // Renaming the output into a searched folder has left that folder newer than the output.
  std::error_code ignored;
  if (!depfile.empty()) fs::last_write_time(output, fs::file_time_type::clock::now(), ignored);
  return Exit::success;
}

}  // namespace prefabc
