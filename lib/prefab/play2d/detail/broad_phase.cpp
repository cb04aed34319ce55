#include <prefab/play2d/detail/broad_phase.hpp>

#include <utility>

#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d::detail {

struct BatchEnded {};

constexpr std::size_t batches_with_own_grid = 8;
constexpr std::size_t colliders_read_per_move = 32;

BroadPhase::BroadPhase(World& world, std::function<void(const Error&)> on_error)
    : world_(world),
      events_(dispatcher_of(world.events())),
      on_error_(std::move(on_error)),
      positions_(std::as_const(world).lookup<Position>()),
      colliders_(std::as_const(world).lookup<Collider>()),
      disabled_(std::as_const(world).lookup<Disabled>()),
      all_colliders_(world.query<const Collider>()) {
  world.events().define<BatchEnded>({.change = [this](BatchEnded&, Entity) { end_batch(); }});
}

void BroadPhase::begin_move(Entity mover) {
  // The event that was to end the batch may have been dropped.
  if (std::exchange(losses_, events_.losses) != events_.losses) in_batch_ = false;
  is_fresh_ = false;
  in_batch_ ? refresh(last_mover_) : begin_batch();
  last_mover_ = mover;
  note_named(mover);
  ++moves_;
}

std::span<const Obstacle> BroadPhase::obstacles_of(const Sweep& sweep) {
  if (!is_fresh_) unverified_.push_back(sweep);
  obstacles_.clear();
  grid_.find(sweep.body, sweep.way, sweep.hits, [&](const Grid::Entry& proposed) {
    if (is_within(proposed.entity, sweep.mover)) return;
    const std::optional<Grid::Entry> now = entry_of(proposed.entity);
    const auto layers = static_cast<std::uint32_t>(now ? now->marks & sweep.hits : 0);
    if (layers != 0) obstacles_.push_back({now->entity, now->body, layers});
  });
  return obstacles_;
}

void BroadPhase::refresh(Entity root) {
  if (!in_batch_ && run_ != events_.runs) return;
  entities_.assign(1, root);
  while (!entities_.empty()) {
    const Entity entity = entities_.back();
    entities_.pop_back();
    if (const std::optional<Grid::Entry> entry = entry_of(entity); entry && grid_.put(*entry))
      ++known_;
    for (const Entity child : world_.children(entity)) entities_.push_back(child);
  }
}

std::optional<Grid::Entry> BroadPhase::entry_of(Entity entity) const {
  const Collider* collider = colliders_.try_get(entity);
  if (collider == nullptr || disabled_.try_get(entity) != nullptr) return std::nullopt;
  return entry_of(entity, *collider);
}

std::optional<Grid::Entry> BroadPhase::entry_of(Entity entity, const Collider& collider) const {
  const Body body = body_of(collider.shape, place_of(world_, positions_, entity));
  if (!is_finite(body.centre + body.reach())) return std::nullopt;
  return Grid::Entry{entity, body, collider.layer.bits | hitting(collider.hits.bits)};
}

bool BroadPhase::is_within(Entity entity, Entity root) const {
  while (entity && entity != root) entity = world_.parent(entity);
  return entity == root;
}

Entity BroadPhase::rebuild() {
  grid_.clear();
  unverified_.clear();
  named_.clear();
  named_before_.clear();
  is_carried_ = is_spoilt_ = false;
  moves_ = known_ = 0;
  Entity broken;
  all_colliders_.each([&](Entity entity, const Collider& collider) {
    ++known_;
    if (const std::optional<Grid::Entry> entry = entry_of(entity, collider)) {
      grid_.put(*entry);
    } else {
      broken = entity;
    }
  });
  return broken;
}

void BroadPhase::begin_batch() {
  if (std::exchange(run_, events_.runs) != events_.runs) {
    batches_ = 0;
    is_carried_ = false;
  }
  if (++batches_ > batches_with_own_grid) refresh_named();
  Entity broken;
  if (may_carry_grid()) {
    is_carried_ = true;
  } else {
    if (is_carried_) verify();
    broken = rebuild();
    is_fresh_ = true;
  }
  world_.events().raise(BatchEnded{});
  in_batch_ = true;
  if (broken) {
    on_error_({ErrorCode::invalid_argument, "the position or the collider of " + name_of(broken) +
                                                " is not finite, so nothing meets it"});
  }
}

bool BroadPhase::may_carry_grid() {
  if (batches_ <= batches_with_own_grid || is_spoilt_) return false;
  const std::size_t count = all_colliders_.count();
  const bool has_strangers = count > std::exchange(known_, count);
  return !has_strangers && moves_ * colliders_read_per_move < count;
}

void BroadPhase::refresh_named() {
  for (const Entity entity : named_before_) refresh(entity);
  for (const Entity entity : named_) refresh(entity);
  named_before_.swap(named_);
  named_.clear();
}

void BroadPhase::end_batch() {
  refresh(last_mover_);
  if (std::exchange(in_batch_, false) && !is_carried_) verify();
}

void BroadPhase::end_frame() {
  if (!std::exchange(is_carried_, false) || run_ != events_.runs) return;
  refresh_named();
  verify();
}

void BroadPhase::verify() {
  if (unverified_.empty()) return;
  changed_.clear();
  all_colliders_.each([&](Entity entity, const Collider& collider) {
    const std::optional<Grid::Entry> entry = entry_of(entity, collider);
    if (entry && !grid_.holds(*entry)) changed_.push_back(*entry);
  });
  if (!changed_.empty()) report_misses();
  unverified_.clear();
}

/// Repeats the sweeps against only those colliders that changed unannounced.
void BroadPhase::report_misses() {
  grid_.clear();
  is_spoilt_ = true;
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
