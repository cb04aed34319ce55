// Who is in which zone. Nothing is told of writes, so each frame ends by finding all the overlaps
// afresh, and compares them with the last frame's:
//
//   last frame   a Move crossed it   now    raises
//   out          either way          in     EnteredZone
//   in           either way          in     StayedInZone
//   in           either way          out    LeftZone
//   out          yes                 out    EnteredZone, then LeftZone
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include <prefab/play2d/detail/broad_phase.hpp>

namespace prefab::play2d::detail {

class Zones {
 public:
  /// Defines the three events in `world`.
  Zones(World& world, BroadPhase& broad_phase, Layers triggers);

  /// Whether anybody subscribes to one of them. Until then no other member need be called.
  bool is_heard() const;
  void note_crossing(Entity visitor, Entity zone) { crossed_.push_back({visitor, zone}); }
  /// For a mover that lies on `layers`, and so may be a zone to those that it passes over.
  void note_crossings_by(const Sweep& sweep, Layers layers);
  void end_frame();

 private:
  struct Visit {
    Entity visitor;
    Entity zone;
    friend auto operator<=>(const Visit&, const Visit&) = default;
  };

  /// A singleton, so that snapshots and saves hold it.
  struct LastFrame {
    std::vector<Visit> visits;
  };

  bool may_visit(const Grid::Entry& visitor, Entity zone, std::uint32_t layers) const;
  void find_visits();

  World& world_;
  BroadPhase& broad_phase_;
  std::uint32_t triggers_;
  Query<const Collider> colliders_;
  std::shared_ptr<LastFrame> last_frame_ = std::make_shared<LastFrame>();
  std::vector<Visit> now_, crossed_;
};

}  // namespace prefab::play2d::detail
