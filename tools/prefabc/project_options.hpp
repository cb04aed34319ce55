#pragma once

#include <cstdint>
#include <string>
#include <vector>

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

/// The flags that raise the limits on entities and on bytes.
void add_size_limits(Usage& usage, prefab::compiler::Limits& limits);

}  // namespace prefabc
