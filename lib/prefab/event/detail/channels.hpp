// Who listens to which type of event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <prefab/event/detail/call_sites.hpp>
#include <prefab/event/subscription.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab::detail {

struct Channel;

struct Subscriber {
  std::function<void(const std::byte*, Delivery&)> call;
  bool active = true;
  Subscription id{};  ///< Ascending in order of subscription.
  Channel* channel = nullptr;
  std::optional<Entity> source;
  std::size_t place = 0;  ///< In its list.

  PREFAB_INLINE void hear(const std::byte* payload, Delivery& delivery) const {
    if (active) hear_while_active(payload, delivery);
  }
  PREFAB_INLINE void hear_while_active(const std::byte* payload, Delivery& delivery) const {
    call_from_own_site(static_cast<std::uint64_t>(id), call, payload, delivery);
  }
};

/// In order of subscription. One that ends leaves a gap, which points at an inactive subscriber,
/// and the gaps are closed once they make up half of the list.
struct SubscriberList {
  void add(Subscriber& subscriber);
  void remove(const Subscriber& subscriber, Subscriber& gap);

  std::vector<Subscriber*> places;
  std::size_t gaps = 0;
};

struct Channel {
  /// Call after any change to the members below.
  void find_sole_subscriber() {
    const bool is_plain = !precondition && !change && by_source.empty() && listeners == 1;
    sole = is_plain && for_any_source.places.size() == 1 ? for_any_source.places.front() : nullptr;
  }

  /// Most types have no rules and one subscriber, whom an event then reaches with no more checks.
  const Subscriber* sole = nullptr;
  SubscriberList for_any_source;
  std::unordered_map<Entity, SubscriberList> by_source;
  std::function<bool(const std::byte*, Entity)> precondition;
  std::function<void(std::byte*, Entity)> change;
  std::size_t listeners = 0;
  std::string name;
  bool is_lifecycle = false;
};

class Channels {
 public:
  explicit Channels(const Registry& registry) : registry_(&registry) {}
  Channels(const Channels&) = delete;
  Channels& operator=(const Channels&) = delete;
  ~Channels();

  const Registry& registry() const { return *registry_; }

  /// The one channel of a type, under the key of its schema type or of any C++ type bound to that.
  Channel& open(TypeKey key, std::string_view name, bool is_lifecycle);
  Channel* find(TypeKey key) {
    Channel* channel = by_key_.find(key);
    return channel != nullptr ? channel : find_bound(key);
  }

  bool any_lifecycle_listener() const { return lifecycle_listeners_ != 0; }
  /// The same, or the world has a reason of its own. It is one count, so that it is one check.
  bool is_destruction_watched() const { return destruction_watchers_ != 0; }
  void watch_destruction() { ++destruction_watchers_; }
  /// For a lifecycle event, or one with no schema.
  bool is_heard(TypeKey key) const {
    const Channel* channel = by_key_.find(key);
    return channel != nullptr && channel->listeners != 0;
  }

  Subscription subscribe(Channel& channel, std::optional<Entity> source,
                         std::function<void(const std::byte*, Delivery&)> call);
  /// The subscriber hears nothing more, but stays in its list until `sweep`.
  bool unsubscribe(Subscription subscription);
  /// Call only while no subscriber is running.
  void sweep();

  /// Subscribers that are added meanwhile do not hear this event.
  PREFAB_INLINE static void publish(Channel& channel, const std::byte* payload, Entity source) {
    Delivery delivery{source};
    if (!channel.by_source.empty()) [[unlikely]] {
      publish_by_source(channel, payload, delivery);
      return;
    }
    const std::size_t count = channel.for_any_source.places.size();
    for (std::size_t index = 0; index < count && !delivery.handled; ++index) {
      channel.for_any_source.places[index]->hear(payload, delivery);
    }
  }

 private:
  Channel* find_bound(TypeKey key);
  static void publish_by_source(Channel& channel, const std::byte* payload, Delivery& delivery);

  const Registry* registry_;
  KeyMap<Channel> by_key_;
  std::vector<std::unique_ptr<Channel>> channels_;
  std::unordered_map<Subscription, Subscriber> subscribers_;
  std::vector<Subscriber*> ended_;
  Subscriber gap_{.call = {}, .active = false, .source = {}};
  std::uint64_t last_id_ = 0;
  std::size_t lifecycle_listeners_ = 0;
  std::size_t destruction_watchers_ = 0;
};

}  // namespace prefab::detail
