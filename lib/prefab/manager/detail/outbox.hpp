#pragma once

#include <utility>

#include <prefab/manager/detail/mailbox.hpp>

namespace prefab::detail {

/// What one manager has for one other, in order. Only the sender's thread touches it.
class Outbox {
 public:
  Outbox(Mailbox& to, Doorbell& sender) : to_(&to), sender_(&sender) {}

  Messages waiting;

  /// Hands over as much of `waiting` as fits.
  void flush() {
    if (!waiting.empty() && to_->offer(waiting, *sender_) == SendStatus::closed) flush_all();
  }
  void flush_all() { to_->force(waiting); }

  /// Hands over the message that `push(Messages&)` makes, unless it would overtake or overflow.
  template <class Push>
  SendStatus send(const Push& push) {
    flush();
    SendStatus status = SendStatus::full;
    if (waiting.empty()) {
      push(waiting);
      status = to_->offer(waiting, *sender_);
      waiting.clear();
    }
    was_refused_ = status == SendStatus::full;
    return status;
  }

  /// Whether the last `send` found the mailbox full, and another one would not.
  bool invites_retry() const { return was_refused_ && waiting.empty() && to_->has_room(*sender_); }
  void note_frame() { was_refused_ = was_refused_ && !invites_retry(); }

 private:
  Mailbox* to_;
  Doorbell* sender_;
  bool was_refused_ = false;
};

}  // namespace prefab::detail
