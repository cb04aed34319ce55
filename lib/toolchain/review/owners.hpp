#pragma once

#include <string>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::review {

/// Says in which prefab or type of a project a line stands.
class Owners {
 public:
  struct Owner {
    const Definition* definition;
    bool is_type;
  };

  explicit Owners(const Project& project);

  /// `where` must lie in a definition.
  const Owner& owner_of(Location where) const;

 private:
  std::vector<Owner> owners_;  // By position.
};

/// "prefabs/ship.yaml:12", safe to show.
std::string line_text(const Project& project, Location where);

}  // namespace prefab::review
