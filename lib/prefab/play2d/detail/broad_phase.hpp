// Keeps a grid in step with a world whose components anybody may write at any time.
//
// The first Move of a batch builds the grid, and queues an event that ends the batch. That event
// comes after all that is queued already, and ahead of all that the batch raises. So only a
// subscriber that runs within the batch can get ahead of the grid. The grid merely proposes, so
// such a change can cause a miss but never a false hit; the end of the batch looks for misses.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <prefab/play2d/detail/grid.hpp>
#include <prefab/world/world.hpp>

namespace prefab::play2d::detail {

struct Sweep {
  Entity mover;
  Body body;
  Vector way;
  std::uint32_t hits = 0;
};

struct Obstacle {
  Entity entity;
  Body body;
  std::uint32_t layers = 0;  ///< Those of its layers that the sweep hits.
};

class BroadPhase {
 public:
  /// Defines events in `world` that refer to this object.
  BroadPhase(World& world, std::function<void(const Error&)> on_error);
  BroadPhase(const BroadPhase&) = delete;
  BroadPhase& operator=(const BroadPhase&) = delete;

  /// Call ahead of each Move. The mover is read again ahead of the next, so that neither the Move
  /// nor its subscribers need to refresh it.
  void begin_move(Entity mover);
  /// What a sweep may meet, as it is now. Valid until the next call.
  std::span<const Obstacle> obstacles_of(const Sweep& sweep);
  void refresh(Entity root);

 private:
  std::optional<Grid::Entry> entry_of(Entity entity, const Collider& collider) const;
  bool is_within(Entity entity, Entity root) const;
  void begin_batch();
  void end_batch();
  void report_misses();

  World& world_;
  std::function<void(const Error&)> on_error_;
  Lookup<const Position> positions_;
  Lookup<const Collider> colliders_;
  Query<const Collider> all_colliders_;
  Grid grid_;
  bool in_batch_ = false;
  bool is_fresh_ = false;  ///< No subscriber has run since the grid was built.
  Entity last_mover_;
  std::vector<Sweep> unverified_;

  // Kept for their memory.
  std::vector<Entity> entities_;
  std::vector<Obstacle> obstacles_;
  std::vector<Grid::Entry> changed_;
};

}  // namespace prefab::play2d::detail
