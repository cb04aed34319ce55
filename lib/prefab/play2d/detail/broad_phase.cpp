#include <prefab/play2d/detail/broad_phase.hpp>

#include <utility>

#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d::detail {

struct BatchEnded {};

/// Most frames have no batch after this one, and so need no watch.
constexpr std::size_t first_watched_batch = 2;

BroadPhase::BroadPhase(World& world, std::function<void(const Error&)> on_error)
    : world_(world),
      events_(dispatcher_of(world.events())),
      on_error_(std::move(on_error)),
      positions_(std::as_const(world).lookup<Position>()),
      colliders_(std::as_const(world).lookup<Collider>()),
      disabled_(std::as_const(world).lookup<Disabled>()),
      all_colliders_(world.query<const Collider>()),
      watch_(world) {
  world.events().define<BatchEnded>({.change = [this](BatchEnded&, Entity) { end_batch(); }});
}

void BroadPhase::begin_move(Entity mover) {
  // The event that was to end the batch may have been dropped.
  if (std::exchange(losses_, events_.losses) != events_.losses) in_batch_ = false;
  is_fresh_ = false;
  in_batch_ ? refresh(last_mover_) : begin_batch();
  last_mover_ = mover;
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

/// Visits each of `entities_` and all below it, and leaves that empty.
template <class Visit>
void BroadPhase::visit_trees(const Visit& visit) {
  while (!entities_.empty()) {
    const Entity entity = entities_.back();
    entities_.pop_back();
    visit(entity);
    for (const Entity child : world_.children(entity)) entities_.push_back(child);
  }
}

void BroadPhase::refresh(Entity root) {
  if (!in_batch_) return;
  watch_.suspect(root);
  entities_.assign(1, root);
  visit_trees([&](Entity entity) {
    if (const std::optional<Grid::Entry> entry = entry_of(entity)) grid_.put(*entry);
  });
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
  watch_.stop();
  Entity broken;
  all_colliders_.each([&](Entity entity, const Collider& collider) {
    if (const std::optional<Grid::Entry> entry = entry_of(entity, collider)) {
      grid_.put(*entry);
    } else {
      broken = entity;
    }
  });
  return broken;
}

void BroadPhase::begin_batch() {
  if (std::exchange(run_, events_.runs) != events_.runs) batches_ = 0;
  Entity broken;
  if (++batches_ <= first_watched_batch || !catch_up()) {
    broken = rebuild();
    if (batches_ >= first_watched_batch && !broken) watch_.start();
  }
  unverified_.clear();
  is_fresh_ = true;
  world_.events().raise(BatchEnded{});
  in_batch_ = true;
  if (broken) {
    on_error_({ErrorCode::invalid_argument, "the position or the collider of " + name_of(broken) +
                                                " is not finite, so nothing meets it"});
  }
}

/// Returns false if the grid has to be built afresh after all.
bool BroadPhase::catch_up() {
  if (!watch_.take_changes(entities_)) return false;
  bool are_finite = true;
  visit_trees([&](Entity entity) {
    if (const std::optional<Grid::Entry> entry = entry_of(entity)) {
      grid_.put(*entry);
    } else if (colliders_.try_get(entity) != nullptr && disabled_.try_get(entity) == nullptr) {
      are_finite = false;
    }
  });
  return are_finite;
}

void BroadPhase::end_batch() {
  refresh(last_mover_);
  if (std::exchange(in_batch_, false) && !unverified_.empty()) verify();
}

void BroadPhase::verify() {
  changed_.clear();
  const auto compare = [&](const std::optional<Grid::Entry>& entry) {
    if (entry && !grid_.holds(*entry)) changed_.push_back(*entry);
  };
  if (watch_.take_changes(entities_)) {
    // The next batch is still to hear of them.
    for (const Entity entity : entities_) watch_.suspect(entity);
    visit_trees([&](Entity entity) { compare(entry_of(entity)); });
  } else {
    all_colliders_.each(
        [&](Entity entity, const Collider& collider) { compare(entry_of(entity, collider)); });
  }
  if (!changed_.empty()) report_misses();
}

/// Repeats the sweeps against only those colliders that changed unannounced.
void BroadPhase::report_misses() {
  grid_.clear();
  watch_.stop();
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
