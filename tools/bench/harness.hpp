// What both sides of every workload share: the sizes, the expected values, and the timing loop.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include <bench_components.hpp>

namespace bench {

inline constexpr std::size_t ship_count = 10'000;
inline constexpr std::size_t ship_size = 8;
inline constexpr std::size_t level_ship_count = 12'500;
inline constexpr std::size_t bullet_count = 100'000;
inline constexpr std::size_t crowd_count = 1'000'000;

inline constexpr Velocity bullet_velocity{{0, 0, 5}};
inline constexpr Transform barrel_transform{.position = {0, 0, 1}};
inline constexpr Health barrel_health{10, 10};

constexpr Transform turret_transform(int turret) {
  return {.position = {static_cast<float>(turret + 1), 0, 0}};
}

constexpr prefab::Vec3 level_position(std::size_t ship) {
  const std::size_t row = ship / 100;
  return {static_cast<float>(ship % 100), 0, static_cast<float>(row)};
}

inline std::vector<prefab::Vec3> level_positions(std::size_t count) {
  std::vector<prefab::Vec3> positions(count);
  for (std::size_t index = 0; index < count; ++index) positions[index] = level_position(index);
  return positions;
}

constexpr double index_sum(std::size_t count) {
  return static_cast<double>(count) * static_cast<double>(count - 1) / 2;
}

inline constexpr float time_step = 0.25F;  // A power of two, so that positions stay exact.

inline void advance(Transform& transform, const Velocity& velocity) {
  transform.position.x += velocity.linear.x * time_step;
  transform.position.y += velocity.linear.y * time_step;
  transform.position.z += velocity.linear.z * time_step;
}
constexpr prefab::Vec3 position_after(float steps) {
  return {0, 0, bullet_velocity.linear.z * time_step * steps};
}

/// Inlines all that it can into `work`. Left to itself, g++ stops short of EnTT's inner functions
/// in files of this size, which halves EnTT's speed.
template <class Work>
[[gnu::noinline, gnu::flatten]] void run_inlined(Work& work) {
  work();
}

/// Times `work`. Around it, untimed: `prepare` before, and after the first run `check`. That first
/// run warms the world, and is not timed either.
template <class Prepare, class Work, class Check>
void measure(benchmark::State& state, std::size_t items, Prepare prepare, Work work, Check check) {
  prepare();
  run_inlined(work);
  bool is_right = check();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    prepare();
    state.ResumeTiming();
    run_inlined(work);
    benchmark::ClobberMemory();
  }
  is_right = is_right && check();
  if (!is_right) state.SkipWithError("the result is wrong");
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

/// The same order on both sides.
template <class T>
void shuffle(std::vector<T>& items) {
  std::shuffle(items.begin(), items.end(), std::mt19937(1));
}

// These hold both sides to one result. A `Side` has `size`, `children`, `target`,
// `is_enemy` and `try_get`.

template <class Side, class Handle>
bool is_bullet(const Side& side, Handle entity, prefab::Vec3 at = {}) {
  const auto* transform = side.template try_get<Transform>(entity);
  const auto* velocity = side.template try_get<Velocity>(entity);
  const auto* health = side.template try_get<Health>(entity);
  return transform != nullptr && transform->position == at &&
         transform->scale == Transform{}.scale && velocity != nullptr &&
         velocity->linear == bullet_velocity.linear && health != nullptr &&
         health->current == 100 && side.is_enemy(entity);
}

template <class Side, class Handle>
bool is_ship(const Side& side, Handle root, prefab::Vec3 at = {}) {
  const std::vector<Handle> turrets = side.children(root);
  bool is_right = is_bullet(side, root, at) && turrets.size() == 4;
  for (int turret = 0; is_right && turret < 4; ++turret) {
    const std::vector<Handle> barrels = side.children(turrets[turret]);
    is_right = side.target(turrets[turret]) == root && barrels.size() == (turret < 3 ? 1 : 0) &&
               side.template try_get<Transform>(turrets[turret])->position ==
                   turret_transform(turret).position;
    for (const Handle barrel : barrels) {
      is_right = is_right && side.template try_get<Health>(barrel)->max == barrel_health.max &&
                 side.template try_get<Transform>(barrel)->position == barrel_transform.position;
    }
  }
  return is_right;
}

/// `others` is how many more ships the world holds.
template <class Side, class Handle>
bool are_ships(const Side& side, const std::vector<Handle>& roots, std::size_t others = 0) {
  return side.size() == (roots.size() + others) * ship_size &&
         std::all_of(roots.begin(), roots.end(), [&](Handle root) { return is_ship(side, root); });
}

template <class Side, class Handle>
bool are_bullets(const Side& side, const std::vector<Handle>& bullets) {
  return side.size() == bullets.size() &&
         std::all_of(bullets.begin(), bullets.end(),
                     [&](Handle one) { return is_bullet(side, one); });
}

/// Bullets that each stand at their own position.
template <class Side, class Handle>
bool are_shots(const Side& side, const std::vector<Handle>& shots) {
  bool is_right = side.size() == shots.size();
  for (std::size_t shot = 0; is_right && shot < shots.size(); ++shot)
    is_right = is_bullet(side, shots[shot], level_position(shot));
  return is_right;
}

/// Ships that each stand at their own position.
template <class Side, class Handle>
bool are_placed_ships(const Side& side, const std::vector<Handle>& roots, std::size_t count) {
  bool is_right = roots.size() == count;
  for (std::size_t ship = 0; is_right && ship < count; ++ship)
    is_right = is_ship(side, roots[ship], level_position(ship));
  return is_right;
}

/// Two 8-byte events, and what the subscribers of both sides add up from a million of them.
struct Hit {
  std::int32_t damage, kind;
};
struct Heal {
  std::int32_t amount, kind;
};
inline constexpr std::size_t event_source_count = 1024;
inline constexpr std::int64_t event_total = crowd_count / 2 * (3 + 2);

/// How much the process's resident memory grows while `work` runs in a copy of this process whose
/// heap has been trimmed. `work` must keep what it allocates. Linux only; elsewhere it gives 0.
double resident_growth(void (*work)());
double resident_bytes();

}  // namespace bench
