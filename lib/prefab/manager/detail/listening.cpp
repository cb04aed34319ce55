#include <prefab/manager/detail/listening.hpp>

#include <prefab/manager/detail/manager_state.hpp>

namespace prefab::detail {

// Each manager has its own range of numbers, so another's handle names nothing here.
Listeners::Listeners(ManagerState& owner)
    : owner_(owner), next_(static_cast<std::uint64_t>(owner.id) << 44U) {}

Addressee Listeners::add(ManagerState& from, Listener listener) {
  const Addressee number{next_++};
  entries_[number] = {&from, std::make_shared<Listener>(std::move(listener))};
  return number;
}

Addressee Listeners::listen(ManagerState& from, EventInfo event, std::optional<Entity> source,
                            Listener listener) {
  event.name = owner_.world.registry().text(event.name).view();
  const Addressee number = add(from, std::move(listener));
  owner_.ask(from, [&to = owner_, number, event, source](ManagerState& sender) {
    sender.forwarders.start(to, number, event, source);
  });
  return number;
}

bool Listeners::stop(Addressee listener) {
  const auto ended = entries_.extract(listener);
  if (ended.empty()) return false;
  owner_.ask(*ended.mapped().from, [&to = owner_, listener](ManagerState& sender) {
    sender.forwarders.stop(to, listener);
  });
  return true;
}

void Listeners::call(const Message& message) {
  const auto found = entries_.find(message.addressee);
  if (found == entries_.end()) return;
  const std::shared_ptr<Listener> listener = found->second.listener;
  (*listener)(message.payload, message.source);
}

void Forwarders::start(ManagerState& to, Addressee listener, const EventInfo& event,
                       std::optional<Entity> source) {
  if (source && !owner_.world.is_alive(*source)) {
    if (event.key == type_key<Destroyed>) owner_.forward(to, listener, *source);
    end_with_source(to, listener);
    return;
  }
  Entry& entry = entries_[{to.id, listener}];
  entry.forwards =
      owner_.watch(event, source,
                   [this, &to, listener, size = event.size](const std::byte* payload, Entity from) {
                     owner_.forward(to, listener, from, payload, size);
                   });
  if (!source) return;
  entry.ends_with_source = owner_.world.events().subscribe(
      Filter<Destroyed>{}.from(*source),
      [this, &to, listener](const Destroyed&) { end_with_source(to, listener); });
}

void Forwarders::stop(ManagerState& to, Addressee listener) {
  const auto ended = entries_.extract({to.id, listener});
  if (ended.empty()) return;
  owner_.world.events().unsubscribe(ended.mapped().forwards);
  owner_.world.events().unsubscribe(ended.mapped().ends_with_source);
}

void Forwarders::end_with_source(ManagerState& to, Addressee listener) {
  stop(to, listener);
  owner_.ask(to, [listener](ManagerState& receiver) { receiver.listeners.forget(listener); });
}

}  // namespace prefab::detail
