#include <prefab/play2d/detail/mover.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d::detail {
namespace {

/// Ends a Move that is caught between solids with no room to go.
constexpr int max_hits = 16;

/// What is left of a motion after it meets a solid.
Vector deflect(Vector motion, Vector normal, Response response) {
  if (response == Response::stop) return {};
  const double inwards = std::min(dot(motion, normal), 0.0);
  return motion - normal * (response == Response::bounce ? 2 * inwards : inwards);
}

}  // namespace

Mover::Mover(World& world, Options options)
    : world_(world),
      options_(std::move(options)),
      positions_(world.lookup<Position>()),
      velocities_(world.lookup<Velocity>()),
      colliders_(std::as_const(world).lookup<Collider>()),
      broad_phase_(world, [this](const Error& error) { report(error); }),
      zones_(world, broad_phase_, options_.triggers) {}

bool Mover::accepts(const Move& move, Entity entity) {
  is_accepted_ = (!entity || world_.is_enabled(entity)) && is_sound(move, entity);
  return is_accepted_;
}

bool Mover::is_sound(const Move& move, Entity entity) const {
  const auto refuse = [&](const std::string& why) {
    report({ErrorCode::invalid_argument, "a Move was dropped: " + why});
    return false;
  };
  if (!entity) return refuse("it has no source to move");
  if (positions_.try_get(entity) == nullptr) return refuse(name_of(entity) + " has no Position");
  const Collider* collider = colliders_.try_get(entity);
  const Body body = body_of(collider != nullptr ? collider->shape : Shape{},
                            place_of(world_, positions_, entity));
  if (!is_finite(body.centre + body.reach() + widen(move.by))) {
    return refuse("the way, the position or the collider of " + name_of(entity) + " is not finite");
  }
  return true;
}

void Mover::apply(Move& move, Entity entity) {
  // Mail skips the precondition. With nothing to move, it is only news of another world's Move.
  const bool is_mail = !std::exchange(is_accepted_, false);
  if (is_mail && (positions_.try_get(entity) == nullptr || !world_.is_enabled(entity) ||
                  !is_sound(move, entity)))
    return;
  broad_phase_.begin_move(entity);
  Position& position = positions_.get(entity);
  const Collider* collider = colliders_.try_get(entity);
  travel(entity, collider != nullptr ? *collider : Collider{}, position, widen(move.by));
  move.to = position.at;
}

void Mover::travel(Entity entity, const Collider& collider, Position& position, Vector way) {
  const Vector origin = place_of(world_, positions_, world_.parent(entity));
  Vector last_normal;
  met_zones_.clear();
  for (int hits = 0; hits < max_hits; ++hits) {
    const Vector start = widen(position.at);
    Sweep sweep{entity, body_of(collider.shape, origin + start), way, collider.hits.bits};
    const std::span<const Obstacle> obstacles = broad_phase_.obstacles_of(sweep);
    const std::optional<Block> block = first_block(sweep, obstacles);
    position.at = narrow(start + way * (block ? block->contact.time : 1));
    sweep.way = widen(position.at) - start;
    raise_triggers(sweep, obstacles);
    if ((collider.layer.bits & options_.triggers.bits) != 0 && zones_.is_heard())
      zones_.note_crossings_by(sweep, collider.layer);
    if (!block) return;

    const Vector normal = block->contact.normal;
    const Entity other = block->obstacle->entity;
    world_.events().raise(Hit{other, narrow(origin + widen(position.at)), narrow(normal)}, entity);
    // Sliding along this solid would lead back into the last one: the two form a corner.
    const bool is_wedged =
        collider.response == Response::slide &&
        dot(deflect(way, normal, Response::slide), std::exchange(last_normal, normal)) < 0;
    const Response response = is_wedged ? Response::stop : collider.response;
    if (Velocity* velocity = velocities_.try_get(entity)) {
      velocity->per_second = narrow(deflect(widen(velocity->per_second), normal, response));
    }
    way = deflect(way * (1 - block->contact.time), normal, response);
    if (way == Vector{}) return;
  }
}

bool Mover::is_solid(const Obstacle& obstacle) const {
  return (obstacle.layers & ~options_.triggers.bits) != 0;
}

std::optional<Mover::Block> Mover::first_block(const Sweep& sweep,
                                               std::span<const Obstacle> obstacles) {
  blocks_.clear();
  for (const Obstacle& obstacle : obstacles) {
    if (!is_solid(obstacle)) continue;
    if (const std::optional<Contact> contact = find_contact(sweep.body, sweep.way, obstacle.body))
      blocks_.push_back({&obstacle, *contact});
  }
  // Ties go by entity, so that the order within the grid never shows.
  std::sort(blocks_.begin(), blocks_.end(), [](const Block& left, const Block& right) {
    return std::tie(left.contact.depth_time, left.obstacle->entity) <
           std::tie(right.contact.depth_time, right.obstacle->entity);
  });
  for (Block& block : blocks_) {
    const std::optional<Vector> normal = seam_at(sweep, block, obstacles);
    if (normal && dot(sweep.way, *normal) >= 0) continue;
    block.contact.normal = normal.value_or(block.contact.normal);
    return block;
  }
  return std::nullopt;
}

std::optional<Vector> Mover::seam_at(const Sweep& sweep, const Block& block,
                                     std::span<const Obstacle> obstacles) const {
  Body there = sweep.body;
  there.centre = there.centre + sweep.way * block.contact.time;
  for (const Obstacle& floor : obstacles) {
    if (&floor == block.obstacle || !is_solid(floor)) continue;
    const std::optional<Vector> normal = find_seam(there, block.obstacle->body, floor.body);
    if (normal && *normal != block.contact.normal) return normal;
  }
  return std::nullopt;
}

void Mover::raise_triggers(const Sweep& sweep, std::span<const Obstacle> obstacles) {
  const auto known = static_cast<std::ptrdiff_t>(met_zones_.size());
  for (const Obstacle& obstacle : obstacles) {
    const auto is_this = [&](const MetZone& zone) { return zone.entity == obstacle.entity; };
    if (is_solid(obstacle) || std::any_of(met_zones_.begin(), met_zones_.begin() + known, is_this))
      continue;
    if (const std::optional<Overlap> overlap = find_overlap(sweep.body, sweep.way, obstacle.body)) {
      met_zones_.push_back({obstacle.entity, *overlap});
    }
  }
  std::sort(met_zones_.begin() + known, met_zones_.end(),
            [](const MetZone& left, const MetZone& right) {
              return std::tie(left.overlap.time, left.entity) <
                     std::tie(right.overlap.time, right.entity);
            });
  for (auto zone = met_zones_.begin() + known; zone != met_zones_.end(); ++zone) {
    if (zones_.is_heard()) zones_.note_crossing(sweep.mover, zone->entity);
    world_.events().raise(Trigger{zone->entity, zone->overlap.entered}, sweep.mover);
  }
}

}  // namespace prefab::play2d::detail
