#include <prefab/play2d/detail/geometry.hpp>

#include <algorithm>
#include <limits>

namespace prefab::play2d::detail {
namespace {

/// A few steps of an `f32`, relative to its size.
constexpr double rounding = 4.0 * std::numeric_limits<float>::epsilon();

struct Crossing {
  double time = 0;
  Vector normal;
};

/// The region that the mover's centre cannot enter, and the same less the margin for rounding.
struct Barrier {
  Body surface;
  Body core;
  double margin;
};

Barrier barrier_between(const Body& mover, const Body& obstacle) {
  Body surface{obstacle.centre, mover.half + obstacle.half, mover.radius + obstacle.radius};
  const double scale = std::max(std::abs(surface.centre.x), std::abs(surface.centre.y)) +
                       std::max(surface.half.x, surface.half.y) + surface.radius;
  const double margin = scale * rounding;
  // Even a line must have two sides, or a point that stopped on it could leave by either.
  const double thinnest = 2 * margin - surface.radius;
  surface.half = {std::max(surface.half.x, thinnest), std::max(surface.half.y, thinnest)};

  Body core = surface;
  core.radius = std::max(surface.radius - margin, 0.0);
  const double rest = std::max(margin - surface.radius, 0.0);
  core.half = core.half - Vector{rest, rest};
  return {surface, core, margin};
}

/// How far a point lies beyond the box along each axis; negative within it.
Vector excess(const Body& body, Vector point) {
  return Vector{std::abs(point.x - body.centre.x), std::abs(point.y - body.centre.y)} - body.half;
}

bool contains(const Body& body, Vector point) {
  const Vector beyond = excess(body, point);
  const Vector outside{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0)};
  return (beyond.x < 0 && beyond.y < 0) || dot(outside, outside) < body.radius * body.radius;
}

/// The normal of the part of the surface that is nearest to a point.
Vector way_out(const Body& body, Vector point) {
  const Vector beyond = excess(body, point);
  Vector normal = beyond.x > beyond.y ? Vector{1, 0} : Vector{0, 1};
  if (beyond.x > 0 && beyond.y > 0) normal = beyond * (1 / std::sqrt(dot(beyond, beyond)));
  return {point.x < body.centre.x ? -normal.x : normal.x,
          point.y < body.centre.y ? -normal.y : normal.y};
}

/// Where a line enters a box around the origin, if it is inside at some time within (0, 1).
std::optional<Crossing> cross_box(Vector from, Vector way, Vector half) {
  Crossing entry{-std::numeric_limits<double>::infinity(), {}};
  double exit = std::numeric_limits<double>::infinity();
  for (const auto axis : {&Vector::x, &Vector::y}) {
    if (way.*axis == 0) {
      if (std::abs(from.*axis) >= half.*axis) return std::nullopt;
      continue;
    }
    const double near_side = std::copysign(half.*axis, -(way.*axis));
    const double time = (near_side - from.*axis) / way.*axis;
    if (time > entry.time) {
      entry = {time, {}};
      entry.normal.*axis = way.*axis > 0 ? -1 : 1;
    }
    exit = std::min(exit, (-near_side - from.*axis) / way.*axis);
  }
  if (entry.time >= exit || entry.time >= 1 || exit <= 0) return std::nullopt;
  return entry;
}

/// Where a segment enters a circle around the origin.
std::optional<Crossing> cross_circle(Vector from, Vector way, double radius) {
  const double length_squared = dot(way, way);
  const double nearest_time = -dot(from, way) / length_squared;
  const Vector nearest = from + way * nearest_time;
  const double room = radius * radius - dot(nearest, nearest);
  if (!(nearest_time > 0 && room > 0)) return std::nullopt;
  const double time = std::max(nearest_time - std::sqrt(room / length_squared), 0.0);
  if (time >= 1) return std::nullopt;
  return Crossing{time, (from + way * time) * (1 / radius)};
}

/// Where a segment that starts outside a body enters it.
std::optional<Crossing> cross(const Body& body, Vector start, Vector way) {
  const Vector from = start - body.centre;
  std::optional<Crossing> entry = cross_box(from, way, body.reach());
  if (!entry) return std::nullopt;
  entry->time = std::max(entry->time, 0.0);
  const Vector at = from + way * entry->time;
  if (body.radius == 0 || std::abs(at.x) < body.half.x || std::abs(at.y) < body.half.y)
    return entry;

  // It came in by a corner of the bounding box, so it meets that corner's arc or nothing.
  const Vector corner{std::copysign(body.half.x, at.x), std::copysign(body.half.y, at.y)};
  return cross_circle(from - corner, way, body.radius);
}

}  // namespace

Body body_of(const Shape& shape, Vector centre) {
  switch (shape.which) {
    case Shape::Case::box:
      return {centre, Vector{std::abs(shape.box.size.x), std::abs(shape.box.size.y)} * 0.5, 0};
    case Shape::Case::circle: return {centre, {}, std::abs(shape.circle.radius)};
    case Shape::Case::null: break;
  }
  return {centre, {}, 0};
}

std::optional<Contact> find_contact(const Body& mover, Vector way, const Body& obstacle) {
  const auto [surface, core, margin] = barrier_between(mover, obstacle);
  if (contains(core, mover.centre)) {
    const Vector normal = way_out(core, mover.centre);
    if (dot(way, normal) >= -rounding * std::sqrt(dot(way, way))) return std::nullopt;
    return Contact{0, 0, normal};
  }
  const std::optional<Crossing> deep = cross(core, mover.centre, way);
  if (!deep) return std::nullopt;
  const Crossing touch = contains(surface, mover.centre)
                             ? Crossing{0, way_out(surface, mover.centre)}
                             : cross(surface, mover.centre, way).value_or(*deep);
  // At a sharp corner, rounding decides which side is touched first.
  return Contact{touch.time, deep->time, core.radius == 0 ? deep->normal : touch.normal};
}

std::optional<Vector> find_seam(const Body& mover, const Body& tile, const Body& floor) {
  const Barrier next = barrier_between(mover, tile);
  const Barrier below = barrier_between(mover, floor);
  const double margin = next.margin + below.margin;
  for (const auto up : {&Vector::y, &Vector::x}) {
    const auto along = up == &Vector::y ? &Vector::x : &Vector::y;
    const double side = mover.centre.*up < floor.centre.*up ? -1 : 1;
    const auto depth_in = [&](const Body& body) {
      return body.reach().*up - side * (mover.centre.*up - body.centre.*up);
    };
    const double depth = depth_in(below.surface);
    const bool has_sunk = depth > below.margin && depth < below.surface.reach().*up / 2 &&
                          excess(below.surface, mover.centre).*along <= margin;
    if (!has_sunk || depth_in(next.surface) > depth + margin) continue;
    Vector normal;
    normal.*up = side;
    return normal;
  }
  return std::nullopt;
}

bool overlaps(const Body& mover, const Body& zone) {
  return contains(barrier_between(mover, zone).core, mover.centre);
}

std::optional<Overlap> find_overlap(const Body& mover, Vector way, const Body& zone) {
  const Body core = barrier_between(mover, zone).core;
  if (contains(core, mover.centre)) return Overlap{0, false};
  if (const std::optional<Crossing> entry = cross(core, mover.centre, way))
    return Overlap{entry->time, true};
  // The next sweep starts from this very test, so the two cannot disagree about who entered.
  if (contains(core, mover.centre + way)) return Overlap{1, true};
  return std::nullopt;
}

}  // namespace prefab::play2d::detail
