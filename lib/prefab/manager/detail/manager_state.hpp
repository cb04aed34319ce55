#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <prefab/manager/detail/listening.hpp>
#include <prefab/manager/detail/mailbox.hpp>
#include <prefab/manager/detail/mirror.hpp>
#include <prefab/manager/detail/timing.hpp>
#include <prefab/manager/manager.hpp>

namespace prefab::detail {

class ControllerState;

/// What stands behind a `Manager`. Other threads touch only its constants, its mailbox, its mirror
/// queues, its wake signal and its atomics. Its life is `prepare`, `begin`, `poll` again and again,
/// `halt` and `finish`; a failure in any but the first is kept in `failure`, and ends the run.
class ManagerState {
 public:
  ManagerState(ControllerState& its_controller, ManagerId its_id, std::string_view its_name,
               const ManagerOptions& its_options);
  ManagerState(const ManagerState&) = delete;
  ManagerState& operator=(const ManagerState&) = delete;

  ControllerState& controller;
  const ManagerId id;
  const std::string name;
  const ManagerOptions options;
  /// That of the thread that runs it.
  WakeSignal& signal;
  Mailbox mailbox;
  /// The only thread that may use it; none before the start and after the end.
  std::atomic<std::thread::id> owner;

  World world;
  Schedule schedule;
  Listeners listeners{*this};
  Forwarders forwarders{*this};
  std::map<ManagerId, MirrorQueue> mirror_queues;  ///< By the manager that is watched.
  std::list<Mirror> mirrors;
  std::list<Originals> originals;
  std::vector<std::string> start_prefabs;
  std::vector<std::function<void()>> start_calls;
  std::vector<std::function<void()>> frame_calls;
  std::function<Result<Entity>(Prefab)> spawn = [this](Prefab prefab) {
    return world.spawn(prefab);
  };
  std::optional<Error> failure;
  Manager face{*this};  ///< What the game holds.

  /// On the controller's thread, before any other runs.
  Result<> prepare();
  void begin();
  /// Hands over waiting mail, runs a frame if one is due, and says when to call it again unless the
  /// signal is set first.
  Clock::time_point poll();
  /// No more frames: runs the events that are left, and hands over all waiting mail, past the
  /// bound.
  void halt();
  bool is_halted() const { return is_halted_; }
  /// Once its mailbox is closed: delivers what is in that, and then `Shutdown`.
  void finish();

  void expect_set_up() const;
  ManagerReport report();
  RemoteEntity sender() const { return sender_; }
  void set_sender(RemoteEntity sender) { sender_ = sender; }
  Entity mirror_of(RemoteEntity original) const;

  Outbox& outbox(ManagerState& to);
  /// Has `call` run on another manager's thread, in order with all else that goes there. During
  /// set-up it runs at the start instead, so that no event slips by.
  void ask(ManagerState& to, RemoteCall call);
  void forward(ManagerState& to, Addressee listener, Entity source,
               const std::byte* payload = nullptr, std::size_t size = 0);
  /// Subscribes to the world's own events. Mail is left out, or it could go round for ever.
  Subscription watch(const EventInfo& event, std::optional<Entity> source,
                     std::function<void(const std::byte*, Entity)> call);

  void publish(TypeKey key, std::byte* payload, Entity source);
  template <class Event>
  void publish(Event event, Entity source) {
    publish(type_key<Event>, reinterpret_cast<std::byte*>(&event), source);
  }
  void replay(const Buffer& buffer);

 private:
  template <class Work>
  void attempt(const Work& work);
  Clock::time_point next_frame();
  void run_frame();
  void deliver_mail();
  void settle();

  Pacer pacer_;
  Messages inbox_;
  std::map<ManagerId, Outbox> outboxes_;
  RemoteEntity sender_;
  ManagerReport report_;
  std::atomic<bool> is_halted_{false};
};

}  // namespace prefab::detail
