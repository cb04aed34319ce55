#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include <prefab/core/entity.hpp>

namespace prefab {

/// Names a subscription of one world, for `Events::unsubscribe`. Dropping it ends nothing, and
/// `Subscription{}` names none.
enum class Subscription : std::uint64_t {};

/// What a subscriber is told beside the event itself.
struct Delivery {
  const Entity source{};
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
  std::optional<Entity> source_;
  std::function<bool(const Event&)> matches_;
};

}  // namespace prefab
