// Boxes, circles and points are all boxes with rounded corners. Two of those meet just when the
// centre of one meets a third, whose sides and radius are the sums of theirs. So every pairing of
// shapes comes down to one test, of a segment against a rounded box.
#pragma once

#include <cmath>
#include <optional>

#include <prefab/play2d/types.hpp>

namespace prefab::play2d::detail {

/// In double precision, so that the only rounding that matters is that of a stored `Position`.
struct Vector {
  double x = 0, y = 0;
  friend bool operator==(const Vector&, const Vector&) = default;
};

inline Vector operator+(Vector left, Vector right) { return {left.x + right.x, left.y + right.y}; }
inline Vector operator-(Vector left, Vector right) { return {left.x - right.x, left.y - right.y}; }
inline Vector operator*(Vector vector, double scale) {
  return {vector.x * scale, vector.y * scale};
}
inline double dot(Vector left, Vector right) { return left.x * right.x + left.y * right.y; }
inline bool is_finite(Vector vector) { return std::isfinite(vector.x) && std::isfinite(vector.y); }
inline Vector widen(Vec2 vector) { return {vector.x, vector.y}; }
inline Vec2 narrow(Vector vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

/// All points within `radius` of a box.
struct Body {
  Vector centre;
  Vector half;
  double radius = 0;

  /// Half the size of its bounding box.
  Vector reach() const { return {half.x + radius, half.y + radius}; }
  friend bool operator==(const Body&, const Body&) = default;
};

Body body_of(const Shape& shape, Vector centre);

struct Contact {
  double time = 0;  ///< The part of the way at which the two touch.
  /// The same for sinking in past rounding error. Of two solids that are touched at once, such as
  /// floor tiles at a seam, this tells which is really in the way.
  double depth_time = 0;
  Vector normal;  ///< From the obstacle towards the mover.
};

/// Where `obstacle` blocks `mover` on its way. Grazing is no contact. Where the two overlap
/// already, only going deeper is.
std::optional<Contact> find_contact(const Body& mover, Vector way, const Body& obstacle);

/// A mover that has sunk a little into a floor of tiles would meet the side of the next one:
///
///       +-----+
///   ----|mover|+--------     If `mover`, which touches `tile` now, has sunk at least as far into
///       +-----+|             `floor`, then the two solids are one surface. This gives its normal.
///     floor    |   tile
std::optional<Vector> find_seam(const Body& mover, const Body& tile, const Body& floor);

struct Overlap {
  double time = 0;
  bool entered = false;  ///< They were apart at the start.
};

/// Touching is not overlapping.
bool overlaps(const Body& mover, const Body& zone);
/// When `mover` first overlaps `zone` on its way.
std::optional<Overlap> find_overlap(const Body& mover, Vector way, const Body& zone);

}  // namespace prefab::play2d::detail
