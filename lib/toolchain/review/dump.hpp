#pragma once

#include <string>
#include <vector>

#include <prefab/compiler/input.hpp>
#include <toolchain/review/model.hpp>
#include <toolchain/review/sink.hpp>
#include <toolchain/review/standalone_bundle.hpp>

namespace prefab::review {

struct WrittenArgument {
  std::string name;
  std::string yaml;
};

enum class DumpFormat { tree, json, yaml };

struct DumpOptions {
  std::vector<std::string> prefabs;  ///< With none, all of them.
  /// Each goes to those prefabs that have such a parameter, and at least one must.
  std::vector<WrittenArgument> arguments;
  DumpFormat format = DumpFormat::tree;
  /// Those that will read the YAML, if they are known. A bundle does not have their defaults.
  const SchemaModel* schemas = nullptr;
  std::uint64_t seed = 0;  ///< Of each spawn.
};

/// Spawns each prefab into an empty world, and writes what that world and its event queue then
/// hold. After a mistake in the options it writes nothing.
compiler::Report dump(const StandaloneBundle& file, const DumpOptions& options, const Sink& sink);

}  // namespace prefab::review
