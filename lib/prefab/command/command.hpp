#pragma once

#include <cstddef>
#include <cstdint>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/entity.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

/// Each comment names the members of `Command` that the operation uses. "The entity" is the one
/// that was bound last, and "the value" is that of the add, set, raise, extension or argument just
/// before. These numbers are written into bundles: add only at the end.
enum class Operation : std::uint8_t {
  reserve,          ///< Creates `number` more relative entities.
  bind,             ///< Makes `entity` the entity.
  name,             ///< Names the entity, for `Buffer::find`: `number` letters at `data`.
  add,              ///< Adds or overwrites the component `type` with `data`.
  set,              ///< Writes `number` bytes of `data`, a `part()`, at `offset` in `type`.
  remove,           ///< Removes the component `type`.
  destroy,          ///< Destroys the entity and all below it.
  set_parent,       ///< Makes the entity the last child of `entity`, or with null a root.
  patch_entity,     ///< Turns the relative handle at `offset` in the value into the real one.
  patch_parameter,  ///< Copies the `type` at `from` in argument `number` to `offset` in the value.
  raise,            ///< Queues the event `type` with `data`; its source is the entity, or null.
  extension,        ///< Calls the handler `extension_name()` with the entity and `data`, a `type`.
  argument,         ///< Gives `data`, a `type`, to parameter `number` of the next call.
  call,             ///< Runs sub-buffer `number` (see `Buffer::callee`) under the parent `entity`.
  // The wide commands of a flat buffer, which follow its one `reserve`:
  append,       ///< Gives `number` entities one set of components, from column blocks.
  link,         ///< Gives `number` entities their parents.
  patch_table,  ///< Applies `number` entity and parameter patches.
  raise_all,    ///< Queues `number` events.
};

/// One step of a buffer. What it points at lives as long as the buffer, unless it is `borrowed`.
struct Command {
  explicit Command(Operation what) : operation(what), data(nullptr) {}

  Operation operation;
  bool borrowed = false;
  std::uint16_t offset = 0;
  std::uint32_t number = 0;
  const Type* type = nullptr;
  union {
    const std::byte* data;
    Entity entity;
    std::uint32_t from;
  };

  /// The type of the field that a `set` writes. Null if the component has no schema.
  const Type* part() const { return detail::load<const Type*>(data - sizeof(void*)); }
  Text extension_name() const { return detail::load<Text>(data - sizeof(Text)); }
};

}  // namespace prefab
