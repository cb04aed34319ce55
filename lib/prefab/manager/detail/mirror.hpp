// One rule of `Manager::mirror`. `Originals` lives in the manager that is watched and tells
// `Mirror`, in the one that watches, by mail. They share nothing.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <prefab/command/prefab.hpp>
#include <prefab/manager/detail/event_info.hpp>
#include <prefab/manager/detail/messages.hpp>
#include <prefab/world/detail/query_core.hpp>

namespace prefab::detail {

/// What to watch, and which listener to tell.
struct MirrorPlan {
  struct Copy {
    const Type* component;
    Addressee set;
    Addressee removed;
  };
  struct Route {
    EventInfo event;
    Addressee listener;
  };

  const Type* component = nullptr;
  Addressee appeared{};
  Addressee complete{};  ///< Its first copies have been sent.
  Addressee vanished{};
  std::vector<Copy> copies;
  std::vector<Route> routes;
};

class Mirror {
 public:
  Mirror(Node& owner, Node& from, const Type& component, std::string_view prefab);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  void add_copy(const Type& component);
  void add_route(const EventInfo& event);
  /// Before the threads start: finds the prefab, and has the other manager watch.
  Result<> connect();

  /// Null unless it has a live mirror of that object.
  Entity find(RemoteEntity original) const;

 private:
  /// A listener that calls `act(mirror, payload, original)`, unless the mirror is gone.
  template <class Act>
  Addressee on_mirror(Act act);
  void set(Entity mirror, const Type& component, std::byte* value);

  Node& owner_;
  Node& from_;
  std::string prefab_name_;
  Prefab prefab_;
  MirrorPlan plan_;
  std::unordered_map<Entity, Entity> by_original_;
};

class Originals {
 public:
  Originals(Node& owner, Node& to, MirrorPlan plan);
  Originals(const Originals&) = delete;
  Originals& operator=(const Originals&) = delete;

  /// Sends what has changed since it was last sent.
  void send_changes();

 private:
  /// By copied component: the value that the mirror has been given, if any.
  using Sent = std::vector<std::optional<std::vector<std::byte>>>;

  bool is_original(Entity entity) const;
  /// All that are tracked must be originals.
  void find_unannounced();
  void appear(Entity entity);
  void vanish(Entity entity);
  void send_copies(Entity entity, Sent& sent);

  Node& owner_;
  Node& to_;
  MirrorPlan plan_;
  QueryCore holders_;  ///< Of the component.
  std::map<Entity, Sent> tracked_;
};

}  // namespace prefab::detail
