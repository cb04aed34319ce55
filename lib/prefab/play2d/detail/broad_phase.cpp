#include <prefab/play2d/detail/broad_phase.hpp>

#include <utility>

#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d::detail {

struct BatchEnded {};
/// Stands in for a `BatchEnded` that the limit on cascades has dropped.
struct FrameBegan {};

BroadPhase::BroadPhase(World& world, std::function<void(const Error&)> on_error)
    : world_(world),
      on_error_(std::move(on_error)),
      positions_(std::as_const(world).lookup<Position>()),
      colliders_(std::as_const(world).lookup<Collider>()),
      all_colliders_(world.query<const Collider>()) {
  world.events().define<BatchEnded>({.change = [this](BatchEnded&, Entity) { end_batch(); }});
  world.events().define<FrameBegan>({.change = [this](FrameBegan&, Entity) { in_batch_ = false; }});
}

void BroadPhase::begin_move(Entity mover) {
  is_fresh_ = !in_batch_;
  in_batch_ ? refresh(last_mover_) : begin_batch();
  last_mover_ = mover;
}

std::span<const Obstacle> BroadPhase::obstacles_of(const Sweep& sweep) {
  if (!is_fresh_) unverified_.push_back(sweep);
  entities_.clear();
  obstacles_.clear();
  grid_.find(sweep.body, sweep.way, sweep.hits, entities_);
  for (const Entity entity : entities_) {
    const Collider* collider = colliders_.try_get(entity);
    if (collider == nullptr || (collider->layer.bits & sweep.hits) == 0 ||
        is_within(entity, sweep.mover))
      continue;
    obstacles_.push_back({entity, body_of(collider->shape, place_of(world_, positions_, entity)),
                          collider->layer.bits & sweep.hits});
  }
  return obstacles_;
}

void BroadPhase::refresh(Entity root) {
  if (!in_batch_) return;
  entities_.assign(1, root);
  while (!entities_.empty()) {
    const Entity entity = entities_.back();
    entities_.pop_back();
    if (const Collider* collider = colliders_.try_get(entity)) {
      if (const std::optional<Grid::Entry> entry = entry_of(entity, *collider)) grid_.put(*entry);
    }
    for (const Entity child : world_.children(entity)) entities_.push_back(child);
  }
}

/// Nothing for a collider that is not finite.
std::optional<Grid::Entry> BroadPhase::entry_of(Entity entity, const Collider& collider) const {
  const Body body = body_of(collider.shape, place_of(world_, positions_, entity));
  if (!is_finite(body.centre + body.reach())) return std::nullopt;
  return Grid::Entry{entity, body.centre, body.reach(), collider.layer.bits};
}

bool BroadPhase::is_within(Entity entity, Entity root) const {
  while (entity && entity != root) entity = world_.parent(entity);
  return entity == root;
}

void BroadPhase::begin_batch() {
  grid_.clear();
  unverified_.clear();
  Entity broken;
  all_colliders_.each([&](Entity entity, const Collider& collider) {
    if (const std::optional<Grid::Entry> entry = entry_of(entity, collider)) {
      grid_.put(*entry);
    } else {
      broken = entity;
    }
  });
  world_.events().raise(BatchEnded{});
  world_.events().raise_next_frame(FrameBegan{});
  in_batch_ = true;
  if (broken) {
    on_error_({ErrorCode::invalid_argument, "the position or the collider of " + name_of(broken) +
                                                " is not finite, so nothing meets it"});
  }
}

void BroadPhase::end_batch() {
  refresh(last_mover_);
  if (!std::exchange(in_batch_, false) || unverified_.empty()) return;
  changed_.clear();
  all_colliders_.each([&](Entity entity, const Collider& collider) {
    const std::optional<Grid::Entry> entry = entry_of(entity, collider);
    if (entry && !grid_.holds(*entry)) changed_.push_back(*entry);
  });
  if (!changed_.empty()) report_misses();
}

/// Repeats the batch's sweeps against only those colliders that changed unannounced.
void BroadPhase::report_misses() {
  grid_.clear();
  for (const Grid::Entry& entry : changed_) grid_.put(entry);
  is_fresh_ = true;
  for (const Sweep& sweep : unverified_) {
    for (const Obstacle& obstacle : obstacles_of(sweep)) {
      if (!find_overlap(sweep.body, sweep.way, obstacle.body)) continue;
      return on_error_({ErrorCode::failed, "a Move of " + name_of(sweep.mover) +
                                               " may have missed " + name_of(obstacle.entity) +
                                               ", which a subscriber changed among the Move "
                                               "events; call play2d::refresh after such a change"});
    }
  }
}

}  // namespace prefab::play2d::detail
