#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <toolchain/edit/rewrite.hpp>
#include <toolchain/language/project_file.hpp>
#include <toolchain/language/workspace.hpp>

#include "subcommand.hpp"

namespace prefabc {

/// The sources, and how they are read.
class ProjectOptions {
 public:
  std::vector<std::string> paths;
  std::vector<std::string> bases;
  prefab::compiler::Limits limits;

  /// PATH..., --base, -j and the limits.
  void add_to(Usage& usage);
  /// --base, -j and the limits alone.
  void add_settings_to(Usage& usage);
  /// Only a subcommand that has this option looks for assets.
  void add_asset_root_to(Usage& usage);

  /// What the paths stand for, or with none the nearest project file, or else those of `schemas`
  /// and `prefabs` that exist. Throws if there is none of these.
  prefab::toolchain::ProjectFile find_sources(bool needs_prefabs = true,
                                              bool follows_layers = false);
  /// With the bases that `found` has.
  prefab::compiler::ReadOptions read_options(Console& console,
                                             const prefab::toolchain::ProjectFile& found) const;

  /// Fills in `options.read`. A later call parses only the files that have changed.
  prefab::toolchain::Project load(Console& console, prefab::toolchain::ProjectOptions options = {});

  /// The project and then, unless it has errors, each layer that its file lists. Only for the
  /// layers does `options.trusts_bases` count.
  void load_each(Console& console, const prefab::toolchain::ProjectOptions& options,
                 const std::function<void(prefab::toolchain::Project)>& visit);
  /// The same all at once, and not for a bake.
  prefab::toolchain::Projects load_all(Console& console, bool records_uses);

  /// Loads those again, with their uses, as if some files had other bytes.
  prefab::toolchain::Reload reloader(Console& console);

 private:
  prefab::toolchain::ProjectFile find_own_sources(bool needs_prefabs, bool follows_layers);
  prefab::toolchain::Project load_from(prefab::toolchain::ProjectFile found, Console& console,
                                       prefab::toolchain::ProjectOptions options);

  prefab::toolchain::Workspace workspace_;
  /// One that goes during a watch is an error, and no reason to bake a bundle without it.
  std::vector<std::filesystem::path> defaults_seen_;
  std::string asset_root_;
  bool looks_for_assets_ = false;
  std::uint64_t threads_ = 0;
};

/// The paths, with each project file among them replaced by its sources.
prefab::toolchain::ProjectFile expand_paths(const std::vector<std::string>& paths);

/// Each `--base`, after any bases that `found` has.
void add_bases(prefab::toolchain::ProjectFile& found, const std::vector<std::string>& bases);
void add_base_option(Usage& usage, std::vector<std::string>& bases);

/// The flags that raise the limits on entities and on bytes.
void add_size_limits(Usage& usage, prefab::compiler::Limits& limits);

}  // namespace prefabc
