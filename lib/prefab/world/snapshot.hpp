// Takes a world back to an earlier moment, for rollback netcode, replays and undo:
//
//   prefab::Snapshot confirmed{world};
//   schedule.run(step).value();   // on a guess at the other player's input
//   confirmed.restore();
//   schedule.run(step).value();   // on what that input really was
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <prefab/core/detail/type_key.hpp>

namespace prefab {

class World;

/// A copy of a world: its entities and the handles that it will give out next, their components and
/// hierarchy, its queued events, origins and next seed, and what its queries for changes have seen.
/// The same frames then give the same world.
///
/// It belongs to its world's thread, and the world must outlive it. Use it between frames: not in a
/// system, a subscriber, an extension or a query.
class Snapshot {
 public:
  /// Calls `take`.
  explicit Snapshot(World& world);
  Snapshot(Snapshot&&) noexcept;
  Snapshot& operator=(Snapshot&&) noexcept;
  ~Snapshot();

  /// Copies the world as it is now, into the memory that it has. If this throws, it holds nothing.
  void take();
  /// A structural change that raises no events. Queries, lookups and subscriptions stay good. If
  /// memory runs out, the world is as it was, but for singletons whose assignment throws.
  void restore() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

namespace detail {
struct SingletonCopier {
  template <class T>
  static SingletonCopier of() {
    const auto clone = [](const void* object) -> std::shared_ptr<void> {
      return std::make_shared<T>(*static_cast<const T*>(object));
    };
    const auto assign = [](void* to, const void* from) {
      *static_cast<T*>(to) = *static_cast<const T*>(from);
    };
    return {type_key<T>, std::string(type_name<T>()), clone, assign};
  }

  TypeKey key;
  std::string name;
  std::shared_ptr<void> (*clone)(const void* object);
  void (*assign)(void* to, const void* from);
  // For one of the library's own, which a save holds under its name and with no schema.
  std::vector<std::uint32_t> (*to_words)(const void* object) = nullptr;
  void (*from_words)(void* object, const std::vector<std::uint32_t>& words) = nullptr;
};
void include_in_snapshots(World& world, const SingletonCopier& copier);
}  // namespace detail

/// From now on the world's snapshots and saves hold a copy of its singleton `T`, until that is
/// removed. Throws `Exception` if it has none.
template <class T>
void include_in_snapshots(World& world) {
  detail::include_in_snapshots(world, detail::SingletonCopier::of<T>());
}

}  // namespace prefab
