#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include <prefab/manager/detail/messages.hpp>
#include <prefab/manager/detail/timing.hpp>
#include <prefab/manager/manager.hpp>

namespace prefab::detail {

/// The one thing that two managers' threads both touch. No member waits for room or for mail.
class Mailbox {
 public:
  Mailbox(std::size_t capacity, WakeSignal& owner) : capacity_(capacity), owner_(owner) {}

  /// Takes as many of the messages as fit. If any is left, `sender` is woken once there is room.
  SendStatus offer(Messages& messages, WakeSignal& sender);
  /// Takes all of them, past the bound, or counts them as undelivered if it is closed.
  void force(Messages& messages);
  /// Whether an offer would not find it full. If it would, `sender` is woken once there is room.
  bool has_room(WakeSignal& sender);

  void take_all(Messages& into);
  bool empty() const;

  /// What is in it stays there.
  void close();
  bool is_closed() const;
  std::size_t undelivered() const;

 private:
  // These need the lock.
  void accept(Messages& messages, std::size_t count);
  void wake_later(WakeSignal& sender);
  void wake_senders();

  const std::size_t capacity_;
  WakeSignal& owner_;
  mutable std::mutex mutex_;
  Messages messages_;
  std::vector<WakeSignal*> waiting_senders_;
  bool is_closed_ = false;
  std::size_t undelivered_ = 0;
};

/// What one manager has for one other, in order. Only the sender's thread touches it.
class Outbox {
 public:
  Outbox(Mailbox& to, WakeSignal& sender) : to_(&to), sender_(&sender) {}

  std::size_t size() const { return waiting_.size(); }
  /// Takes the arguments of `Messages::push`.
  template <class... Message>
  void post(Message&&... message) {
    waiting_.push(std::forward<Message>(message)...);
    ++posted_;
  }
  /// How many messages it has ever taken.
  std::uint64_t posted() const { return posted_; }

  /// Hands over as much as fits.
  void flush() {
    if (!waiting_.empty() && to_->offer(waiting_, *sender_) == SendStatus::closed) flush_all();
  }
  void flush_all() { to_->force(waiting_); }

  /// Hands over the message that `push(Messages&)` makes, unless it would overtake or overflow.
  template <class Push>
  SendStatus send(const Push& push) {
    flush();
    SendStatus status = SendStatus::full;
    if (waiting_.empty()) {
      push(waiting_);
      ++posted_;
      status = to_->offer(waiting_, *sender_);
      waiting_.clear();
    }
    was_refused_ = status == SendStatus::full;
    return status;
  }

  /// Whether the last `send` found the mailbox full, and another one would not.
  bool invites_retry() const { return was_refused_ && waiting_.empty() && to_->has_room(*sender_); }
  void note_frame() { was_refused_ = was_refused_ && !invites_retry(); }

 private:
  Messages waiting_;
  std::uint64_t posted_ = 0;
  Mailbox* to_;
  WakeSignal* sender_;
  bool was_refused_ = false;
};

}  // namespace prefab::detail
