// The options that several subcommands share.
#pragma once

#include <optional>
#include <span>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/compiler.hpp>

#include "subcommand.hpp"

namespace prefabc {

/// The sources, and how they are read.
struct ProjectOptions {
  std::vector<std::string> paths;
  std::string asset_root;
  std::uint64_t threads = 0;
  prefab::compiler::Limits limits;

  /// PATH..., -j and the limits.
  void add_to(Usage& usage);
  /// -j and the limits alone.
  void add_settings_to(Usage& usage);
  void add_asset_root_to(Usage& usage);

  /// With no paths, those of `schemas` and `prefabs` that exist. Throws if neither does.
  prefab::compiler::Input input() const;
  prefab::compiler::ReadOptions read_options(Console& console) const;
};

/// A bundle, some of its prefabs, and the limits on loading it.
struct BundleOptions {
  std::string path;
  std::vector<std::string> prefabs;
  prefab::compiler::Limits limits;

  void add_to(Usage& usage);
  prefab::LoadOptions load_options() const;
};

/// An output file, and its depfile.
struct OutputOptions {
  std::string path;
  std::string depfile;

  void add_to(Usage& usage, const std::string& help);
  /// Writes both, each whole or not at all, and never over one of the report's files. With
  /// `keep_if_equal`, an output that already has these bytes keeps its time.
  Exit write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
             Console& console, bool keep_if_equal = false) const;
};

}  // namespace prefabc
