#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <prefab/command/prefab.hpp>
#include <prefab/command/spawn_target.hpp>

namespace prefab {

namespace detail {
struct SpawnerState;
}

/// Spawns prefabs into an ECS other than `World`. Keep one: it holds what it has worked out for
/// each prefab, and its working memory. One thread may use it at a time.
class Spawner {
 public:
  /// The registry must outlive it.
  explicit Spawner(const Registry& registry);
  Spawner(Spawner&&) noexcept;
  Spawner& operator=(Spawner&&) noexcept;
  ~Spawner();

  /// Makes one instance for each element of `roots`, as `World::spawn_many` does. If `entities` is
  /// not empty it receives all of them, instance after instance, each by number. The first
  /// instance draws with `seed`, and the others count on from it.
  ///
  /// After an error nothing has been created. An exception, from the target or for want of memory,
  /// is passed on once the target has been told to destroy what was created.
  Result<> spawn(SpawnTarget& target, Prefab prefab, std::span<Entity> roots,
                 const Arguments& args = {}, Entity parent = {}, std::span<Entity> entities = {},
                 std::uint64_t seed = 0);

 private:
  std::unique_ptr<detail::SpawnerState> state_;
};

}  // namespace prefab
