#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <prefab/manager/detail/doorbell.hpp>
#include <prefab/manager/detail/messages.hpp>
#include <prefab/manager/manager.hpp>

namespace prefab::detail {

/// The one thing that two managers' threads both touch. No member waits for room or for mail.
class Mailbox {
 public:
  Mailbox(std::size_t capacity, Doorbell& owner) : capacity_(capacity), owner_(owner) {}

  /// Takes as many of the messages as fit. If any is left, `sender` rings once there is room.
  SendStatus offer(Messages& messages, Doorbell& sender);
  /// Takes all of them, past the bound, or counts them as undelivered if it is closed.
  void force(Messages& messages);
  /// Whether an offer would not find it full. If it would, `sender` rings once there is room.
  bool has_room(Doorbell& sender);

  void take_all(Messages& into);
  bool empty() const;

  /// What is in it stays there.
  void close();
  bool is_closed() const;
  std::size_t undelivered() const;

 private:
  // These need the lock.
  void accept(Messages& messages, std::size_t count);
  void ring_later(Doorbell& sender);
  void ring_senders();

  const std::size_t capacity_;
  Doorbell& owner_;
  mutable std::mutex mutex_;
  Messages messages_;
  std::vector<Doorbell*> waiting_senders_;
  bool is_closed_ = false;
  std::size_t undelivered_ = 0;
};

}  // namespace prefab::detail
