#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include <prefab/core/entity.hpp>

namespace prefab {

/// Names a subscription, for `Events::unsubscribe`. Dropping it ends nothing.
enum class Subscription : std::uint64_t {};

/// What a subscriber is told beside the event itself.
struct Delivery {
  Entity source;
  /// Set this to keep the event from all later subscribers.
  bool handled = false;
};

/// Narrows a subscription: `Filter<Hit>{}.from(boss).like(Hit{.kind = fire}, &Hit::kind)`.
template <class Event>
class Filter {
 public:
  /// Only events with this source. The subscription outlasts the entity, so end it yourself.
  Filter& from(Entity source) {
    source_ = source;
    has_source_ = true;
    return *this;
  }

  /// Only events that equal `example` in each of these fields.
  template <class... Members>
  Filter& like(const Event& example, Members Event::*... fields) {
    static_assert(sizeof...(fields) != 0,
                  "name the fields to compare: like(example, &Event::kind)");
    matches_ = [example, fields..., earlier = std::move(matches_)](const Event& event) {
      return ((event.*fields == example.*fields) && ...) && (!earlier || earlier(event));
    };
    return *this;
  }

 private:
  friend class Events;
  Entity source_;
  bool has_source_ = false;
  std::function<bool(const Event&)> matches_;
};

/// What happens to an event of one type before it is published. Either may be left empty.
template <class Event>
struct EventRules {
  /// Takes the place of the usual check, which is that the source, if there is one, is alive. An
  /// event that fails it changes nothing and reaches nobody.
  std::function<bool(const Event&, Entity source)> precondition;
  /// Makes the event's change. Subscribers see whatever it writes into the event.
  std::function<void(Event&, Entity source)> change;
};

}  // namespace prefab
