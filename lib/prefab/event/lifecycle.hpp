// Events that a world raises by itself, with the entity as their source, and only while somebody is
// subscribed to them. They report the net change of a run of commands on one entity. They are
// delivered whether or not that entity is still alive.
#pragma once

namespace prefab {

struct Created {};
struct Destroyed {};

/// Overwriting a component that is there raises nothing.
template <class Component>
struct Added {};

/// Destroying an entity raises this for each of its components, ahead of `Destroyed`.
template <class Component>
struct Removed {
  Component last;  ///< The value that it had.
};

}  // namespace prefab
