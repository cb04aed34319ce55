// A game loads thousands of prefabs, and spawns a few of them at first. So a load checks them all,
// but may put off building one until it is asked for.
#pragma once

#include <cstdint>

#include <prefab/command/buffer.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab::detail {

class DeferredBuffers {
 public:
  virtual ~DeferredBuffers() = default;

  /// The same buffer each time, on any thread. Only memory can run out.
  virtual Buffer get(std::uint32_t number) = 0;
};

inline StoredBuffer stored(const Buffer& buffer) { return {owner_of(buffer)}; }

/// There must be one.
inline Buffer buffer_of(const StoredBuffer& buffer) {
  if (buffer.number == StoredBuffer::built)
    return Buffer(std::static_pointer_cast<const BufferData>(buffer.owner));
  return static_cast<DeferredBuffers*>(const_cast<void*>(buffer.owner.get()))->get(buffer.number);
}

/// Null if there is none, or if it is deferred, which one that has old names never is.
inline const BufferData* data_if_built(const StoredBuffer& buffer) {
  return buffer.number == StoredBuffer::built ? static_cast<const BufferData*>(buffer.owner.get())
                                              : nullptr;
}

}  // namespace prefab::detail
