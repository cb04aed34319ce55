#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <prefab/command/detail/flat_entities.hpp>

namespace prefab::detail {

/// One version of a prefab, with the paths by which reports name its entities.
class Version : public FlatEntities {
 public:
  explicit Version(Buffer flat_buffer);

  const std::string& path(std::uint32_t entity) const { return paths_[entity]; }

 private:
  std::vector<std::string> paths_;
};

/// Pairs the entities of two versions by path. Siblings that share a name, or have none, are paired
/// in order, and so are roots. Failing that, an old name on either side will do, so a rename can
/// be undone too. An entity that only one version has is paired with `no_entity`.
struct Matching {
  Matching(const Version& old_version, const Version& new_version);

  std::vector<std::uint32_t> old_of_new;
  std::vector<std::uint32_t> new_of_old;
};

}  // namespace prefab::detail
