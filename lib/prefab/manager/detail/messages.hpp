#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <prefab/event/detail/event_queue.hpp>
#include <prefab/manager/remote.hpp>

namespace prefab::detail {

class ManagerState;

/// Work for the receiver's thread: a buffer to replay, a loaded bundle, a request to listen.
using RemoteCall = std::function<void(ManagerState& receiver)>;

/// Whom in the receiving manager a message is for: one of these, or one of its listeners.
enum class Addressee : std::uint64_t { world, call };

struct Message {
  Addressee addressee;
  RemoteEntity source;
  /// The event's type, if it is for the world.
  TypeKey key = 0;
  /// Aligned to 8 bytes.
  std::byte* payload = nullptr;
  RemoteCall call;
};

/// A queue of messages. Events lie in one block that is used again, so mailing them allocates
/// nothing once it has grown.
class Messages {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void push(Addressee addressee, RemoteEntity source, TypeKey key, const std::byte* payload,
            std::size_t size);
  void push(ManagerId sender, RemoteCall call);
  /// The payload is good until the next call of any other member.
  Message pop();
  /// Moves the first `count` to the end of `other`.
  void move_to(Messages& other, std::size_t count);
  void clear();

 private:
  EventQueue records_;
  std::vector<RemoteCall> calls_;
  // What lies before these has been taken.
  std::size_t next_byte_ = 0;
  std::size_t next_call_ = 0;
  std::size_t size_ = 0;
};

}  // namespace prefab::detail
