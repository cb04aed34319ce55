#include <prefab/manager/detail/messages.hpp>

#include <utility>

namespace prefab::detail {
namespace {

/// Lies between a record's `QueuedEvent` and its payload.
struct MailHeader {
  Addressee addressee;
  ManagerId sender;
};

}  // namespace

void Messages::push(Addressee addressee, RemoteEntity source, TypeKey key, const std::byte* payload,
                    std::size_t size) {
  std::byte* place =
      records_.push_uninitialized(key, source.entity, sizeof(MailHeader) + size, false);
  store(place, MailHeader{addressee, source.manager});
  copy_bytes(place + sizeof(MailHeader), payload, size);
  ++size_;
}

void Messages::push(ManagerId sender, RemoteCall call) {
  // With room for its record made first, a call is never left without one.
  records_.reserve_more(QueuedEvent::footprint(sizeof(MailHeader)));
  calls_.push_back(std::move(call));
  push(Addressee::call, {sender}, 0, nullptr, 0);
}

Message Messages::pop() {
  std::byte* bytes = records_.at(next_byte_);
  const auto record = load<QueuedEvent>(bytes);
  const auto header = load<MailHeader>(bytes + sizeof record);
  next_byte_ += record.footprint();
  --size_;
  return {header.addressee,
          {header.sender, record.source},
          record.key(),
          bytes + sizeof record + sizeof header,
          header.addressee == Addressee::call ? std::move(calls_[next_call_++]) : nullptr};
}

void Messages::move_to(Messages& other, std::size_t count) {
  if (count == size_ && other.empty()) {
    std::swap(*this, other);
    clear();
    return;
  }
  for (; count != 0; --count) {
    const std::size_t first = next_byte_;
    Message message = pop();
    if (message.call) {
      other.push(message.source.manager, std::move(message.call));
    } else {
      other.records_.append(records_, first, next_byte_);
      ++other.size_;
    }
  }
  // A queue that is never quite emptied must not grow for ever.
  if (next_byte_ * 2 >= records_.byte_size()) {
    records_.drop_before(std::exchange(next_byte_, 0));
    calls_.erase(calls_.begin(),
                 calls_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_call_, 0)));
  }
}

void Messages::clear() {
  records_.clear();
  calls_.clear();
  next_byte_ = next_call_ = size_ = 0;
}

}  // namespace prefab::detail
