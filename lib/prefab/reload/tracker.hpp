// Carries edits to a prefab over to its live instances:
//
//   prefab::BundleFile file = prefab::BundleFile::open(library, "game.pfb").value();
//   prefab::Tracker tracker{world};
//   tracker.spawn(library.find("Ship").value()).value();
//
//   // Between frames:
//   if (auto polled = file.poll(); !polled) log(polled.error().message);
//   if (auto report = tracker.update().value(); !report.empty()) log(report.to_string());
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <prefab/command/prefab.hpp>
#include <prefab/reload/report.hpp>
#include <prefab/world/options.hpp>

namespace prefab {

class World;
namespace detail {
struct TrackerState;
}

struct ReloadOptions {
  /// An edit wins even where the game has changed the same field, added the same component, or
  /// moved the same children. What the game has destroyed or removed still stays away.
  bool overwrite = false;
};

/// Remembers the entities and arguments of the instances that are spawned through it. In a world
/// that keeps origins it follows all others too, and one tracker is enough. It belongs to
/// its world's thread, and the world must outlive it. Worlds that share a library each have their
/// own, and each catches up when it is next updated, however many versions it has missed.
class Tracker {
 public:
  explicit Tracker(World& world);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// As `World::spawn`. The instance is tracked until its last entity is destroyed.
  Result<Entity> spawn(Prefab prefab, const SpawnOptions& options = {});
  /// As `World::spawn_many`, except that running out of memory keeps the instances made so far.
  Result<> spawn_many(Prefab prefab, std::span<Entity> roots, const Arguments& args = {},
                      Entity parent = {}, std::optional<std::uint64_t> seed = {});

  /// Brings each instance to the version of its prefab that is loaded now, by replaying a command
  /// buffer made from the difference; so it is a structural change. While no prefab has changed, it
  /// costs one comparison for each tracked prefab. It fails only if memory runs out, which may
  /// leave one instance half changed.
  Result<ReloadReport> update(const ReloadOptions& options = {});

  /// The entity at a path in an instance, such as `left/barrel`. Entity numbers shift when children
  /// come and go; this finds added children too. The game may have destroyed the entity since.
  /// It is null for a child that was never made, because the game had destroyed its parent.
  Result<Entity> find(Entity root, std::string_view path) const;

  /// Stops tracking an instance, and leaves it as it is, with no origin.
  /// Returns false if it was not tracked.
  bool forget(Entity root);

 private:
  std::unique_ptr<detail::TrackerState> state_;
};

}  // namespace prefab
