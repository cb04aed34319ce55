// The rules of the `frame` workload, and the same game on plain arrays, to check both sides by.
//
// Missiles steer towards their targets and move. By its serial number and the frame's, each then
// takes its turn to catch or lose fire, to raise an event, and to be replaced by a new one.
#pragma once

#include <shots.hpp>

namespace bench {

inline constexpr std::size_t missile_count = 50'000;
inline constexpr std::size_t target_count = 5'000;

struct Tick {
  std::uint32_t frame = 0;

  bool toggles(Serial serial) const { return phase(serial) % 50 == 0; }
  bool hits(Serial serial) const { return phase(serial) % 25 == 1; }
  bool replaces(Serial serial) const { return phase(serial) % 50 == 25; }

 private:
  std::uint32_t phase(Serial serial) const { return frame + serial.number; }
};

constexpr std::size_t target_of(std::size_t missile) { return missile * 7919 % target_count; }
constexpr prefab::Vec3 target_position(std::size_t target) {
  return {static_cast<float>(target % 64), 40, static_cast<float>(target % 61)};
}

inline void steer(Velocity& velocity, const Transform& own, const Transform& target) {
  velocity.linear = {(target.position.x - own.position.x) / 8,
                     (target.position.y - own.position.y) / 8,
                     (target.position.z - own.position.z) / 8};
}

/// Whether `missiles` are where `frames` frames put them, and `damage` is what their events dealt.
template <class Side, class Handle>
bool is_battle_after(std::uint32_t frames, const Side& side, const std::vector<Handle>& missiles,
                     std::int64_t damage) {
  const auto is_right = [&](Handle missile) {
    const Serial serial = *side.template try_get<Serial>(missile);
    const Transform target{.position = target_position(target_of(serial.number))};
    Transform own{.position = level_position(serial.number)};
    bool burns = false;
    for (Tick tick{frames > 50 ? frames - 50 : 0}; tick.frame < frames; ++tick.frame) {
      Velocity velocity;
      steer(velocity, own, target);
      advance(own, velocity);
      burns = burns != tick.toggles(serial);
      if (!tick.replaces(serial)) continue;
      own.position = level_position(serial.number);
      burns = false;
    }
    return side.template try_get<Transform>(missile)->position == own.position &&
           side.is_burning(missile) == burns;
  };
  return side.size() == missile_count + target_count && missiles.size() == missile_count &&
         damage == std::int64_t{frames} * 2000 * 3 && std::ranges::all_of(missiles, is_right);
}

}  // namespace bench
