// A world with its own thread and mailbox. `Controller` makes them, and shows how they are used.
//
// A manager's frame delivers its mail, runs its schedule, and then sends what others listen for.
// Mail from one sender arrives in the order in which it was sent. A mailed event skips its
// precondition, makes its change and reaches the world's subscribers; it is not forwarded again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include <prefab/bundle/library.hpp>
#include <prefab/manager/mirror_rule.hpp>
#include <prefab/manager/remote.hpp>
#include <prefab/schedule/schedule.hpp>

namespace prefab {

namespace detail {
class ManagerState;
}

struct ManagerOptions {
  /// The pace, whose inverse is each frame's `DeltaTime`. With 0 the manager blocks instead: it
  /// runs one frame at the start and one whenever there is mail, with the time that has passed.
  double frames_per_second = 0;
  /// Without this a paced manager never sleeps. Its `DeltaTime` stays the same.
  bool real_time = true;
  /// It runs exactly this many frames. Once all that have a limit have reached it, the run is over.
  std::optional<std::uint64_t> frames{};
  /// It has no thread of its own, and runs in `Controller::step`: for a window, say.
  bool on_controller_thread = false;
  /// How many messages its mailbox holds.
  std::size_t mailbox_capacity = 65'536;
  /// As in `ScheduleOptions`. With 1, its systems run on its own thread.
  std::size_t threads = 1;
  JobSystem* jobs = nullptr;
};

enum class SendStatus : std::uint8_t {
  sent,
  full,    ///< Not taken. A blocking sender gets a frame once there is room again.
  closed,  ///< Not taken: the receiver has shut down, or failed.
};

/// Names a listener of one manager, for its `stop_listening`. Dropping it ends nothing, and
/// `Listening{}` names none.
enum class Listening : std::uint64_t {};

struct ManagerReport {
  std::uint64_t frames = 0;
  /// Messages that wait here for room in another's mailbox.
  std::size_t waiting = 0;
  /// Messages to this manager that it never saw, because it had shut down or failed.
  std::size_t undelivered = 0;
  /// As in `ReplayReport`, over all its frames and all the buffers that were mailed to it.
  std::size_t skipped_commands = 0;
  std::size_t cycles = 0;
  /// As `Events::skipped`.
  std::size_t skipped_events = 0;
};

/// While its controller runs, only the manager's own thread may call its members, but for
/// `id`, `name` and `request_stop`; any manager of that controller may be named as `from` or `to`.
/// Before `start` and after `stop`, the controller's thread may call them all. It lives as long as
/// the controller, and owns the functions that it is given. If one throws, the manager fails.
class Manager {
 public:
  Manager(const Manager&) = delete;
  Manager& operator=(const Manager&) = delete;

  ManagerId id() const;
  std::string_view name() const;
  World& world();
  Events& events() { return world().events(); }
  Schedule& schedule();
  ManagerReport report() const;

  /// Ends `Controller::run`, for all managers.
  void request_stop();

  // Set-up, before the controller starts.

  /// `Controller::start` spawns these in order, and fails if it cannot.
  Manager& spawn_at_start(std::string_view prefab);
  /// Calls `set_up` on the manager's own thread, after those spawns and before its first frame.
  Manager& on_start(std::function<void()> set_up);
  /// Calls `work` in each frame, after the mail and before the systems. It may change the world.
  Manager& on_frame(std::function<void()> work);
  /// Has `spawn` make those first instances and all mirrors, in place of `World::spawn` or an
  /// earlier such function.
  Manager& spawn_with(std::function<Result<Entity>(Prefab)> spawn);

  /// Whenever an entity of `from` gains a `Component`, spawns `prefab` here as its mirror. That is
  /// destroyed when the original is, or loses the component. If the spawn fails, so does the
  /// manager. Throws `Exception` if the type is no component.
  template <class Component>
  MirrorRule mirror(const Manager& from, std::string_view prefab) {
    return mirror(from,
                  detail::component_type(registry(), detail::type_key<Component>,
                                         detail::type_name<Component>()),
                  prefab);
  }

  // Listening. An event is forwarded once the sender's own subscribers have left it unhandled.
  // While the controller runs, a request to listen travels as mail, and misses the events before
  // it. An `Entity` inside an event is still the sender's: see `mirror_of`.

  /// Publishes the events of this type that `from` publishes, with no source.
  template <class Event>
  Listening listen(const Manager& from) {
    return publish_from(from, detail::published_info_of<Event>(registry()));
  }
  /// Calls `listener(event)` or `listener(event, RemoteEntity source)` for each instead. This takes
  /// lifecycle events too.
  template <class Event, class Listener>
  Listening listen(const Manager& from, Listener listener) {
    return listen(from, detail::info_of<Event>(registry()),
                  detail::listener_for<Event>(std::move(listener)));
  }
  /// The same for one source, until that is destroyed. If it is gone already, `Destroyed` comes.
  template <class Event, class Listener>
  Listening listen(RemoteEntity source, Listener listener) {
    return listen(source, detail::info_of<Event>(registry()),
                  detail::listener_for<Event>(std::move(listener)));
  }
  /// Publishes one source's events as those of the entity `to`, until either is destroyed.
  template <class Event>
  Listening route(RemoteEntity source, Entity to) {
    return route(source, detail::published_info_of<Event>(registry()), to);
  }
  /// Hands the events to the `Input<Event>` parameters of this manager's systems.
  template <class Event>
  Listening listen_as_input(const Manager& from) {
    return listen<Event>(from, [this](const Event& event) { schedule().push_input(event); });
  }
  /// It hears nothing more. Returns false if it had ended already.
  bool stop_listening(Listening listening);

  /// The live mirror that this world has of an object, by the first rule that made one, or null.
  Entity mirror_of(RemoteEntity original) const;
  /// While mail is being delivered: who sent it, and a forwarded event's source there. Otherwise
  /// its manager is `ManagerId::none`.
  RemoteEntity sender() const;

  // Sending. A message is an event, which the receiver publishes with no source, or a sealed
  // buffer, which it replays. Neither call ever blocks. An event is copied and a buffer is shared;
  // a buffer's real entities are the receiver's, and what it borrows is read on that one's thread.

  /// Puts the message in the mailbox now, or leaves it with you.
  template <class Event>
  [[nodiscard]] SendStatus send(const Manager& to, const Event& event) {
    return send(to, detail::published_info_of<Event>(registry()), detail::bytes_of(event));
  }
  [[nodiscard]] SendStatus send(const Manager& to, const Buffer& buffer);

  /// Sends the message by the end of this frame. As forwarded events do, it waits here while the
  /// mailbox is full.
  template <class Event>
  void post(const Manager& to, const Event& event) {
    post(to, detail::published_info_of<Event>(registry()), detail::bytes_of(event));
  }
  void post(const Manager& to, const Buffer& buffer);

  /// Loads a bundle into the library on another thread, and then calls `done` on this one, as mail.
  void load(std::filesystem::path path, std::function<void(Result<Bundle>)> done,
            LoadOptions options = {});

 private:
  friend class Controller;
  friend class detail::ManagerState;

  explicit Manager(detail::ManagerState& manager) : state_(&manager) {}

  /// Its state, once the calling thread is found to be the right one.
  detail::ManagerState& own() const;
  const Registry& registry() const;
  detail::ManagerState& peer(const Manager& other) const;
  MirrorRule mirror(const Manager& from, const Type& component, std::string_view prefab);
  Listening publish_from(const Manager& from, const detail::EventInfo& event);
  Listening listen(const Manager& from, const detail::EventInfo& event, detail::Listener listener);
  Listening listen(RemoteEntity source, const detail::EventInfo& event, detail::Listener listener);
  Listening route(RemoteEntity source, const detail::EventInfo& event, Entity to);
  SendStatus send(const Manager& to, const detail::EventInfo& event, const std::byte* payload);
  void post(const Manager& to, const detail::EventInfo& event, const std::byte* payload);

  detail::ManagerState* state_;
};

}  // namespace prefab
