// Workloads that meet fresh memory. Each run is a new process, with transparent huge pages off:
// Windows has none, and they would hide the page faults of both sides.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include <harness.hpp>

namespace bench {

/// Runs in the new process, and gives the seconds that count, or nothing if its result is wrong.
using ColdJob = std::optional<double> (*)(const std::filesystem::path& input);
/// Runs once, in the first process, and writes the file that each job is given.
using WriteInput = void (*)(const std::filesystem::path& input);

/// Adds a row to the benchmark. The result is only there to make a static of.
bool add_cold_row(const char* name, ColdJob job, WriteInput write_input = nullptr);

/// Ends the process if it was started for a job.
void run_cold_job_if_asked(int count, char** arguments);

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  run_inlined(work);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline constexpr std::size_t shots_in_a_frame = 5'000;

struct Growth {
  double total = 0;
  double worst_frame = 0;
};

/// Calls `shoot(index)` for a million shots, a frame's worth at a time.
template <class Shoot>
Growth grow(Shoot shoot) {
  Growth growth;
  for (std::size_t first = 0; first < crowd_count; first += shots_in_a_frame) {
    const double frame = seconds_of([&] {
      for (std::size_t index = first; index < first + shots_in_a_frame; ++index) shoot(index);
    });
    growth.total += frame;
    growth.worst_frame = std::max(growth.worst_frame, frame);
  }
  return growth;
}

/// One entity of the cold level. The bits of its kind choose its components.
struct Prop {
  static constexpr int kind_count = 20;

  bool moves() const { return (kind & 1) != 0; }
  bool has_health() const { return (kind & 2) != 0; }
  bool is_enemy() const { return (kind & 4) != 0; }
  bool has_serial() const { return (kind & 8) != 0; }
  Health health() const { return {10 + kind, 10 + kind}; }
  float size() const { return kind < 16 ? 1 : 2; }

  int kind;
  prefab::Vec3 position;
  prefab::Quat rotation;
};

/// 100,000 at random places and angles, the same in every process.
std::vector<Prop> level_props();

template <class Side, class Handle>
bool is_level(const Side& side, Handle root) {
  const std::vector<Prop> props = level_props();
  const std::vector<Handle> entities = side.children(root);
  const auto is_prop = [&](const Prop& prop, Handle entity) {
    const auto* transform = side.template try_get<Transform>(entity);
    const auto* health = side.template try_get<Health>(entity);
    return transform->position == prop.position && transform->scale.x == prop.size() &&
           std::abs(transform->rotation.y - prop.rotation.y) < 1e-6F &&
           (health == nullptr ? !prop.has_health() : health->max == prop.health().max) &&
           (side.template try_get<Velocity>(entity) != nullptr) == prop.moves() &&
           (side.template try_get<Serial>(entity) != nullptr) == prop.has_serial() &&
           side.is_enemy(entity) == prop.is_enemy();
  };
  return side.size() == props.size() + 1 && std::ranges::equal(props, entities, is_prop);
}

}  // namespace bench
