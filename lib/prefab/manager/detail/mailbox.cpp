#include <prefab/manager/detail/mailbox.hpp>

#include <algorithm>

namespace prefab::detail {

SendStatus Mailbox::offer(Messages& messages, WakeSignal& sender) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_) return SendStatus::closed;
  accept(messages, std::min(messages.size(), capacity_ - std::min(capacity_, messages_.size())));
  if (messages.empty()) return SendStatus::sent;
  wake_later(sender);
  return SendStatus::full;
}

void Mailbox::force(Messages& messages) {
  {
    const std::scoped_lock lock(mutex_);
    if (!is_closed_) accept(messages, messages.size());
    undelivered_ += messages.size();
  }
  messages.clear();
}

bool Mailbox::has_room(WakeSignal& sender) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || messages_.size() < capacity_) return true;
  wake_later(sender);
  return false;
}

void Mailbox::take_all(Messages& into) {
  const std::scoped_lock lock(mutex_);
  messages_.move_to(into, messages_.size());
  wake_senders();
}

bool Mailbox::empty() const {
  const std::scoped_lock lock(mutex_);
  return messages_.empty();
}

void Mailbox::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  owner_.wake();
  wake_senders();
}

bool Mailbox::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return is_closed_;
}

std::size_t Mailbox::undelivered() const {
  const std::scoped_lock lock(mutex_);
  return undelivered_;
}

void Mailbox::accept(Messages& messages, std::size_t count) {
  if (count == 0) return;
  const bool was_empty = messages_.empty();
  messages.move_to(messages_, count);
  if (was_empty) owner_.wake();
}

void Mailbox::wake_later(WakeSignal& sender) {
  if (std::find(waiting_senders_.begin(), waiting_senders_.end(), &sender) ==
      waiting_senders_.end()) {
    waiting_senders_.push_back(&sender);
  }
}

void Mailbox::wake_senders() {
  for (WakeSignal* sender : waiting_senders_) sender->wake();
  waiting_senders_.clear();
}

}  // namespace prefab::detail
