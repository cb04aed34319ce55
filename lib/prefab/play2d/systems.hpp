// play2d's stock systems, for `Schedule::add`.
#pragma once

#include <vector>

#include <prefab/play2d/types.hpp>
#include <prefab/schedule/parameters.hpp>

namespace prefab::play2d {

/// Raises a `Move` for each entity whose `Velocity` is not zero. It may be split.
void move_by_velocity(Entity entity, const Velocity& velocity, DeltaTime time,
                      EventOutput<Move> events);

/// `world_position`, from within a system.
Vec2 world_position(Hierarchy hierarchy, Join<const Position> positions, Entity entity);

struct DrawItem {
  Entity entity;
  Vec2 at;  ///< Its centre, in world units from the middle of the view.
  Renderer renderer;
};

/// A singleton that the game makes: what the active camera sees. It holds copies, so it outlasts
/// changes to the world.
struct DrawList {
  Entity camera;
  Vec2 view;  ///< The camera's `size`.
  /// From back to front: by layer, then by order, then by entity. What is hidden or wholly out of
  /// view is left out. A renderer with no shape has no known size, and always counts as in view.
  std::vector<DrawItem> items;
};

/// Fills the `DrawList` afresh. Unless exactly one camera is active, it fails and leaves it empty.
Result<> collect_draw_list(Join<const Camera> cameras, Join<const Renderer> renderers,
                           Join<const Position> positions, Hierarchy hierarchy,
                           Singleton<DrawList> list);

}  // namespace prefab::play2d
