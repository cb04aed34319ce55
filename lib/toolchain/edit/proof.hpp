#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <toolchain/review/uses.hpp>

namespace prefab::toolchain {

/// Something that a rewrite would change beside a name.
struct Difference {
  Location where;  ///< In the project as it is.
  std::string what;
};

/// Walks two projects in step, abstract prefabs and defaults too. Only `renamed`, if there is one,
/// may differ between them, and only in having `new_name`.
///
/// This is what catches text with two meanings. In `{projectile: &shot Bolt, label: *shot}`, the
/// new name of the prefab Bolt would change the label as well.
std::optional<Difference> find_difference(const Project& before, const Project& after,
                                          const review::Named* renamed, std::string_view new_name);

}  // namespace prefab::toolchain
