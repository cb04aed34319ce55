// Keeps a grid in step with a world whose components anybody may write at any time.
//
// The first Move of a batch builds the grid, and queues an event that ends the batch. That event
// comes after all that is queued already, and ahead of all that the batch raises. So only a
// subscriber that runs within the batch can get ahead of the grid. The grid merely proposes, so
// such a change can cause a miss but never a false hit; the end of the batch looks for misses.
//
// A subscriber of Hit that raises Move makes a batch for each crate of a row:
//
//   Move a | ended, Hit b | Move b | ended, Hit c | Move c | ...
//
// So after a frame's first batches the grid is kept, and takes in only what a `ColliderWatch` finds
// changed. The result is that of building it afresh.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <prefab/play2d/detail/collider_watch.hpp>
#include <prefab/play2d/detail/grid.hpp>
#include <prefab/world/world.hpp>

namespace prefab::play2d::detail {

/// An entry's low marks are the layers that it lies on, and its high ones those that it hits.
constexpr std::uint64_t hitting(std::uint32_t layers) { return std::uint64_t{layers} << 32U; }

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

  /// Its entries may be out of date, except just after `rebuild`.
  const Grid& grid() const { return grid_; }
  /// Returns a collider that was left out, for it is not finite, or null.
  Entity rebuild();
  /// An entity's collider as it is now. Nothing if it has none that can be met.
  std::optional<Grid::Entry> entry_of(Entity entity) const;
  bool is_within(Entity entity, Entity root) const;

 private:
  std::optional<Grid::Entry> entry_of(Entity entity, const Collider& collider) const;
  template <class Visit>
  void visit_trees(const Visit& visit);
  void begin_batch();
  bool catch_up();
  void end_batch();
  void verify();
  void report_misses();

  World& world_;
  const prefab::detail::Dispatcher& events_;
  std::function<void(const Error&)> on_error_;
  Lookup<const Position> positions_;
  Lookup<const Collider> colliders_;
  Lookup<const Disabled> disabled_;
  Query<const Collider> all_colliders_;
  Grid grid_;
  ColliderWatch watch_;  ///< While it is on, the grid is right but for what it finds.
  bool in_batch_ = false;
  bool is_fresh_ = false;                  ///< No subscriber has run since the batch began.
  std::uint64_t run_ = ~std::uint64_t{0};  ///< That of the last batch.
  std::size_t batches_ = 0;                ///< In that run.
  std::uint64_t losses_ = 0;
  Entity last_mover_;
  std::vector<Sweep> unverified_;

  // Kept for their memory.
  std::vector<Entity> entities_;
  std::vector<Obstacle> obstacles_;
  std::vector<Grid::Entry> changed_;
};

}  // namespace prefab::play2d::detail
