// One rule of `Manager::mirror`. `Originals` lives in the manager that is watched and tells
// `Mirror`, in the one that watches, through a `MirrorQueue`. They share nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <prefab/command/prefab.hpp>
#include <prefab/manager/detail/event_info.hpp>
#include <prefab/manager/detail/mirror_queue.hpp>
#include <prefab/world/detail/query_core.hpp>

namespace prefab::detail {

/// What to watch, and whom to tell.
struct MirrorPlan {
  /// In a row of copies, each has a `State` at `offset`, and then its value.
  struct Copy {
    enum class State : std::uint8_t { unsaid, present, absent };

    const Type* component;
    std::size_t offset;
  };
  struct Route {
    EventInfo event;
    Addressee listener;
  };

  const Type* component = nullptr;
  Mirror* mirror = nullptr;
  MirrorQueue* queue = nullptr;
  std::vector<Copy> copies;
  std::size_t row_size = 0;
  std::vector<Route> routes;
};

class Mirror {
 public:
  Mirror(ManagerState& owner, ManagerState& from, const Type& component, std::string_view prefab);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  void add_copy(const Type& component);
  void add_route(EventInfo event);
  /// Before the threads start: finds the prefab, and has the other manager watch.
  Result<> connect();

  /// Null unless it has a live mirror of that object.
  Entity find(RemoteEntity original) const;
  void apply(MirrorUpdate& update);

 private:
  void set_copies(Entity mirror, std::byte* row);

  ManagerState& owner_;
  ManagerState& from_;
  std::string prefab_name_;
  Prefab prefab_;
  MirrorPlan plan_;
  std::unordered_map<Entity, Entity> by_original_;
};

class Originals {
 public:
  Originals(ManagerState& owner, ManagerState& to, MirrorPlan plan);
  Originals(const Originals&) = delete;
  Originals& operator=(const Originals&) = delete;

  /// Sends what has changed since it was last sent.
  void send_changes();

 private:
  struct Tracked {
    std::vector<std::byte> sent;  ///< The row of copies, as the mirror will have it.
    MirrorQueue::Place appearance;
    MirrorQueue::Place open;  ///< The update that may be written over, if it is still waiting.
    bool has_routed = false;
  };

  bool is_original(Entity entity) const;
  void route(const MirrorPlan::Route& route, const std::byte* payload, Entity source);
  // These need the queue's lock.
  /// All that are tracked must be originals.
  void find_unannounced();
  void appear(Entity entity);
  void vanish(Entity entity);
  void send_copies(Entity entity, Tracked& tracked);
  /// The update that is to take a new value of a component, which is null if that was removed.
  MirrorUpdate& update_for(Entity entity, Tracked& tracked, const Type& type,
                           const std::byte* value);
  bool names_later_mirror(const Type& type, const std::byte* value, std::uint64_t update) const;

  ManagerState& owner_;
  ManagerState& to_;
  MirrorPlan plan_;
  MirrorQueue& queue_;
  QueryCore holders_;  ///< Of the component.
  std::map<Entity, Tracked> tracked_;
};

}  // namespace prefab::detail
