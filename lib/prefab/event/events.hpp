// One ordered queue of events for each frame. An event is any trivially copyable type, with a
// source entity that may be null; it needs a schema only to be written in a prefab or a buffer.
//
// `World::run_events` takes the events in the order in which they were raised. Each is checked
// against the state as it is then, makes its change, and only then reaches its subscribers, in the
// order in which they subscribed.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include <prefab/event/detail/dispatcher.hpp>
#include <prefab/event/lifecycle.hpp>
#include <prefab/event/subscription.hpp>

namespace prefab {

class World;

/// What happens to an event of one type before it is published. Either may be left empty.
template <class Event>
struct EventRules {
  /// Takes the place of the usual check, which is that the source, if there is one, is alive. An
  /// event that fails it changes nothing and reaches nobody.
  std::function<bool(const Event&, Entity source)> precondition{};
  /// Makes the event's change. Subscribers see whatever it writes into the event.
  std::function<void(Event&, Entity source)> change{};
};

/// A world's events, from `World::events`. Like the world, it belongs to one thread at a time. It
/// owns the subscribers and rules that it is given, and destroys them after the world's entities
/// and singletons. The event that it passes to one is good only for that call.
class Events {
 public:
  /// Queues an event at the end of this frame's.
  template <class Event>
  void raise(const Event& event, Entity source = {}) {
    dispatcher_.this_frame.push(event, source);
  }
  /// Queues an event for the next frame, ahead of all that that frame raises.
  template <class Event>
  void raise_next_frame(const Event& event, Entity source = {}) {
    dispatcher_.next_frame.push(event, source);
  }

  /// Calls `subscriber(event)`, `subscriber(event, Entity source)` or `subscriber(event,
  /// Delivery&)` for each event of this type. It may change the world, raise events, subscribe and
  /// unsubscribe. One that is added while an event is being published first hears the event after
  /// it. Throws `Exception` for an `Added` or a `Removed` of a type that is no component.
  template <class Event, class Subscriber>
  Subscription subscribe(Subscriber subscriber) {
    return add_subscriber<Event>(std::nullopt, std::move(subscriber));
  }
  /// The same for those that pass `filter`.
  template <class Event, class Subscriber>
  Subscription subscribe(const Filter<Event>& filter, Subscriber subscriber) {
    return add_subscriber<Event>(filter.source_,
                                 [matches = filter.matches_, call = std::move(subscriber)](
                                     const Event& event, Delivery& delivery) mutable {
                                   if (!matches || matches(event)) deliver(call, event, delivery);
                                 });
  }

  /// It hears nothing more, not even the event that is being published. Returns false if it had
  /// ended already.
  bool unsubscribe(Subscription subscription) {
    const bool ended = dispatcher_.channels.unsubscribe(subscription);
    if (!dispatcher_.is_running()) dispatcher_.channels.sweep();
    return ended;
  }

  /// Replaces a type's precondition and change. Not to be called while events are running.
  template <class Event>
  void define(EventRules<Event> rules) {
    static_assert(!detail::EventKey<Event>::is_lifecycle, "a lifecycle event has no rules");
    detail::expect(!dispatcher_.is_running(), "define() was called while events were running");
    detail::Channel& channel = channel_of<Event>();
    channel.sole = nullptr;
    channel.precondition = nullptr;
    channel.change = nullptr;
    if (rules.precondition) {
      channel.precondition = [holds = std::move(rules.precondition)](const std::byte* payload,
                                                                     Entity source) {
        return holds(detail::payload_as<Event>(payload), source);
      };
    }
    if (rules.change) {
      channel.change = [change = std::move(rules.change)](std::byte* payload, Entity source) {
        Event event = detail::payload_as<Event>(payload);
        change(event, source);
        if constexpr (!std::is_empty_v<Event>) detail::store(payload, event);
      };
    }
    channel.find_sole_subscriber();
  }

  /// How many events have failed their precondition since the world was made. Those of a type that
  /// has never had a rule or a subscriber are not checked.
  std::size_t skipped() const { return dispatcher_.skipped; }

  /// How many events the events of one frame may raise, directly or not. The default is a million.
  void set_cascade_limit(std::size_t limit) { dispatcher_.cascade_limit = limit; }

 private:
  friend class World;
  friend detail::Dispatcher& dispatcher_of(Events& events) { return events.dispatcher_; }

  explicit Events(const Registry& registry) : dispatcher_(registry) {}

  template <class Event>
  detail::Channel& channel_of() {
    using Key = detail::EventKey<Event>;
    return dispatcher_.channels.open(Key::get(dispatcher_.channels.registry()),
                                     detail::type_name<Event>(), Key::is_lifecycle);
  }

  template <class Event, class Subscriber>
  static void deliver(Subscriber& subscriber, const Event& event, Delivery& delivery) {
    if constexpr (std::is_invocable_v<Subscriber&, const Event&, Delivery&>) {
      subscriber(event, delivery);
    } else if constexpr (std::is_invocable_v<Subscriber&, const Event&, const Entity&>) {
      subscriber(event, delivery.source);
    } else {
      static_assert(std::is_invocable_v<Subscriber&, const Event&>,
                    "a subscriber takes (const Event&), (const Event&, prefab::Entity source) or "
                    "(const Event&, prefab::Delivery&)");
      subscriber(event);
    }
  }

  template <class Event, class Subscriber>
  Subscription add_subscriber(std::optional<Entity> source, Subscriber subscriber) {
    return dispatcher_.channels.subscribe(
        channel_of<Event>(), source,
        [call = std::move(subscriber)](const std::byte* payload, Delivery& delivery) mutable {
          deliver<Event>(call, detail::payload_as<Event>(payload), delivery);
        });
  }

  detail::Dispatcher dispatcher_;
};

}  // namespace prefab
