#include "project_options.hpp"

#include <prefab/core/detail/files.hpp>

namespace prefabc {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;

void add_size_limits(Usage& usage, prefab::compiler::Limits& limits) {
  usage.options.push_back({"--max-entities", Count{&limits.entities, 1, std::uint64_t{1} << 28U},
                           "N", "The most entities that prefabs may expand to"});
  usage.options.push_back({"--max-bytes", Count{&limits.bytes, 1, std::uint64_t{1} << 36U}, "N",
                           "The most bytes that they may expand to"});
}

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

}  // namespace prefabc
