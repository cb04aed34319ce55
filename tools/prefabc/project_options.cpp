#include "project_options.hpp"

#include <algorithm>

#include <prefab/compiler/detail/emit/depfile.hpp>
#include <prefab/compiler/detail/inputs.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/core/detail/files.hpp>

namespace prefabc {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;

void add_size_limits(Usage& usage, prefab::compiler::Limits& limits) {
  usage.options.push_back({"--max-entities", Count{&limits.entities, 1, std::uint64_t{1} << 28U},
                           "N", "The most entities that prefabs may expand to"});
  usage.options.push_back({"--max-bytes", Count{&limits.bytes, 1, std::uint64_t{1} << 36U}, "N",
                           "The most bytes that they may expand to"});
}

/// A name like a source's counts too: in `-o *.yaml` the first source is not among the inputs.
bool is_input(const fs::path& output, const prefab::compiler::Report& report) {
  std::error_code absent;
  if (prefab::compiler::detail::is_source_file(output)) return true;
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

void ProjectOptions::add_to(Usage& usage) {
  usage.options.push_back({"PATH", &paths, "", "Files and folders (default: schemas and prefabs)"});
  add_settings_to(usage);
}

void ProjectOptions::add_settings_to(Usage& usage) {
  usage.options.push_back({"-j,--jobs", Count{&threads, 0, 1024}, "N",
                           "Files to parse at once (default: one for each core)"});
  add_size_limits(usage, limits);
  usage.options.push_back({"--max-values", Count{&limits.values, 1, 4'000'000'000}, "N",
                           "The most values that they may expand to"});
}

void ProjectOptions::add_asset_root_to(Usage& usage) {
  usage.options.push_back(
      {"--asset-root", &asset_root, "DIR", "Require every asset to exist under this folder"});
}

prefab::compiler::Input ProjectOptions::input() const {
  prefab::compiler::Input input;
  for (const std::string& path : paths) input.paths.push_back(from_utf8(path));
  if (!paths.empty()) return input;
  for (const char* folder : {"schemas", "prefabs"}) {
    if (std::error_code absent; fs::exists(folder, absent)) input.paths.emplace_back(folder);
  }
  if (!input.paths.empty()) return input;
  throw prefab::Exception(
      {prefab::ErrorCode::io,
       "no PATH is given, and the current folder has neither 'schemas' nor 'prefabs'"});
}

prefab::compiler::ReadOptions ProjectOptions::read_options(Console& console) const {
  return {static_cast<unsigned>(threads), limits, from_utf8(asset_root), console.progress()};
}

void BundleOptions::add_to(Usage& usage) {
  usage.options.push_back({"BUNDLE", &path, "", "A file from 'prefabc compile'", true});
  usage.options.push_back({"PREFAB", &prefabs, "", "Which prefabs to show (default: all)"});
  add_size_limits(usage, limits);
}

prefab::LoadOptions BundleOptions::load_options() const {
  return {.max_bytes = limits.bytes, .max_entities = static_cast<std::uint32_t>(limits.entities)};
}

void OutputOptions::add_to(Usage& usage, const std::string& help) {
  usage.options.push_back({"-o,--output", &path, "FILE", help, true});
  usage.options.push_back(
      {"--depfile", &depfile, "FILE", "Also list the inputs here, for Make or Ninja"});
}

Exit OutputOptions::write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
                          Console& console, bool keep_if_equal) const {
  for (const std::string& name : {path, depfile}) {
    if (name.empty() || !is_input(from_utf8(name), report)) continue;
    return console.misuse("will not write over " + prefab::compiler::detail::quote(name) +
                              ": it is an input, or named like one",
                          "give the output a name of its own");
  }
  const fs::path output = from_utf8(path);
  if (!depfile.empty()) {
    if (fs::weakly_canonical(fs::absolute(output)) ==
        fs::weakly_canonical(fs::absolute(from_utf8(depfile)))) {
      return console.misuse("the output and the depfile are the same file");
    }
    const prefab::Result<std::string> text =
        prefab::compiler::detail::format_depfile(output, report);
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
