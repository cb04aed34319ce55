#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <prefab/command/detail/flat_row.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/reload/detail/version.hpp>

namespace prefab::detail {

struct KeptArgument {
  ParameterId parameter;
  std::vector<std::byte> value;
};

/// All that is remembered of one tracked spawn.
struct Instance {
  Prefab prefab;
  std::shared_ptr<const Version> version;
  Entity root;
  Entity parent;
  /// By number in `version`. Null for one that was never created, because its parent was dead.
  std::vector<Entity> entities;
  /// All that the spawn was given, since a parameter that one version drops may return in the next.
  std::vector<KeptArgument> arguments;
  std::uint64_t seed = 0;
  /// Components that the game had added before the prefab did. They outlast the prefab's.
  std::set<std::pair<Entity, const Type*>> games_components;
};

/// What a version would give an instance if it were spawned now, onto these entities.
struct Baked {
  const Version& version;
  std::vector<Entity> entities;
  BoundSources arguments;

  /// One row of a column, with its entities and arguments patched.
  std::vector<std::byte> value(const FlatColumn& column, std::uint32_t row) const;
};

/// The instance's arguments for those parameters that `version` has. Fails if it refuses one, or
/// if one of its formulas fails.
Result<BoundSources> bind_kept_arguments(const Instance& instance, const Version& version);

bool has_parameter(const Version& version, Text name);

}  // namespace prefab::detail
