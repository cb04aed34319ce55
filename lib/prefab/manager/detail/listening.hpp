// Listening across threads has two halves. The receiver keeps a function under a number, and the
// sender keeps a subscriber that mails each event to that number.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include <prefab/manager/detail/event_info.hpp>
#include <prefab/manager/detail/messages.hpp>

namespace prefab::detail {

/// The receiver's half.
class Listeners {
 public:
  explicit Listeners(ManagerState& owner);

  /// For messages that `from` will address by itself.
  Addressee add(ManagerState& from, Listener listener);
  /// Also asks `from` to forward its events of one type, or only those of one source.
  Addressee listen(ManagerState& from, EventInfo event, std::optional<Entity> source,
                   Listener listener);
  /// The number that the next listener will get.
  Addressee next() const { return Addressee{next_}; }
  bool stop(Addressee listener);
  /// Its sender has ended its own half already.
  void forget(Addressee listener) { entries_.erase(listener); }

  /// Does nothing if the listener has ended. It may end itself.
  void call(const Message& message);

 private:
  struct Entry {
    ManagerState* from;
    std::shared_ptr<Listener> listener;
  };

  ManagerState& owner_;
  std::unordered_map<Addressee, Entry> entries_;
  std::uint64_t next_;
};

/// The sender's half.
class Forwarders {
 public:
  explicit Forwarders(ManagerState& owner) : owner_(owner) {}

  void start(ManagerState& to, Addressee listener, const EventInfo& event,
             std::optional<Entity> source);
  void stop(ManagerState& to, Addressee listener);

 private:
  struct Entry {
    Subscription forwards{};
    Subscription ends_with_source{};
  };

  void end_with_source(ManagerState& to, Addressee listener);

  ManagerState& owner_;
  std::map<std::pair<ManagerId, Addressee>, Entry> entries_;
};

}  // namespace prefab::detail
