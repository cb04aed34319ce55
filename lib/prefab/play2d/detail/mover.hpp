#pragma once

#include <span>
#include <vector>

#include <prefab/play2d/detail/zones.hpp>
#include <prefab/play2d/play2d.hpp>

namespace prefab::play2d::detail {

/// The precondition and the change of `Move`, for one world.
class Mover {
 public:
  Mover(World& world, Options options);

  bool accepts(const Move& move, Entity entity);
  void apply(Move& move, Entity entity);
  void report(const Error& error) const { options_.on_error(error); }
  void refresh(Entity entity) { broad_phase_.refresh(entity); }
  void end_frame() { zones_.end_frame(); }

 private:
  struct Block {
    const Obstacle* obstacle;
    Contact contact;
  };
  struct MetZone {
    Entity entity;
    Overlap overlap;
  };

  bool is_sound(const Move& move, Entity entity) const;
  void travel(Entity entity, const Collider& collider, Position& position, Vector way);
  bool is_solid(const Obstacle& obstacle) const;
  std::optional<Block> first_block(const Sweep& sweep, std::span<const Obstacle> obstacles);
  std::optional<Vector> seam_at(const Sweep& sweep, const Block& block,
                                std::span<const Obstacle> obstacles) const;
  void raise_triggers(const Sweep& sweep, std::span<const Obstacle> obstacles);

  World& world_;
  Options options_;
  Lookup<Position> positions_;
  Lookup<Velocity> velocities_;
  Lookup<const Collider> colliders_;
  BroadPhase broad_phase_;
  Zones zones_;
  bool is_accepted_ = false;        ///< The next Move to be applied has been through `accepts`.
  std::vector<MetZone> met_zones_;  ///< By this Move, so far.
  std::vector<Block> blocks_;       ///< Kept for its memory.
};

}  // namespace prefab::play2d::detail
