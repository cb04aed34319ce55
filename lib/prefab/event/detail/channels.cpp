#include <prefab/event/detail/channels.hpp>

#include <algorithm>

#include <prefab/event/detail/event_keys.hpp>

namespace prefab::detail {

const Type& component_type(const Registry& registry, TypeKey key, std::string_view cpp_name) {
  const Type* type = find_by_key(registry, key);
  if (type == nullptr) throw_error(unknown_type_error(registry, cpp_name));
  if (type->role != Role::component) {
    throw_error({ErrorCode::invalid_argument, type->name + " is not a component"});
  }
  return *type;
}

void SubscriberList::add(Subscriber& subscriber) {
  subscriber.place = places.size();
  places.push_back(&subscriber);
}

void SubscriberList::remove(const Subscriber& subscriber, Subscriber& gap) {
  places[subscriber.place] = &gap;
  if (++gaps * 2 < places.size()) return;
  std::erase(places, &gap);
  gaps = 0;
  for (std::size_t place = 0; place < places.size(); ++place) places[place]->place = place;
}

Channels::~Channels() {
  // What a subscriber or a rule captured may unsubscribe as it ends, and must then find a sound,
  // empty map.
  std::unordered_map<Subscription, Subscriber>().swap(subscribers_);
  channels_.clear();
}

Channel& Channels::open(TypeKey key, std::string_view name, bool is_lifecycle) {
  const Type* type = find_by_key(*registry_, key);
  if (type != nullptr) key = type->detail.key;
  if (Channel* channel = by_key_.find(key)) return *channel;
  Channel& channel = *channels_.emplace_back(std::make_unique<Channel>());
  channel.name = type != nullptr ? std::string_view(type->name) : name;
  channel.is_lifecycle = is_lifecycle;
  by_key_.insert(key, &channel);
  return channel;
}

Channel* Channels::find_bound(TypeKey key) {
  const Type* type = find_by_key(*registry_, key);
  Channel* channel = type == nullptr ? nullptr : by_key_.find(type->detail.key);
  if (channel != nullptr) by_key_.insert(key, channel);
  return channel;
}

Subscription Channels::subscribe(Channel& channel, std::optional<Entity> source,
                                 std::function<void(const std::byte*, Delivery&)> call) {
  const Subscription id{++last_id_};
  Subscriber& subscriber = subscribers_[id] = {std::move(call), true, id, &channel, source};
  (source ? channel.by_source[*source] : channel.for_any_source).add(subscriber);
  ++channel.listeners;
  channel.find_sole_subscriber();
  if (channel.is_lifecycle) {
    ++lifecycle_listeners_;
    ++destruction_watchers_;
  }
  return id;
}

bool Channels::unsubscribe(Subscription subscription) {
  const auto found = subscribers_.find(subscription);
  if (found == subscribers_.end() || !found->second.active) return false;
  Subscriber& subscriber = found->second;
  ended_.push_back(&subscriber);
  subscriber.active = false;
  --subscriber.channel->listeners;
  subscriber.channel->find_sole_subscriber();
  if (subscriber.channel->is_lifecycle) {
    --lifecycle_listeners_;
    --destruction_watchers_;
  }
  return true;
}

void Channels::sweep() {
  while (!ended_.empty()) {
    Subscriber* subscriber = ended_.back();
    ended_.pop_back();
    Channel& channel = *subscriber->channel;
    if (subscriber->source) {
      const auto list = channel.by_source.find(*subscriber->source);
      list->second.remove(*subscriber, gap_);
      if (list->second.places.empty()) channel.by_source.erase(list);
    } else {
      channel.for_any_source.remove(*subscriber, gap_);
    }
    channel.find_sole_subscriber();
    // What it captured may unsubscribe others as it ends, so it leaves the map first.
    const auto last_owner = subscribers_.extract(subscriber->id);
  }
}

void Channels::publish_by_source(Channel& channel, const std::byte* payload, Delivery& delivery) {
  const std::vector<Subscriber*> nobody;
  const auto found = channel.by_source.find(delivery.source);
  const std::vector<Subscriber*>& own =
      found == channel.by_source.end() ? nobody : found->second.places;
  const std::vector<Subscriber*>& any = channel.for_any_source.places;
  const std::size_t own_count = own.size();
  const std::size_t any_count = any.size();
  for (std::size_t next_own = 0, next_any = 0;
       next_own + next_any < own_count + any_count && !delivery.handled;) {
    const bool own_is_older =
        next_any == any_count || (next_own < own_count && own[next_own]->id < any[next_any]->id);
    const Subscriber& subscriber = *(own_is_older ? own[next_own++] : any[next_any++]);
    subscriber.hear(payload, delivery);
  }
}

}  // namespace prefab::detail
