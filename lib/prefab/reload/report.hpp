#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <prefab/command/prefab.hpp>
#include <prefab/core/entity.hpp>

namespace prefab {

/// An edit that did not reach an instance. Later releases may add reasons.
struct LeftAlone {
  enum class Reason {
    field_changed,      ///< The game has changed the field.
    component_added,    ///< The game had added this component itself.
    component_removed,  ///< The game has removed the component.
    entity_destroyed,   ///< The game has destroyed the entity, or the parent of a new one.
    entity_moved,       ///< The game has given the entity another parent, so it was not removed.
    children_sorted,    ///< The game has put the entity's children in an order of its own.
    argument_unused,    ///< The new version lacks a parameter that the spawn had an argument for.
    argument_refused,   ///< It refuses an argument, so the whole instance waits for a later one.
    prefab_unloaded,
    version_refused,  ///< The new version cannot be spawned, so the instance waits for a later one.
  };

  Reason reason = Reason::field_changed;
  Prefab prefab;
  Entity root;
  /// The entity within the instance, such as `/left/barrel`.
  std::string path;
  /// A field such as `Health.current`, a component, a parameter or an error; or empty.
  std::string subject;
};

struct ReloadReport {
  /// How many instances were changed.
  std::size_t instances = 0;
  std::size_t fields_set = 0;
  std::size_t components_added = 0;
  std::size_t components_removed = 0;
  std::size_t entities_added = 0;
  std::size_t entities_removed = 0;
  std::vector<LeftAlone> left_alone;

  /// True if there is nothing to tell.
  bool empty() const { return instances == 0 && left_alone.empty(); }
  /// Lines for a log, in which what many instances share is said once. Their form may change.
  std::string to_string() const;
};

}  // namespace prefab
