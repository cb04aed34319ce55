// play2d's stock systems, for `Schedule::add`.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include <prefab/play2d/types.hpp>
#include <prefab/schedule/parameters.hpp>

namespace prefab::play2d {

/// Raises a `Move` for each entity whose `Velocity` is not zero. It may be split.
void move_by_velocity(Entity entity, const Velocity& velocity, DeltaTime time,
                      EventOutput<Move> events);

/// `world_position`, from within a system.
Vec2 world_position(Hierarchy hierarchy, Join<const Position> positions, Entity entity);
/// The same for a join whose first term is the game's own `Position`, const or not.
template <class Own, class... Others>
  requires std::is_same_v<decltype(Own::at), Vec2>
Vec2 world_position(Hierarchy hierarchy, Join<Own, Others...> positions, Entity entity) {
  double x = 0;
  double y = 0;
  for (; entity; entity = hierarchy.parent(entity)) {
    if (const Own* position = positions.template try_get<Own>(entity)) {
      x += position->at.x;
      y += position->at.y;
    }
  }
  return {static_cast<float>(x), static_cast<float>(y)};
}

namespace detail {
class Grid;
}

/// Tells which colliders overlap a shape. It holds copies, and answers for the world as it was when
/// it was last filled. Any number of threads may ask at once.
class ColliderIndex {
 public:
  ColliderIndex();
  ColliderIndex(const ColliderIndex&) = delete;
  ColliderIndex& operator=(const ColliderIndex&) = delete;
  ~ColliderIndex();

  /// Fills it afresh. Among systems, `index_colliders` does that.
  void update(World& world);

  /// Clears `found`, and fills it with the entities on any of `layers` whose colliders overlap
  /// `shape`, in ascending order. `at` is the shape's centre, in the world. Throws `Exception` if
  /// the index has never been filled.
  void overlapping(const Shape& shape, Vec2 at, Layers layers, std::vector<Entity>& found) const;

 private:
  friend void index_colliders(Join<const Collider> colliders, Join<const Position> positions,
                              Hierarchy hierarchy, Singleton<ColliderIndex> index);
  template <class Colliders, class Place>
  void fill(Colliders&& colliders, const Place& place);

  std::unique_ptr<detail::Grid> grid_;
};

/// Fills the `ColliderIndex` singleton, which the game makes.
void index_colliders(Join<const Collider> colliders, Join<const Position> positions,
                     Hierarchy hierarchy, Singleton<ColliderIndex> index);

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
