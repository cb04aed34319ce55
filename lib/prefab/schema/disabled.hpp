#pragma once

#include <string_view>
#include <type_traits>

namespace prefab {

/// A component of every library, which `World::set_enabled` gives to an entity and all below it. A
/// query or a system passes over those that have it, unless it names it: `With<Disabled>` finds
/// only them, and `Optional<const Disabled>` all.
class Disabled {
 public:
  /// False if it is disabled only because something above it is.
  bool by_itself() const { return by_itself_; }

 private:
  bool by_itself_ = false;
};

namespace detail {
/// The extension that every world has, whose payload is a `bool`.
inline constexpr std::string_view set_enabled_extension = "prefab.set_enabled";

template <class... Components>
constexpr void require_not_disabled() {
  static_assert(!(std::is_same_v<Components, Disabled> || ...),
                "Disabled is not added or removed; call set_enabled(), which reaches the children");
}
}  // namespace detail

}  // namespace prefab
