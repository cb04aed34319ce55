#include "project_options.hpp"

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/left_out.hpp>

namespace prefabc {

namespace fs = std::filesystem;
namespace toolchain = prefab::toolchain;
using prefab::detail::from_utf8;

void add_size_limits(Usage& usage, prefab::compiler::Limits& limits) {
  usage.options.push_back({"--max-entities", Count{&limits.entities, 1, std::uint64_t{1} << 28U},
                           "N", "The most entities that prefabs may expand to"});
  usage.options.push_back({"--max-bytes", Count{&limits.bytes, 1, std::uint64_t{1} << 36U}, "N",
                           "The most bytes that they may expand to"});
}

void add_base_option(Usage& usage, std::vector<std::string>& bases) {
  usage.options.push_back(
      {"--base", &bases, "PATH", "Sources or a bundle to build on; repeat it, in order"});
}

void add_bases(toolchain::ProjectFile& found, const std::vector<std::string>& bases) {
  for (const std::string& base : bases)
    toolchain::add_base(found, *toolchain::disk(), from_utf8(base));
}

void ProjectOptions::add_to(Usage& usage) {
  usage.options.push_back(
      {"PATH", &paths, "",
       "Files and folders (default: those of prefab.project, or schemas and prefabs)"});
  add_settings_to(usage);
}

void ProjectOptions::add_settings_to(Usage& usage) {
  add_base_option(usage, bases);
  usage.options.push_back({"-j,--jobs", Count{&threads_, 0, 1024}, "N",
                           "Files to parse at once (default: one for each core)"});
  add_size_limits(usage, limits);
  usage.options.push_back({"--max-values", Count{&limits.values, 1, 4'000'000'000}, "N",
                           "The most values that they may expand to"});
}

void ProjectOptions::add_asset_root_to(Usage& usage) {
  looks_for_assets_ = true;
  usage.options.push_back(
      {"--asset-root", &asset_root_, "DIR", "Require every asset to exist under this folder"});
}

toolchain::ProjectFile expand_paths(const std::vector<std::string>& paths) {
  toolchain::ProjectFile all;
  for (const std::string& text : paths) {
    const fs::path path = from_utf8(text);
    if (!toolchain::is_project_file(path)) {
      all.sources.push_back(path);
      continue;
    }
    const toolchain::ProjectFile project = toolchain::read_project_file(*toolchain::disk(), path);
    toolchain::add_report(all.report, project.report);
    all.sources.insert(all.sources.end(), project.sources.begin(), project.sources.end());
    all.bases.insert(all.bases.end(), project.bases.begin(), project.bases.end());
    all.layers.insert(all.layers.end(), project.layers.begin(), project.layers.end());
    all.layers_of_bases.insert(all.layers_of_bases.end(), project.layers_of_bases.begin(),
                               project.layers_of_bases.end());
    if (all.asset_root.empty()) all.asset_root = project.asset_root;
  }
  return all;
}

toolchain::ProjectFile ProjectOptions::find_sources(bool needs_prefabs, bool follows_layers) {
  toolchain::ProjectFile found = find_own_sources(needs_prefabs, follows_layers);
  add_bases(found, bases);
  return found;
}

toolchain::ProjectFile ProjectOptions::find_own_sources(bool needs_prefabs, bool follows_layers) {
  if (!paths.empty()) return expand_paths(paths);
  if (const auto file = toolchain::find_project_file(fs::current_path())) {
    toolchain::ProjectFile project = toolchain::read_project_file(*toolchain::disk(), *file);
    if (needs_prefabs) {
      toolchain::add_report(project.report, toolchain::warn_of_unlisted(*toolchain::disk(), *file,
                                                                        project, follows_layers));
    }
    return project;
  }
  toolchain::ProjectFile defaults;
  for (const char* folder : toolchain::default_folders) {
    if (std::error_code absent;
        fs::exists(folder, absent) || std::ranges::count(defaults_seen_, fs::path(folder)) != 0)
      defaults.sources.emplace_back(folder);
  }
  defaults_seen_ = defaults.sources;
  if (defaults.sources.empty()) {
    throw prefab::Exception({prefab::ErrorCode::io,
                             "no PATH is given, no 'prefab.project' was found, and the current "
                             "folder has neither 'schemas' nor 'prefabs'"});
  }
  if (needs_prefabs) defaults.report = toolchain::warn_of_left_out(*toolchain::disk(), ".");
  return defaults;
}

prefab::compiler::ReadOptions ProjectOptions::read_options(
    Console& console, const toolchain::ProjectFile& found) const {
  return {static_cast<unsigned>(threads_), limits, from_utf8(asset_root_), console.progress(),
          found.bases};
}

toolchain::Project ProjectOptions::load(Console& console, toolchain::ProjectOptions options) {
  toolchain::ProjectFile found = find_sources(!options.schemas_only);
  return load_from(std::move(found), console, std::move(options));
}

void ProjectOptions::load_each(Console& console, const toolchain::ProjectOptions& options,
                               const std::function<void(toolchain::Project)>& visit) {
  const toolchain::ProjectFile found = find_sources(true, true);
  toolchain::ProjectOptions own = options;
  own.trusts_bases = false;
  toolchain::Project project = load_from(found, console, std::move(own));
  if (options.record_uses)
    toolchain::add_report(project.report, warn_of_layers_above(*toolchain::disk(), found));
  const bool is_sound = static_cast<bool>(project.report);
  visit(std::move(project));
  if (!is_sound) return;
  for (const toolchain::ListedLayer& layer : found.layers)
    visit(load_from(read_layer(*toolchain::disk(), found, layer), console, options));
}

toolchain::Projects ProjectOptions::load_all(Console& console, bool records_uses) {
  toolchain::Projects projects;
  load_each(console, {.record_uses = records_uses, .trusts_bases = true},
            [&](toolchain::Project one) { projects.push_back(std::move(one)); });
  return projects;
}

toolchain::Project ProjectOptions::load_from(toolchain::ProjectFile found, Console& console,
                                             toolchain::ProjectOptions options) {
  options.read = read_options(console, found);
  if (looks_for_assets_ && asset_root_.empty()) options.read.asset_root = found.asset_root;
  toolchain::Project project;
  if (found.report) project = workspace_.load({found.sources}, options);
  // A watch must see these appear.
  if (!project.report) {
    for (const fs::path& path : found.sources) {
      if (std::error_code absent; !fs::exists(path, absent)) found.report.folders.push_back(path);
    }
    if (!options.read.asset_root.empty()) project.report.assets.push_back(options.read.asset_root);
  }
  toolchain::add_report(project.report, found.report);
  return project;
}

toolchain::Reload ProjectOptions::reloader(Console& console) {
  return [this, &console](std::span<const toolchain::RewrittenFile> files) {
    for (const toolchain::RewrittenFile& file : files)
      workspace_.set_overlay(from_utf8(file.before->name), file.bytes);
    toolchain::Projects projects = load_all(console, true);
    for (const toolchain::RewrittenFile& file : files)
      workspace_.remove_overlay(from_utf8(file.before->name));
    return projects;
  };
}

}  // namespace prefabc
