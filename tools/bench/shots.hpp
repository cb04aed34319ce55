// Spawns of one entity with arguments: what each is given, and the check of what it became.
#pragma once

#include <harness.hpp>

namespace bench {

inline constexpr std::size_t shot_count = 10'000;
inline constexpr std::size_t calls_in_a_frame = 1'000;

constexpr prefab::Vec3 missile_speed(std::size_t index) {
  return {0, static_cast<float>(index % 8), 1};
}
constexpr std::int32_t serial_of(std::size_t index) { return static_cast<std::int32_t>(index); }

constexpr prefab::Quat flare_facing(std::size_t index) {
  return index % 2 == 0 ? prefab::Quat{0, 1, 0, 0} : prefab::Quat{0, 0, 0, 1};
}
inline Glow flare_glow(std::size_t index) {
  return {prefab::text_literal<"flare">, static_cast<float>(index % 4) / 4,
          static_cast<Team>(index % 3), index % 2 == 0};
}

template <class Side, class Handle>
bool is_missile(const Side& side, Handle entity, std::size_t index, Handle target) {
  return side.template try_get<Transform>(entity)->position == level_position(index) &&
         side.template try_get<Velocity>(entity)->linear == missile_speed(index) &&
         side.template try_get<Health>(entity)->current == 100 &&
         side.template try_get<Serial>(entity)->number == serial_of(index) &&
         side.target(entity) == target && side.is_enemy(entity);
}

template <class Side, class Handle>
bool is_flare(const Side& side, Handle entity, std::size_t index) {
  const Glow& glow = *side.template try_get<Glow>(entity);
  const Glow expected = flare_glow(index);
  return side.template try_get<Transform>(entity)->rotation == flare_facing(index) &&
         side.template try_get<Health>(entity)->current == 100 && glow.label == expected.label &&
         glow.strength == expected.strength && glow.team == expected.team &&
         glow.blinks == expected.blinks;
}

enum class Shape { shot, missile, flare, ship, kinds, burning_shot };

/// What the spawn with this index is. `kinds` goes through three in turn.
constexpr Shape shape_at(Shape shape, std::size_t index) {
  return shape == Shape::kinds ? static_cast<Shape>(index % 3) : shape;
}

/// `roots` are in the order of their spawns. Beside them the world holds only `target`.
template <class Side, class Handle>
bool have_shape(const Side& side, const std::vector<Handle>& roots, Shape shape, Handle target) {
  bool is_right = roots.size() == shot_count &&
                  side.size() == 1 + shot_count * (shape == Shape::ship ? ship_size : 1);
  for (std::size_t index = 0; is_right && index < roots.size(); ++index) {
    const Handle root = roots[index];
    switch (shape_at(shape, index)) {
      case Shape::missile: is_right = is_missile(side, root, index, target); break;
      case Shape::flare: is_right = is_flare(side, root, index); break;
      case Shape::ship: is_right = is_ship(side, root, level_position(index)); break;
      default: is_right = is_bullet(side, root, level_position(index));
    }
    is_right = is_right && side.is_burning(root) == (shape == Shape::burning_shot);
  }
  return is_right;
}

}  // namespace bench
