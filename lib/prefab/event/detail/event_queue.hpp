#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <prefab/core/entity.hpp>
#include <prefab/event/detail/event_keys.hpp>

namespace prefab::detail {

/// One event in a queue. Its payload follows it, padded to 8 bytes.
struct QueuedEvent {
  /// The type's key, and in its spare low bits the payload's size and whether it is checked.
  std::uint64_t tag;
  Entity source;

  static constexpr std::size_t footprint(std::size_t payload_size) {
    return sizeof(QueuedEvent) + align_up(payload_size, 8);
  }
  TypeKey key() const { return tag & ~TypeKey{0xFFFF}; }
  /// Lifecycle events are about what has happened already, and have no precondition.
  bool is_checked() const { return (tag & 1U) != 0; }
  std::size_t footprint() const {
    return sizeof(QueuedEvent) + static_cast<std::size_t>(tag & 0xFFFEU) * 4;
  }
  const std::byte* payload() const { return bytes_of(*this) + sizeof(QueuedEvent); }
};

/// A queue aligns payloads to 8 bytes, so a type that needs more is handed out as a copy.
template <class T>
decltype(auto) payload_as(const std::byte* payload) {
  if constexpr (std::is_empty_v<T>) {
    return T{};
  } else if constexpr (alignof(T) > 8) {
    return load<T>(payload);
  } else {
    return *objects_at<T>(payload);
  }
}

/// Events of any types, in order, in one block of memory. It needs no registry, so each thread can
/// fill its own. Clearing keeps the memory.
class EventQueue {
 public:
  /// A long queue outgrows the cache, and the processor's own prefetching stops at each page.
  static constexpr std::size_t read_ahead = 2048;

  EventQueue() = default;
  EventQueue(EventQueue&& other) noexcept { swap(other); }
  EventQueue& operator=(EventQueue&& other) noexcept {
    swap(other);
    return *this;
  }

  template <class T>
  void push(const T& event, Entity source) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= max_type_size,
                  "an event is copied as bytes: it must be trivially copyable, and at most 64 KiB");
    static_assert(!EventKey<T>::is_lifecycle, "only a world raises lifecycle events");
    std::byte* payload = push_uninitialized(type_key<T>, source, data_size<T>, true);
    if constexpr (data_size<T> != 0) detail::store(payload, event);
  }

  /// Returns the place for `size` bytes of payload.
  std::byte* push_uninitialized(TypeKey key, Entity source, std::size_t size, bool checked) {
    const std::size_t footprint = QueuedEvent::footprint(size);
    reserve_more(footprint);
    std::byte* event = std::exchange(next_, next_ + footprint);
    prefetch(event, read_ahead);
    store(event, QueuedEvent{key | (align_up(size, 8) / 4) | (checked ? 1U : 0U), source});
    return event + sizeof(QueuedEvent);
  }

  void append(const EventQueue& other) { append(other, 0, other.byte_size()); }
  /// Copies the events that lie between two bytes of `other`.
  void append(const EventQueue& other, std::size_t first, std::size_t last);
  /// Drops the events that lie before the byte `first`.
  void drop_before(std::size_t first);

  void reserve_more(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      grow(bytes);
    }
  }

  bool empty() const { return next_ == bytes_.get(); }
  std::size_t byte_size() const { return next_ - bytes_.get(); }
  /// Drops what was pushed since `byte_size()` gave `size`.
  void truncate(std::size_t size) { next_ = bytes_.get() + size; }
  void clear() { truncate(0); }
  void swap(EventQueue& other) noexcept;

  std::byte* at(std::size_t byte) const { return bytes_.get() + byte; }

  /// Calls `visit(const QueuedEvent&)` in order.
  template <class Visit>
  void each(Visit&& visit) const {
    for (const std::byte* next = bytes_.get(); next != next_;) {
      const QueuedEvent& event = *objects_at<QueuedEvent>(next);
      next += event.footprint();
      visit(event);
    }
  }

 private:
  void grow(std::size_t more);

  std::unique_ptr<std::byte[]> bytes_;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace prefab::detail
