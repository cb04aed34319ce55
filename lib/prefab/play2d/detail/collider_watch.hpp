// Finds the colliders that may have changed, in a world whose components anybody may write, even
// through a pointer that was kept. Nothing short of reading them all can tell, so this keeps a copy
// of each Position and Collider and compares the bytes, which is far quicker than filling a grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/play2d/types.hpp>
#include <prefab/world/world.hpp>

namespace prefab::play2d::detail {

class ColliderWatch {
 public:
  explicit ColliderWatch(World& world);

  /// Copies the world as it is now.
  void start();
  void stop() { is_on_ = false; }
  /// Counts an entity as changed, even if it gets its earlier values back.
  void suspect(Entity entity) {
    if (is_on_) suspects_.push_back(entity);
  }

  /// Puts in `changed` each entity whose Position or Collider was written, added or removed since
  /// the last call or the start, and perhaps a few more. Returns false, and stops, where all the
  /// colliders have to be read instead: if it is not on, or very much has changed, or any parent.
  bool take_changes(std::vector<Entity>& changed);

 private:
  /// One component of all enabled entities, in the order of a query.
  template <class Component>
  struct Copy {
    void take();
    void compare(bool rows_have_moved, std::vector<Entity>& changed);

    Query<const Component> query;
    std::vector<Entity> entities{};
    std::vector<std::byte> values{};
  };

  World& world_;
  Copy<Position> positions_;
  Copy<Collider> colliders_;
  std::vector<Entity> suspects_;
  std::uint64_t version_ = 0;
  std::uint64_t parents_set_ = 0;
  bool is_on_ = false;
};

}  // namespace prefab::play2d::detail
