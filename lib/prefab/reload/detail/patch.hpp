#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include <prefab/command/recorder.hpp>
#include <prefab/reload/detail/instance.hpp>
#include <prefab/reload/tracker.hpp>

namespace prefab::detail {

/// Takes one instance from its version to a new one. It records commands while it reads the world
/// as it is, and then replays them. It is a merge of three, field by field:
///
///                    old version   new version   instance   becomes
///   Health.max       100           150           100        150
///   Health.current   100           150           40         40, and the report says so
///   Speed.top        5             5             9          9
///
/// Entities are paired first, and the new ones reserved, so that a field may refer to any of them.
/// Removals come last, after the children that outlive a removed entity have been moved up.
class Patch {
 public:
  /// `arguments` are the instance's, bound to `target`.
  Patch(World& world, Instance& instance, std::shared_ptr<const Version> target,
        BoundSources arguments, const Matching& matching, const ReloadOptions& options,
        ReloadReport& report);

  Result<> apply() &&;

 private:
  void pair_entities();
  void fill_new_entity(std::uint32_t entity);
  void add_component(std::uint32_t entity, const FlatColumn& column);
  void raise_events_of_new_entities();
  void mark_relative_handles(EntityRecorder recorded, const FlatColumn& column, std::uint32_t row,
                             const std::byte* value);

  void update_components(std::uint32_t entity);
  void gain_component(std::uint32_t entity, const FlatColumn& column);
  void edit_component(std::uint32_t entity, const FlatColumn& old_column, const FlatColumn& column);
  void lose_component(Entity entity, const Type& component);

  void order_children(std::uint32_t entity);
  std::set<Entity> choose_removed_entities();
  void remove_entities();

  Result<> replay();
  void leave(LeftAlone::Reason reason, const std::string& path, std::string subject = {});

  World& world_;
  Instance& instance_;
  std::shared_ptr<const Version> target_;
  const Matching& matching_;
  const ReloadOptions& options_;
  ReloadReport& report_;
  Baked old_;
  Baked new_;  ///< An entity that is yet to be created has a relative handle.
  Recorder commands_;
};

}  // namespace prefab::detail
