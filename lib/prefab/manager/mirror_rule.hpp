#pragma once

#include <prefab/manager/detail/event_info.hpp>

namespace prefab {

namespace detail {
class Mirror;
}

/// Fills in a rule from `Manager::mirror`. The manager keeps the rule; this is good for use until
/// the controller starts.
class MirrorRule {
 public:
  /// Keeps these components of each mirror as its original has them: they are sent when it appears,
  /// and after each frame that changed them. An `entity` field becomes that entity's mirror, or
  /// null. Throws `Exception` for a type that is no component.
  template <class... Components>
  MirrorRule& copy() {
    (add_copy(detail::component_type(*registry_, detail::type_key<Components>,
                                     detail::type_name<Components>())),
     ...);
    return *this;
  }

  /// Publishes each original's events of these types here too, with its mirror as their source.
  template <class... Types>
  MirrorRule& route() {
    (add_route(detail::published_info_of<Types>(*registry_)), ...);
    return *this;
  }

 private:
  friend class Manager;

  MirrorRule(detail::Mirror& mirror, const Registry& registry)
      : mirror_(&mirror), registry_(&registry) {}

  void add_copy(const Type& component);
  void add_route(const detail::EventInfo& event);

  detail::Mirror* mirror_;
  const Registry* registry_;
};

}  // namespace prefab
